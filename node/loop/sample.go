package loop

import (
	"reefnode/estimator"
	"reefnode/node/survey"
)

// Why a reading is rejected, besides the reasons of the estimator's gate.
const (
	Unreadable = "unreadable line"
	NoPosition = "no valid position"
)

// snapshotEvery is how many samples pass between offers of a snapshot.
const snapshotEvery = 2000

func (l *Loop) onReading(r Reading) {
	v := &l.vehicle
	if l.memory.Phase == survey.Finished || l.mission.Samples > 0 && !l.flight.halted {
		return
	}
	var reason string
	if r.Spectrum == nil {
		reason = Unreadable
	} else if !v.fixed(l.now) {
		reason = NoPosition
	} else if _, err := estimator.Admit(l.site, v.xy, r.Spectrum); err != nil {
		reason = err.Error()
	}
	if reason != "" {
		l.keep(&survey.Rejection{Reason: reason})
		if l.memory.Rejected[reason] == 1 {
			l.say("rejecting spectra: %s", reason)
		}
		return
	}
	sample := &survey.Sample{At: v.at, Depth: v.depth, Spectrum: r.Spectrum}
	l.keep(sample)
	l.emit(Absorb{sample})
	l.flight.halted, l.emptyStops = false, 0
	if l.memory.Samples%snapshotEvery == 0 {
		l.emit(Snapshot{l.memory.clone()})
	}
}
