package loop

import (
	"cmp"
	"time"

	"reefnode/node/survey"
	"reefnode/planner"
	"reefnode/site/geo"
)

const (
	// reroute is how often the route is planned again from a measured position.
	reroute = 3 * time.Second
	// Wary is how much slower than so far a diver is allowed to become.
	Wary = 1.15
	// benefit is the seconds of swimming at the stated speed that the pace starts
	// from, so that one pause does not end the dive.
	benefit = 180.0
)

// Routed answers a swimmer's Plan with the same ID.
type Routed struct {
	ID int
	planner.SwimPlan
	Uncertainty float64
	Err         error
}

func (Routed) event() {}

// routing is what the last plan said, but for its route, which is the flight's.
type routing struct {
	start   geo.LatLon // that it was asked with
	routed  moment
	trouble string // why it failed
	astray  bool
	// The seconds to have in hand for the exit, from where the diver was, and
	// from the station.
	back, after float64

	swum   lap     // the legs behind
	setOut moment  // on this one
	length float64 // of which, in seconds at the stated speed
}

// secondsHome is the time to have in hand for the exit. Between positions the
// diver is taken to be following the route.
func (l *Loop) secondsHome() float64 {
	s := &l.swimmer
	if l.memory.Swim.There {
		return s.after
	}
	return max(s.after, s.back-(l.now-s.routed.at).Seconds())
}

// laps returns the swimming so far, with this leg's if the diver's place is known.
func (l *Loop) laps(known bool) lap {
	s := &l.swimmer
	if !s.setOut.ever || !known {
		return s.swum
	}
	return lap{s.swum.took + (l.now - s.setOut.at).Seconds(), s.swum.predicted + s.length - l.strokes(l.flight.route)}
}

// strokes is the seconds that a route from here takes at the stated speed.
func (l *Loop) strokes(route []geo.XY) float64 {
	return VehicleOf(l.site, l.mission).Cost(l.place(), geo.XY{}, route).Seconds
}

// swimPace is how many times longer than stated the swimming is allowed to take.
// A diver who has been fast may have had the current behind, and gains nothing.
func (l *Loop) swimPace() float64 {
	p := l.laps(l.live())
	p = lap{p.took + benefit*cmp.Or(l.pace.guess/Wary, 1), max(0, p.predicted) + benefit}
	return Wary * min(3, max(1, p.ratio()))
}

// askGuide asks for the route. Before the swim, an answer with a station begins it.
func (l *Loop) askGuide() {
	s, f, swim := &l.swimmer, &l.flight, l.memory.Swim
	if s.start = swim.Start; l.memory.Phase == survey.Standby {
		if !l.live() {
			l.declare(l.site.Grid.Project(l.entry()))
		}
		s.start = l.lastKnown()
	}
	f.plan++
	f.asked.set(l.now)
	job := Plan{ID: f.plan, Start: s.start, Skipped: swim.Skipped}
	job.Request = planner.Request{From: l.place(), Pace: l.swimPace(), Visited: swim.Passed}
	if l.memory.Phase != survey.Recovering && !swim.There {
		job.Left.Seconds = l.secondsLeft()
		if swim.Goal != (geo.LatLon{}) {
			job.Keep = new(l.site.Grid.Project(swim.Goal))
		}
	}
	l.emit(job)
}

func (l *Loop) onRouted(g Routed) {
	s, f, grid := &l.swimmer, &l.flight, l.site.Grid
	if !f.asked.ever || g.ID != f.plan {
		return
	}
	f.asked = moment{}
	if s.routed.set(l.now); l.memory.Phase == survey.Standby && !l.begin(g) {
		return
	}
	swim := l.memory.Swim
	if s.trouble, s.astray, s.back, s.after = "", g.Astray, g.Back, g.After; g.Err != nil {
		// With no route there is still a bearing.
		g.Over, g.Why, g.Route = true, NoSafeRoute, []geo.XY{grid.Project(cmp.Or(l.mission.Recovery, swim.Start))}
		s.trouble, s.back = "Straight line to the exit: "+g.Err.Error(), l.strokes(g.Route)*l.swimPace()
	}
	switch end := g.Route[len(g.Route)-1]; {
	case swim.There:
		s.after, f.route, f.planned = s.back, []geo.XY{grid.Project(swim.Goal)}, true
		return
	case g.Over:
		l.turnHome(cmp.Or(g.Why, TimeSpent))
	case swim.Goal == geo.LatLon{} || grid.Project(swim.Goal).Distance(end) > stride:
		l.keep(&survey.Plan{Station: g.Station, Uncertainty: g.Uncertainty, Pace: l.swimPace()})
		l.keep(&survey.Waypoint{At: grid.Unproject(end)})
		swim.Goal = grid.Unproject(end)
		l.redirect(swim)
	}
	l.follow(g.Route)
	f.station = !g.Over
	// Peers plan around the whole tour, which a mere new route does not tell.
	if len(g.Intent) > 0 {
		f.intent, f.intendedAt = append([]geo.XY{l.place()}, g.Intent...), l.now
	} else if f.intent == nil || g.Over {
		f.intent, f.intendedAt = append([]geo.XY{l.place()}, g.Route...), l.now
	}
}

// follow takes a route, without the turns that the diver is as good as at.
func (l *Loop) follow(route []geo.XY) {
	s, f := &l.swimmer, &l.flight
	for len(route) > 1 && l.place().Distance(route[0]) <= l.near() {
		route = route[1:]
	}
	if !f.planned {
		s.setOut.set(l.now)
		s.length = l.strokes(route)
	}
	if !f.planned || f.route[0] != route[0] {
		f.from = l.place()
	}
	f.route, f.planned = route, true
}

// begin starts the swim's clock, unless the first plan shows that there is no swim to be had.
func (l *Loop) begin(g Routed) bool {
	s := &l.swimmer
	if g.Err != nil || g.Over {
		// --auto-start asks again and again, from a boat that is moving.
		again := s.trouble != "" && l.options.Diver.AutoStart
		if s.trouble = "Cannot start: " + g.Refusal(g.Err).Error(); !again {
			l.say(Warning, "%s", s.trouble)
		}
		return false
	}
	if !l.options.Diver.AutoStart {
		l.mayUndo("the start", false)
	}
	l.keep(&survey.Swim{Start: s.start, Began: s.clock, BeganAt: l.now})
	l.enter(survey.Steering, "", SwimBegun)
	return true
}
