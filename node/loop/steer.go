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

// dwell is how long the vehicle waits at a stop for a spectrum.
const dwell = 20 * time.Second

// flight is the route being flown.
type flight struct {
	plan    int    // ID of the latest request
	from    geo.XY // where it was made
	waiting bool
	setback int // plans dropped since a leg was last completed

	route   []geo.XY // the waypoints still to reach
	home    float64  // metres from its end to the recovery point
	planned bool

	leg      Leg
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
	l.emit(Plan{l.flight.plan, l.memory.Start, planner.Request{From: l.vehicle.xy, Left: planner.Cost{Metres: left, Seconds: math.Inf(1)}, Visited: slices.Clip(l.memory.Visited)}})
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
		if p.Why != "" {
			reason = p.Why
		}
		l.enter(survey.Returning, reason)
	}
	f.waiting, f.planned, f.route, f.home = false, true, p.Route, p.Home.Metres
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
