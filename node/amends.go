package node

import (
	"slices"

	"reefnode/node/loop"
	"reefnode/node/survey"
)

// Amends returns the records that a restart must begin with if the last process
// ended with some unwritten, and applies them to the restored memory. They give
// the true phase, and keep a vehicle from being steered by a stale odometer.
func Amends(f *survey.File, m *loop.Memory) (records []survey.Record) {
	u := f.Unwritten()
	if u == nil {
		return nil
	}
	keep := func(bodies ...survey.Body) {
		for _, b := range bodies {
			r := survey.Record{Time: m.Time, Body: b}
			records = append(records, r)
			m.Apply(r)
		}
	}
	keep(&survey.Skipped{Counts: map[string]int{survey.CutShort: 1}})
	keep(slices.Repeat([]survey.Body{&survey.Joined{}}, min(max(0, u.Joins), 1<<16))...)
	if u.Changed {
		if keep(&survey.PhaseChange{Phase: u.Phase, Stage: u.Stage, Reason: u.Reason}); u.Obeyed {
			keep(&survey.PhaseChange{Phase: u.Phase, Stage: u.Stage, Reason: u.Reason, Obeyed: true})
		}
	}
	if (m.Started || u.Changed) && !f.Mission.Swims() && f.Mission.Budgeted() {
		keep(&survey.Alert{Event: loop.Forgot, Action: loop.NoAction})
	}
	return records
}
