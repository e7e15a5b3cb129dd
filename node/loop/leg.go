package loop

import (
	"math"
	"time"

	"reefnode/node/survey"
)

const (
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
	var safe bool
	if f.leg, safe = nextLeg(l.site.Chart, l.mission, v.xy, f.route[0]); !safe {
		// A plan that the vehicle has since moved away from is only stale.
		if v.xy.Distance(f.from) > arrivalRadius(l.site.Chart) {
			l.askForPlan()
		} else {
			l.replan()
		}
		return
	}
	f.target = Goto{l.site.Grid.Unproject(f.leg.To), f.leg.Depth}
	if f.climbing = v.depth > f.leg.Floor; f.climbing {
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
	left := v.xy.Distance(f.leg.To)
	arrived := left <= arrivalRadius(l.site.Chart)
	if f.climbing {
		left, arrived = v.depth-f.leg.Depth, v.depth <= f.leg.Floor
	}
	switch {
	case arrived:
		l.arrive()
	case !f.leg.WayBack && l.site.Chart.Check(v.xy) != nil:
		l.say("off the route, and out of navigable water")
		l.replan()
	case !f.climbing && v.depth > f.leg.Floor+sunk:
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
	if !f.climbing && !f.leg.WayBack {
		f.setback = 0
	}
	if !f.climbing && f.leg.To == f.route[0] {
		f.route = f.route[1:]
	}
	switch {
	case len(f.route) > 0:
		l.setOut()
	case l.memory.Phase == survey.Returning:
		l.end(l.memory.Reason)
	default:
		station := f.leg.To
		f.drop()
		l.arriveAt(station)
	}
}
