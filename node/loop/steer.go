package loop

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"reefnode/node/survey"
	"reefnode/planner"
	"reefnode/site"
	"reefnode/site/geo"
)

const (
	// dwell is how long the vehicle waits at a stop for a spectrum.
	dwell = 20 * time.Second
	// notice is how long before the end of a route the next is asked for,
	// besides twice what the last answer took.
	notice = 8 * time.Second
)

// flight is the route being flown.
type flight struct {
	// These outlast a route.
	plan     int // ID of the latest request
	thinking time.Duration
	heading  geo.XY  // of the last leg
	deepest  float64 // that the vehicle may be, or 0 before its first leg
	blocked  string  // why a place was marked, until a leg has been completed

	asked      moment // for a plan that has not come
	ahead      bool   // that one was for the end of the route
	from       geo.XY
	chart      *site.Chart
	next       *Planned // it has come, and waits its turn
	spent      string   // the tightest budget when it was asked for
	route      []geo.XY // the waypoints still to reach
	planned    bool
	station    bool         // the route ends in one
	home       planner.Cost // from there to the recovery point
	trial      bool         // the route leads home, but only to learn the pace
	looking    bool         // the station is the place of an order
	intent     []geo.XY     // the planner's, from where the route begins
	intendedAt time.Duration
	detour     bool // the route is the loop's own, back into clear water

	leg      Leg
	underway bool
	climbing bool // rising on the spot
	sentAt   time.Duration
	answered bool
	refused  moment
	nearest  float64
	nearedAt time.Duration

	resumed moment // the route is only the last process's leg
	rested  moment // held by an order, with budget to spare
	halted  moment // at a stop, for a spectrum
	fixing  moment // coming up, or at the surface, for a fix
}

// drop forgets the route, and any answer still to come from the planner.
func (f *flight) drop() {
	*f = flight{plan: f.plan + 1, thinking: f.thinking, heading: f.heading, deepest: f.deepest, blocked: f.blocked}
}

// steer flies a vehicle that no hazard has claimed.
func (l *Loop) steer() {
	f := &l.flight
	if !l.vehicle.fixed(l.now) || l.unseen.strayed.ever {
		return
	}
	if f.resumed.before(l.now, stallLimit/2) {
		f.drop() // no plan stands behind it, so nothing holds it to the budget
	}
	if f.trial {
		l.watchTrial()
	}
	if f.underway {
		l.fly()
	}
	if !f.underway && !f.planned && f.next != nil && !f.halted.within(l.now, dwell) {
		l.adopt(*f.next)
	}
	switch {
	case !l.flying():
	case f.underway:
		l.askAhead()
	case f.fixing.ever, f.halted.within(l.now, dwell), f.rested.within(l.now, heldReckoning):
	case l.fixDue():
		l.riseForFix()
	case f.planned:
		l.setOut()
	case l.resumesLeg():
		f.resumed.set(l.now)
		f.route, f.planned = []geo.XY{l.site.Grid.Project(*l.memory.Target)}, true
		l.setOut()
	case !f.asked.ever:
		f.drop()
		left, spent := l.remaining()
		l.ask(planner.Request{From: l.vehicle.xy, Heading: f.heading, Left: left, Visited: slices.Clip(l.memory.Visited)}, spent)
	}
}

// watchTrial makes a route home the end of the survey, once no pace that it
// might show would leave time to spare.
func (l *Loop) watchTrial() {
	f := &l.flight
	if left, _ := l.remaining(); left.Seconds < l.motion.Cost(l.vehicle.xy, f.heading, f.route).Seconds {
		l.goHome(f.spent)
	}
}

// resumesLeg reports, once in a process, that the vehicle is still flying the last
// one's leg. Taking it up has the leg watched again without waiting for the planner.
func (l *Loop) resumesLeg() bool {
	m, first := &l.memory, !l.steered
	l.steered = true
	return first && m.Phase == survey.Steering && m.Target != nil && !m.Held && m.Look == nil &&
		l.vehicle.xy.Distance(l.site.Grid.Project(*m.Target)) > settled && l.onLeg()
}

