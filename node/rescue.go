package node

import (
	"errors"
	"fmt"
	"time"

	"reefnode/drivers/autopilot"
	"reefnode/drivers/port"
	"reefnode/drivers/spectrometer"
	"reefnode/node/loop"
	"reefnode/node/survey"
	"reefnode/site"
)

// wreck is a survey that cannot go on, as it is damaged or cannot be written.
type wreck struct {
	error
	last     survey.PhaseChange // that can be read
	budgeted bool               // by its own settings, which the command line need not repeat
	sure     bool               // no later one can be missing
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
		switch b := r.Body.(type) {
		case *survey.PhaseChange:
			w.last, at = *b, r.Time
		case *survey.Waypoint:
			if w.last.Phase != survey.Recovering { // the start is lost, and this proves it
				w.last = survey.PhaseChange{Phase: survey.Steering}
			}
		}
		return nil
	})
	gaps := f.Damage.Gaps
	w.sure = err == nil && !f.Damage.EndUnknown && (gaps == nil || gaps[len(gaps)-1].To < at.Seconds()-0.001)
	if !f.Damage.SettingsLost && !f.Mission.Budgeted() {
		w.last, w.sure = survey.PhaseChange{}, true // it was never steered
	}
	w.budgeted = f.Mission.Budgeted()
	return w
}

func phaseOf(m *loop.Memory) survey.PhaseChange {
	return survey.PhaseChange{Phase: m.Phase, Stage: m.Stage, Reason: m.Reason}
}

// castaway is the Sink of a node that has no file.
type castaway struct{ *wiring }

func (castaway) Keep(survey.Record) {}

// rescue sends up a vehicle that the wrecked survey may have been steering, if
// that is still in the node's mode, as a shutdown would. It fails if the autopilot cannot be heard.
func (w *wreck) rescue(s *site.Site, o Options) error {
	m := loop.Memory{Phase: survey.Steering, Alerts: map[string]int{loop.Forgot: 1}}
	phase := w.last.Phase
	switch {
	case o.Passive, phase == survey.Finished, phase == survey.Released:
		return nil
	case phase == survey.Standby && (w.sure || !w.budgeted && !o.Mission.Budgeted()):
		return nil
	case phase == survey.Recovering:
		m.Phase, m.Stage, m.Reason, m.Obeyed = phase, w.last.Stage, w.last.Reason, w.last.Obeyed && w.sure
	}
	link, err := port.Open(o.Autopilot, o.Log)
	if err != nil {
		return err
	}
	defer link.Close()
	// With no sign that the node ever had the vehicle, it is a pilot's if there is one.
	if phase == survey.Standby && hearsPilot(link, o.IDs) {
		return nil
	}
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

// hearsPilot listens for long enough to hear two of a ground station's heartbeats.
func hearsPilot(link *port.Port, ids autopilot.Options) bool {
	driver := autopilot.New(ids)
	driver.Tick(0) // an autopilot that listens on UDP says nothing until it hears from us
	link.Send(driver.Outgoing())
	for over := time.After(2500 * time.Millisecond); ; {
		select {
		case <-over:
			return false
		case chunk := <-link.Received():
			for _, report := range driver.Receive(chunk.Data) {
				if _, ok := eventOf(report).(loop.Pilot); ok {
					return true
				}
			}
		}
	}
}
