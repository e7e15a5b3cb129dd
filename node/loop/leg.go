package loop

import (
	"math"
	"time"

	"reefnode/node/survey"
	"reefnode/planner"
	"reefnode/site/geo"
)

const (
	// An unanswered target is sent again after resend. An answered one never
	// is: each repeat makes ArduSub start the leg from rest.
	resend = 3 * time.Second
	// The vehicle may be sunk metres below a leg, but only overLimit below the
	// depth limit, or below where it began to climb.
	sunk      = 3.0
	overLimit = 1.5
	// A vehicle that has come to rest within settled metres has arrived: a boat
	// stops that far short.
	settled = 3.0
)

// setOut checks and sends the next leg of the route.
func (l *Loop) setOut() {
	v, f, chart := &l.vehicle, &l.flight, l.chart()
	if len(f.route) == 0 {
		l.endRoute(v.xy)
		return
	}
	mission := l.mission
	if v.Kind == Boat {
		mission.DepthLimit = 0 // so that no leg is cut for the seabed's sake
	}
	leg, safe := nextLeg(chart, mission, v.xy, v.depth, f.route[0])
	switch {
	case safe:
		leg = l.sounded(leg)
		l.send(leg, v.depth > leg.Floor)
		return
	case v.xy.Distance(f.from) > arrivalRadius(chart) || chart != f.chart:
		f.drop() // a plan that the vehicle or the chart has moved on from is only stale
	default:
		l.setBack(NoSafeRoute)
	}
	if l.flying() {
		l.steer()
	}
}

// send starts a leg, or a climb on the spot to its depth.
func (l *Loop) send(leg Leg, climb bool) {
	v, f := &l.vehicle, &l.flight
	to := leg.To
	f.deepest = min(leg.Floor+sunk, l.mission.DepthLimit+overLimit)
	if climb {
		to, f.deepest = v.xy, max(f.deepest, v.depth+overLimit)
	} else if v.xy.Distance(to) > stride {
		f.heading = planner.Heading(v.xy, to)
	}
	f.leg, f.climbing = leg, climb
	f.underway, f.answered, f.refused, f.sentAt = true, false, moment{}, l.now
	f.nearest, f.nearedAt = math.Inf(1), l.now
	l.pace.setOut(l.now, v.xy.Distance(leg.To))
	l.keep(&survey.Waypoint{At: l.site.Grid.Unproject(to), Depth: leg.Depth})
	l.emit(l.target(to, leg.Depth))
}

// target puts a place in the autopilot's terms.
func (l *Loop) target(p geo.XY, depth float64) Goto {
	return Goto{l.site.Grid.Unproject(minus(p, l.offset())), depth, l.mission.Speed}
}

func (l *Loop) onAnswer(a Answer) {
	if f := &l.flight; f.underway && !f.answered {
		f.answered = true
		f.refused.hold(l.now, !a.Accepted)
	}
}

// fly follows the leg underway.
func (l *Loop) fly() {
	v, f := &l.vehicle, &l.flight
	left := v.xy.Distance(f.leg.To)
	if !f.fixing.ever {
		l.pace.advance(l.now, left, f.heading, l.motion)
	}
	arrived := left <= arrivalRadius(l.site.Chart) || left <= settled && f.answered && l.now-f.nearedAt > resend
	if f.climbing {
		left, arrived = l.toGo(), v.depth <= max(f.leg.Floor, 0.3)
	}
	switch {
	case arrived:
		l.arrive()
	case l.sounded(f.leg).Floor < f.leg.Depth:
		f.underway = false // the seabed has risen: set out again, higher
	case left < f.nearest-0.3:
		f.nearest, f.nearedAt = left, l.now
	case !f.answered && l.now-f.sentAt > resend:
		l.sendAgain(left)
	}
}

// sendAgain repeats an unanswered target, some metres off. The vehicle may have
// been following an older one, so the way there is checked from where it now is.
func (l *Loop) sendAgain(left float64) {
	f := &l.flight
	behind, nearedAt := left-f.nearest, f.nearedAt
	if f.climbing {
		l.send(f.leg, true)
	} else {
		f.underway = false
		l.setOut()
	}
	// It is no progress, nor a new wait for some.
	if f.underway {
		f.nearest, f.nearedAt = l.toGo()-behind, nearedAt
	}
}

// toGo returns the metres that are left of the leg, or of the climb.
func (l *Loop) toGo() float64 {
	if l.flight.climbing {
		return l.vehicle.depth - l.flight.leg.Depth
	}
	return l.vehicle.xy.Distance(l.flight.leg.To)
}

func (l *Loop) arrive() {
	f := &l.flight
	f.underway, f.refused = false, moment{}
	if f.climbing {
		if f.fixing.ever {
			f.fixing.set(l.now)
		}
		return
	}
	if !f.leg.WayBack {
		l.setbacks, f.blocked = 0, ""
	}
	if f.leg.To == f.route[0] {
		f.route = f.route[1:]
	}
	if len(f.route) == 0 {
		l.endRoute(f.leg.To)
	} else if f.trial && l.knowsPaceFrom(l.vehicle.xy) {
		f.drop()
	}
}

func (l *Loop) endRoute(at geo.XY) {
	f := &l.flight
	switch {
	case f.station:
		f.planned, f.station = false, false
		l.arriveAt(at)
	case l.memory.Stage == survey.Returning && !f.detour:
		l.surface(l.memory.Reason)
	default:
		f.drop()
	}
}
