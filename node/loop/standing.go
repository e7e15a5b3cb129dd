package loop

import (
	"math"
	"time"

	"reefnode/node/survey"
	"reefnode/planner"
	"reefnode/site"
	"reefnode/site/geo"
)

// Standing is what others are told of a vehicle or a diver.
type Standing struct {
	At     geo.XY
	Placed bool // At is current
	Depth  float64
	Phase  survey.Phase
	Stage  survey.Stage
	Reason string // for the phase
	Held   bool
	// Percent of a full battery, and of the tightest budget; -1 if unknown.
	Battery, Left float64
	Faults        []string // the hazards that hold
}

// Located reports that At is a place where it has been, if not the current one.
// Until a member has set out, it may be no place at all.
func (s Standing) Located() bool {
	return s.Placed || s.Phase != survey.Standby && s.Phase != survey.Released
}

// Site returns the site that is being surveyed.
func (l *Loop) Site() *site.Site { return l.site }

// Standing describes the vehicle as it is now.
func (l *Loop) Standing() Standing {
	v, m := &l.vehicle, &l.memory
	s := Standing{
		At: v.xy, Placed: v.fixed(l.now) || l.live() || l.vouchedFor(), Depth: v.depth, Phase: m.Phase, Stage: m.Stage, Reason: m.Reason, Held: m.Held,
		Battery: -1, Left: -1, Faults: l.Hazards(),
	}
	if len(m.Charge) > 0 {
		s.Battery = m.Charge[len(m.Charge)-1].Percent
	}
	left, whole := l.Left(), Budget(l.mission)
	for _, share := range []float64{left.Metres / whole.Metres, left.Seconds / whole.Seconds} {
		if !math.IsNaN(share) && (s.Left < 0 || 100*share < s.Left) {
			s.Left = 100 * share
		}
	}
	return s
}

// Left returns what is unspent of the budgets of distance and time.
func (l *Loop) Left() planner.Cost {
	left := Budget(l.mission)
	if l.mission.Swims() {
		left.Seconds = l.secondsLeft()
	} else if l.memory.Started {
		left = left.Minus(planner.Cost{Metres: l.vehicle.odometer - l.memory.StartDistance, Seconds: l.elapsed().Seconds()})
	}
	return planner.Cost{Metres: max(0, left.Metres), Seconds: max(0, left.Seconds)}
}

// Hazards names those that hold, the most urgent first.
func (l *Loop) Hazards() (names []string) {
	table := hazards
	if l.options.Diver != nil {
		table = diverHazards
	}
	for _, h := range table {
		if last, seen := l.raised[h.name]; seen && l.now-last < time.Second {
			names = append(names, h.name)
		}
	}
	return names
}

// Margin is the distance, in metres, that legs now keep from hazards: the site's,
// and more for a position in doubt.
func (l *Loop) Margin() float64 { return l.site.Chart.Margin + l.clearance() }

// Route returns the waypoints still to be reached. The caller must not change it.
func (l *Loop) Route() []geo.XY { return l.flight.route }