// ask sends a request. Visited only ever grows, so the planner may read its part
// of it meanwhile.
func (l *Loop) ask(r planner.Request, spent string) {
	f := &l.flight
	r.Pace, r.Chart, r.Look = l.paceFrom(r.From), l.chart(), l.lookAt()
	f.plan++
	f.asked.set(l.now)
	f.ahead, f.from, f.chart, f.spent = r.Ahead != nil, r.From, r.Chart, spent
	l.emit(Plan{ID: f.plan, Start: l.memory.Start, Request: r})
}

// askAhead plans on from the station that the vehicle is about to reach.
func (l *Loop) askAhead() {
	f, m := &l.flight, l.mission
	// Only the default planner can do without the sample of the stop ahead, and
	// after the last stop it is that sample which ends the survey.
	if !f.station || f.asked.ever || f.next != nil || m.Samples > 0 && (m.Planner != "default" || l.stops()+1 >= m.Samples) {
		return
	}
	rest := l.rest()
	if rest.Seconds > (notice + 2*f.thinking).Seconds() {
		return
	}
	from, heading := planner.Ends(l.vehicle.xy, f.heading, f.route)
	station, _ := l.site.Grid.Index(from)
	left, spent := l.remaining()
	l.ask(planner.Request{
		From: from, Heading: heading, Left: left.Minus(rest),
		Visited: append(slices.Clip(l.memory.Visited), station), Ahead: append([]geo.XY{l.vehicle.xy}, f.route...),
	}, spent)
}

func (l *Loop) onPlanned(p Planned) {
	if f := &l.flight; f.asked.ever && p.ID == f.plan {
		f.next, f.thinking, f.asked = &p, l.now-f.asked.at, moment{}
	}
}

// adopt makes a plan the route.
func (l *Loop) adopt(p Planned) {
	f := &l.flight
	from, chart, spent := f.from, f.chart, f.spent
	f.next, f.halted = nil, moment{}
	if !l.settleLook(p.Look) {
		return
	}
	switch stranded := errors.Is(p.Err, planner.ErrStranded); {
	case p.Err != nil && f.ahead:
		return // to be asked again, from where the vehicle really is
	case stranded && l.clearance() > 0 && l.mission.FixEvery > 0:
		l.riseForFix() // which may open the way again
		return
	case stranded:
		l.surface(cmp.Or(f.blocked, NoSafeRoute))
		return
	case p.Err != nil:
		l.surface(CannotFly + p.Err.Error())
		return
	case !p.Over && l.memory.Held:
		f.rested.set(l.now)
		return
	case !p.Over:
		l.keep(&survey.Plan{Station: p.Station, Uncertainty: p.Uncertainty, Pace: l.paceFrom(from)})
		f.station, f.home, f.looking = true, p.Home, p.Look == planner.Looking
	case l.memory.Phase != survey.Steering:
	case p.Why == "" && (spent == TimeSpent || spent == BatterySpent) && len(p.Route) > 0 && !l.knowsPaceFrom(from) && !l.memory.Held:
		f.trial = true
	default:
		l.goHome(cmp.Or(p.Why, spent))
	}
	f.planned, f.route, f.from, f.chart = true, p.Route, from, chart
	if f.intent, f.intendedAt = p.Intent, l.now; len(f.intent) == 0 {
		f.intent = p.Route
	}
	f.intent = append([]geo.XY{from}, f.intent...)
}

// Intent returns where the vehicle set out from and the corners that it means to
// fly, and when that was. It is empty between routes.
func (l *Loop) Intent() ([]geo.XY, time.Duration) { return l.flight.intent, l.flight.intendedAt }

// arriveAt records a station, and halts there if samples are taken at stops.
func (l *Loop) arriveAt(p geo.XY) {
	station, _ := l.site.Grid.Index(p)
	l.keep(&survey.Arrival{Station: station, Ordered: l.flight.looking})
	l.holds, l.flight.looking = 0, false
	if l.mission.Samples > 0 {
		l.flight.halted.set(l.now)
		l.emptyStops++
	}
}
