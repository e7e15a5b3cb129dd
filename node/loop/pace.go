package loop

import (
	"cmp"
	"math"
	"slices"
	"time"

	"reefnode/planner"
	"reefnode/site/geo"
)

const (
	// cautious is the pace until one has been measured.
	cautious = 2.0
	// A pace is measured over a stretch of this many seconds, and believed
	// after a third of one.
	stretch = 60.0
	// nearHome is the distance, in metres, within which the way home has no direction.
	nearHome = 30.0
)

// lap is some flying: the seconds that it took, and that were predicted.
type lap struct{ took, predicted float64 }

func (p lap) known() bool { return p.took >= stretch/3 }

// ratio is bounded, as a vehicle that is stuck is a hazard of its own.
func (p lap) ratio() float64 { return p.took / max(p.predicted, p.took/10) }

// pace measures how many times longer legs take than the planner predicts.
type pace struct {
	guess   float64 // from before a restart, or 0
	current lap
	recent  []float64
	// toward holds the last stretch flown toward each eighth of the compass: a
	// current that nobody stated shows only against it.
	toward [8]lap

	at   time.Duration
	left float64 // metres of the leg then
}

func (p *pace) setOut(now time.Duration, left float64) { p.at, p.left = now, left }

// advance takes in the progress along a leg.
func (p *pace) advance(now time.Duration, left float64, way geo.XY, v planner.Vehicle) {
	step := lap{(now - p.at).Seconds(), (p.left - left) * v.Cost(geo.XY{}, geo.XY{}, []geo.XY{way}).Seconds}
	p.setOut(now, left)
	t := &p.toward[sector(way)]
	fade := min(1, stretch/(t.took+step.took))
	*t = lap{fade * (t.took + step.took), fade * (t.predicted + step.predicted)}
	if p.current = (lap{p.current.took + step.took, p.current.predicted + step.predicted}); p.current.took >= stretch {
		p.recent, p.current = append(p.recent[max(0, len(p.recent)-3):], p.current.ratio()), lap{}
	}
}

// lately returns the slowest of the last few stretches.
func (p *pace) lately() float64 {
	switch {
	case len(p.recent) > 0:
		return slices.Max(p.recent)
	case p.current.known():
		return p.current.ratio()
	}
	return cmp.Or(p.guess, cautious)
}

func sector(way geo.XY) int { return int(math.Round(math.Atan2(way.X, way.Y)*4/math.Pi)+8) % 8 }

// homeward returns the last flying in the direction of the recovery point, and
// whether that is far enough off to matter.
func (l *Loop) homeward(from geo.XY) (lap, bool) {
	home := l.site.Grid.Project(cmp.Or(l.mission.Recovery, l.memory.Start))
	return l.pace.toward[sector(minus(home, from))], !l.mission.OpenEnded && from.Distance(home) > nearHome
}

func (l *Loop) knowsPaceFrom(from geo.XY) bool {
	home, matters := l.homeward(from)
	return !matters || home.known()
}

// paceFrom returns the pace to plan with at a place.
func (l *Loop) paceFrom(from geo.XY) float64 {
	switch home, matters := l.homeward(from); {
	case !matters:
		return l.pace.lately()
	case home.known():
		return max(l.pace.lately(), home.ratio())
	}
	return max(l.pace.lately(), cautious)
}
