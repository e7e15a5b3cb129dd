package loop

import (
	"errors"
	"math"
	"slices"
	"time"

	"reefnode/node/survey"
	"reefnode/planner"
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
	// dwell is how long it waits at a stop for a spectrum.
	dwell = 20 * time.Second
	// sunk is how far, in metres, it may be below a leg before it is given up.
	sunk = 3.0
)

// flight is the route being flown.
type flight struct {
	plan    int    // ID of the latest request
	from    geo.XY // where it was made
	waiting bool
	setback int // plans dropped since a leg was last completed

	route   []geo.XY // the waypoints still to reach
	home    float64  // metres from its end to the recovery point
	planned bool

	leg      leg
	underway bool
	climbing bool // rising on the spot before the leg
	target   Goto
	sentAt   time.Duration
	answered bool
	nearest  float64
	nearedAt time.Duration

	halted   bool // at a stop, for a spectrum
	haltedAt time.Duration
}

// drop forgets the route, and any answer still to come from the planner.
func (f *flight) drop() { *f = flight{plan: f.plan + 1, setback: f.setback} }

// steer holds the rules of the steering and returning phases, most urgent first.
func (l *Loop) steer() {
	v, f := &l.vehicle, &l.flight
	switch {
	case !v.linked:
	case !v.armed:
		l.enter(survey.Released, Disarmed)
	case v.mode != Guided:
		l.enter(survey.Released, TakenOver)
	case v.lost(l.now):
		l.end(PositionLost)
	case !v.fixed(l.now):
	case l.mission.Time > 0 && l.elapsed() > l.mission.Time+l.mission.Time/5:
		l.end(Overdue)
	case f.underway:
		l.fly()
	case f.halted && l.now-f.haltedAt < dwell:
	case f.planned:
		l.setOut()
	case !f.waiting:
		l.askForPlan()
	}
}

// end brings the vehicle up where it is.
func (l *Loop) end(reason string) {
	l.enter(survey.Surfacing, reason)
	l.surface()
}

func (l *Loop) askForPlan() {
	l.flight.drop()
	l.flight.waiting, l.flight.from = true, l.vehicle.xy
	left, _ := l.remaining()
	// Visited only ever grows, so the planner may read this part of it meanwhile.
	l.emit(Plan{l.flight.plan, l.memory.Start, planner.Request{From: l.vehicle.xy, Remaining: left, Visited: slices.Clip(l.memory.Visited)}})
}

func (l *Loop) onPlanned(p Planned) {
	f := &l.flight
	if !f.waiting || p.ID != f.plan {
		return
	}
	switch {
	case errors.Is(p.Err, planner.ErrStranded):
		l.enter(survey.Surfacing, NoSafeRoute)
		return
	case p.Err != nil:
		l.enter(survey.Surfacing, CannotFly+p.Err.Error())
		return
	case !p.Over:
		l.keep(&survey.Plan{Station: p.Station, Uncertainty: p.Uncertainty})
	case l.memory.Phase == survey.Steering:
		_, reason := l.remaining()
		if p.Exhausted {
			reason = NothingLeft
		}
		l.enter(survey.Returning, reason)
	}
	f.waiting, f.planned, f.route, f.home = false, true, p.Route, p.Home
}

// replan drops a route that has turned out unsafe, and gives up if that keeps
// happening.
func (l *Loop) replan() {
	if l.flight.setback++; l.flight.setback > 3 {
		l.end(NoSafeRoute)
	} else {
		l.askForPlan()
	}
}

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
