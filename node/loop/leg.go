package loop

import (
	"math"
	"time"

	"reefnode/node/survey"
	"reefnode/site/geo"
)

const (
	// longestLeg, in metres, lets the depth follow the seabed along a route.
	longestLeg = 75.0
	// An unanswered target is sent again after resend. An answered one never
	// is: each repeat makes ArduSub start the leg from rest.
	resend = 3 * time.Second
	// stalled is how long the vehicle may get no nearer to its target.
	stalled = 60 * time.Second
	// sunk is how far, in metres, it may be below a leg before it is given up.
	sunk = 3.0
)

// setOut checks and sends the next leg of the route.
func (l *Loop) setOut() {
	v, f := &l.vehicle, &l.flight
	if len(f.route) == 0 {
		l.end(l.memory.Reason) // an open-ended survey ends where it is
		return
	}
	to := f.route[0]
	// A way back is never split, as it must end in clear water.
	if parts := math.Ceil(v.xy.Distance(to) / max(longestLeg, l.site.Chart.WayBackLimit())); parts > 1 {
		to = geo.XY{X: v.xy.X + (to.X-v.xy.X)/parts, Y: v.xy.Y + (to.Y-v.xy.Y)/parts}
	}
	var safe bool
	if f.leg, safe = checkLeg(l.site.Chart, l.mission, v.xy, to); !safe {
		// A plan that the vehicle has since moved away from is only stale.
		if v.xy.Distance(f.from) > arrivalRadius(l.site.Chart) {
			l.askForPlan()
		} else {
			l.replan()
		}
		return
	}
	f.target = Goto{l.site.Grid.Unproject(to), f.leg.depth}
	if f.climbing = v.depth > f.leg.floor; f.climbing {
		f.target.At = v.at
	}
	f.underway, f.answered, f.sentAt = true, false, l.now
	f.nearest, f.nearedAt = math.Inf(1), l.now
	l.keep(&survey.Waypoint{At: f.target.At, Depth: f.target.Depth})
	l.emit(f.target)
}

func (l *Loop) onAnswer(a Answer) {
	f := &l.flight
	if !f.underway || f.answered {
		return
	}
	f.answered = true
	if !a.Accepted {
		// A refusal may only mean that the pilot has changed mode, which the
		// next heartbeat will show. Asking to surface before then would fight them.
		l.enter(survey.Surfacing, TargetRefused)
		l.ascent.notBefore = l.now + fresh
	}
}

// fly follows the leg underway.
func (l *Loop) fly() {
	v, f := &l.vehicle, &l.flight
	left := v.xy.Distance(f.leg.to)
	arrived := left <= arrivalRadius(l.site.Chart)
	if f.climbing {
		left, arrived = v.depth-f.leg.depth, v.depth <= f.leg.floor
	}
	switch {
	case arrived:
		l.arrive()
	case !f.leg.wayBack && l.site.Chart.Check(v.xy) != nil:
		l.say("off the route, and out of navigable water")
		l.replan()
	case !f.climbing && v.depth > f.leg.floor+sunk:
		l.end(TooDeep)
	case l.behind():
		l.askForPlan()
	case left < f.nearest-0.3:
		f.nearest, f.nearedAt = left, l.now
	case l.now-f.nearedAt > stalled:
		l.end(NoProgress)
	case !f.answered && l.now-f.sentAt > resend:
		f.sentAt = l.now
		l.emit(f.target)
	}
}

func (l *Loop) arrive() {
	f := &l.flight
	f.underway = false
	if !f.climbing && !f.leg.wayBack {
		f.setback = 0
	}
	if !f.climbing && f.leg.to == f.route[0] {
		f.route = f.route[1:]
	}
	switch {
	case len(f.route) > 0:
		l.setOut()
	case l.memory.Phase == survey.Returning:
		l.end(l.memory.Reason)
	default:
		station := f.leg.to
		f.drop()
		l.arriveAt(station)
	}
}
