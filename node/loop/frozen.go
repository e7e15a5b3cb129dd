package loop

import "time"

// stillness is what has gone by since the position last changed by the
// centimetre that it is given in.
type stillness struct {
	metres  float64       // by its own velocity
	driven  time.Duration // on a leg
	stopped time.Duration // with the autopilot's clock standing too
	midLeg  bool          // it stopped on its way
}

// frozen reports that a position which the autopilot vouches for has stuck. It is
// given every position, before that becomes the last.
func (l *Loop) frozen(p Position) bool {
	v, s := &l.vehicle, &l.vehicle.still
	if p.At != v.last.At {
		*s = stillness{midLeg: l.flight.underway && !l.flight.climbing && l.now-l.flight.sentAt > fresh}
		return false
	}
	step := min(fresh, l.now-v.validAt)
	s.metres += length(p.Velocity) * step.Seconds()
	if l.flight.underway && !l.flight.climbing {
		s.driven += step
	}
	if s.stopped += step; p.Boot != v.last.Boot || p.Boot == 0 {
		s.stopped = 0
	}
	// An obstacle stops a vehicle too, but not dead, nor on the leg away from it.
	return s.metres >= stride || s.stopped > fresh || s.midLeg && s.driven > patience || s.driven > stallLimit+2*patience
}
