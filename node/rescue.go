package node

import (
	"errors"
	"fmt"
	"time"

	"reefnode/drivers/port"
	"reefnode/drivers/spectrometer"
	"reefnode/node/loop"
	"reefnode/node/survey"
	"reefnode/site"
)

// wreck is a survey that cannot go on, as it is damaged or cannot be written.
type wreck struct {
	error
	last survey.PhaseChange // that can be read
	sure bool               // no later one can be missing
}

// wreckOf reads what it can of a survey that has been refused, or is nil if it never was one.
func wreckOf(path string, refusal error) *wreck {
	f, err := survey.Salvage(path)
	if errors.Is(err, survey.ErrNotSurvey) {
		return nil
	} else if err != nil {
		return &wreck{error: err}
	}
	defer f.Close()
	if f.Damage == nil {
		return &wreck{error: refusal}
	}
	w := &wreck{error: fmt.Errorf("%s: %w: %s. It is left as it is, and export reads what remains", path, survey.ErrDamaged, f.Damage.Cause)}
	var at time.Duration
	err = f.Replay(0, func(r survey.Record) error {
		if c, ok := r.Body.(*survey.PhaseChange); ok {
			w.last, at = *c, r.Time
		}
		return nil
	})
	gaps := f.Damage.Gaps
	w.sure = err == nil && !f.Damage.EndUnknown && (gaps == nil || gaps[len(gaps)-1].To < at.Seconds()-0.001)
	if !f.Damage.SettingsLost && !f.Mission.Budgeted() {
		w.last, w.sure = survey.PhaseChange{}, true // it was never steered
	}
	return w
}

// castaway is the Sink of a node that has no file.
type castaway struct{ *wiring }

func (castaway) Keep(survey.Record) {}

// rescue sends up a vehicle that the wrecked survey may have been steering, if
// that is still in the node's mode, as a shutdown would. It fails if the autopilot cannot be heard.
func (w *wreck) rescue(s *site.Site, o Options) error {
	m := loop.Memory{Phase: survey.Steering, Alerts: map[string]int{loop.Forgot: 1}}
	switch phase := w.last.Phase; {
	case o.Passive, phase == survey.Finished, w.sure && phase != survey.Steering && phase != survey.Recovering:
		return nil
	case phase == survey.Recovering:
		m.Phase, m.Stage, m.Reason, m.Obeyed = phase, w.last.Stage, w.last.Reason, w.last.Obeyed && w.sure
	}
	link, err := port.Open(o.Autopilot, o.Log)
	if err != nil {
		return err
	}
	defer link.Close()
	sensor, err := spectrometer.New(spectrometer.Options{}, s.Spectral)
	if err != nil {
		return err
	}
	o.Log.Warn("the survey cannot go on; a vehicle that is still under the node's command will be sent up")
	core := NewCore(loop.New(s, o.Mission, m, loop.Options{}), o.IDs, sensor, castaway{&wiring{autopilot: link, log: o.Log}})
	ticker := time.NewTicker(tickEvery)
	defer ticker.Stop()
	core.Tick()
	for began := time.Now(); !core.Loop.Safe(); {
		select {
		case chunk := <-link.Received():
			core.Advance(time.Since(began) - core.Now())
			core.FromAutopilot(chunk.Data)
		case <-ticker.C:
			core.Advance(time.Since(began) - core.Now())
			core.Tick()
			o.Alive()
		}
		if core.Loop.Memory().Alerts[loop.Silent] > 0 {
			return fmt.Errorf("%s: the autopilot is silent", o.Autopilot)
		}
	}
	return nil
}
