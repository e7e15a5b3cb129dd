package loop

import (
	"math"
	"time"

	"reefnode/node/survey"
	"reefnode/planner"
)

const (
	// emptyStopLimit is how many stops in a row may give no spectrum.
	emptyStopLimit = 20
	// riseSpeed, in m/s, is about the slower of the two ways up.
	riseSpeed = 1.0
)

func (l *Loop) elapsed() time.Duration { return l.memory.Elapsed + l.now - l.memory.PosedAt }

// remaining returns what is left to fly with, and the name of the tightest limit.
func (l *Loop) remaining() (planner.Cost, string) {
	m, memory, v := l.mission, &l.memory, &l.vehicle
	switch {
	case memory.Phase != survey.Steering:
		return planner.Cost{}, memory.Reason
	case m.Samples > 0 && l.stops() >= m.Samples:
		return planner.Cost{}, SamplesTaken
	case l.emptyStops >= emptyStopLimit && l.options.Camera.Alone:
		return planner.Cost{}, NoPhotos
	case l.emptyStops >= emptyStopLimit:
		return planner.Cost{}, NoSpectra
	case memory.Held && l.now-l.heldAt > longestHold && m.Time == 0 && math.IsInf(l.batterySeconds(), 1):
		return planner.Cost{}, HeldTooLong
	}
	left := Budget(m).Minus(planner.Cost{Metres: v.odometer + v.anchor.Distance(v.xy) - memory.StartDistance, Seconds: l.elapsed().Seconds()})
	reason := TimeSpent
	if charge := l.batterySeconds(); charge < left.Seconds {
		left.Seconds, reason = charge, BatterySpent
	}
	rise := max(0, v.depth) / riseSpeed
	if left.Seconds -= rise; m.FixEvery > 0 {
		left.Seconds *= m.FixEvery.Seconds() / ((m.FixEvery + 2*settle).Seconds() + 2*rise)
	}
	switch {
	case left == planner.Unlimited:
		reason = NothingLeft
	case left.Metres <= left.Seconds*m.Cruise()/l.paceFrom(v.xy):
		reason = DistanceSpent
	}
	return left, reason
}

// rest returns the cost of the route from where the vehicle is, at its late pace.
func (l *Loop) rest() planner.Cost {
	cost := l.motion.Cost(l.vehicle.xy, l.flight.heading, l.flight.route)
	cost.Seconds *= l.pace.lately()
	return cost
}

// behind reports that the budget no longer covers the route and the way home,
// as in a head current. A new target stalls the vehicle, so each is given time.
func (l *Loop) behind() bool {
	f := &l.flight
	if !l.guided() || !f.station || !f.underway || l.now-f.sentAt < stallLimit/2 || l.now-f.nearedAt > resend {
		return false
	}
	left, _ := l.remaining()
	return !left.Covers(l.rest().Plus(planner.Cost{Metres: f.home.Metres, Seconds: f.home.Seconds * l.pace.lately()}))
}

func (l *Loop) overdue() bool {
	return l.flying() && l.mission.Time > 0 && l.elapsed()-l.mission.Time > l.mission.Time/5
}
