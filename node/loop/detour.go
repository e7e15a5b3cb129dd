package loop

import (
	"math"
	"time"

	"reefnode/node/survey"
	"reefnode/planner"
	"reefnode/site/geo"
)

const (
	// stallLimit is how long the vehicle may get no nearer to its target.
	stallLimit = 30 * time.Second
	// fencedOff is the half-width, in metres, of the mark on a refused target.
	fencedOff = 20.0
)

// setBack counts a route given up. After too many in a row it tries for home,
// and after as many again it surfaces; it then says which.
func (l *Loop) setBack(reason string) string {
	l.flight.drop()
	switch l.setbacks++; {
	case l.setbacks <= retries:
		return ""
	case l.memory.Phase == survey.Steering:
		return l.goHome(reason)
	}
	return l.surface(reason)
}

func (l *Loop) outside() bool {
	f := &l.flight
	return l.guided() && !l.inside(l.chart()) && !f.detour && (!f.underway || !f.leg.WayBack)
}

// turnBack takes the shortest way back into clear water, without the planner.
func (l *Loop) turnBack(string) string { return l.retreat(geo.XY{}, NoSafeRoute) }

// retreat makes for clear water, in about a given direction if it can. Near
// a hazard that the chart lacks, only the way that the vehicle came is known.
func (l *Loop) retreat(way geo.XY, reason string) string {
	f := &l.flight
	to, found := l.wayBack(way)
	if !found {
		to, found = l.wayBack(geo.XY{})
	}
	if !found {
		return l.surface(reason)
	}
	if l.setBack(reason); !l.flying() {
		return string(l.memory.Stage)
	}
	f.route, f.planned, f.detour = []geo.XY{to}, true, true
	return "turning back"
}

// wayBack looks along 32 bearings for the nearest clear water that a legal leg reaches.
func (l *Loop) wayBack(way geo.XY) (geo.XY, bool) {
	c, from := l.chart(), l.vehicle.xy
	for step, reach := c.WayBackLimit()/40, 1.0; reach < 40; reach++ {
		for bearing := range 32 {
			sin, cos := math.Sincos(float64(bearing) * math.Pi / 16)
			to := geo.XY{X: from.X + reach*step*sin, Y: from.Y + reach*step*cos}
			if math.Abs(planner.Turn(way, geo.XY{X: sin, Y: cos})) < math.Pi/8 && c.Clear(to, to, c.Margin) && c.WayBack(from, to) {
				return to, true
			}
		}
	}
	return geo.XY{}, false
}

func (l *Loop) stalled() bool {
	return l.guided() && l.flight.underway && l.now-l.flight.nearedAt > stallLimit
}

// avoidAhead takes whatever has stopped the vehicle to lie just ahead of it, and
// backs away, so that the next leg does not graze it.
func (l *Loop) avoidAhead(reason string) string {
	if l.flight.climbing {
		return l.surface(reason)
	}
	const ahead = 2.0 // metres
	way := planner.Heading(l.vehicle.xy, l.flight.leg.To)
	l.keep(&survey.Mark{At: l.site.Grid.Unproject(plus(l.vehicle.xy, times(way, ahead))), Half: ahead})
	l.flight.blocked = reason
	return l.retreat(times(way, -1), reason)
}

// refused waits for a heartbeat or two. A refusal may only mean that the pilot
// has changed mode, and then the place is not to blame.
func (l *Loop) refused() bool { return l.guided() && l.flight.refused.before(l.now, fresh) }

func (l *Loop) avoidTarget(reason string) string {
	f, c := &l.flight, l.chart()
	// Where the vehicle is must stay open.
	room := l.vehicle.xy.Distance(f.leg.To)/math.Sqrt2 - c.Grid.Cell - c.Margin
	if f.climbing {
		return l.surface(reason)
	}
	return l.avoid(f.leg.To, max(0, min(fencedOff, room)), reason)
}

// avoid marks a place, and stops the vehicle until there is a route around it.
func (l *Loop) avoid(p geo.XY, half float64, reason string) string {
	if action := l.setBack(reason); !l.flying() {
		return action
	}
	l.keep(&survey.Mark{At: l.site.Grid.Unproject(p), Half: half})
	l.flight.blocked = reason
	l.standStill()
	return "marked, planning anew"
}
