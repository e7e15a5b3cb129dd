package loop

import (
	"math"
	"time"

	"reefnode/node/survey"
	"reefnode/planner"
)

const (
	// SlowestPace turns a time budget into distance, in m/s. It is well under
	// ArduSub's cruise, to allow for turns, climbs and stops.
	SlowestPace = 0.5
	// emptyStopLimit is how many stops in a row may give no spectrum.
	emptyStopLimit = 20
)

func (l *Loop) elapsed() time.Duration { return l.memory.Elapsed + l.now - l.memory.PosedAt }

// remaining returns the metres left of the tightest budget, and its name.
func (l *Loop) remaining() (float64, string) {
	m, memory := l.mission, &l.memory
	if memory.Phase == survey.Returning {
		return 0, memory.Reason
	}
	if m.Samples > 0 && memory.Samples >= m.Samples {
		return 0, SamplesTaken
	}
	if l.emptyStops >= emptyStopLimit {
		return 0, NoSpectra
	}
	left, reason := math.Inf(1), NothingLeft
	if m.Distance > 0 {
		flown := l.vehicle.odometer + l.vehicle.anchor.Distance(l.vehicle.xy) - memory.StartDistance
		left, reason = m.Distance-flown, DistanceSpent
	}
	if byTime := (m.Time - l.elapsed()).Seconds() * SlowestPace; m.Time > 0 && byTime < left {
		left, reason = byTime, TimeSpent
	}
	return left, reason
}

// behind reports that the budget no longer covers the route and the way home,
// as in a head current. A new target stalls the vehicle, so each is given time.
func (l *Loop) behind() bool {
	f := &l.flight
	if l.memory.Phase != survey.Steering || l.now-f.sentAt < stalled/2 {
		return false
	}
	left, _ := l.remaining()
	return left < planner.Length(l.vehicle.xy, f.route)+f.home
}
