package loop

import (
	"slices"
	"time"

	"reefnode/node/survey"
	"reefnode/site/geo"
)

// The reasons for a phase that only a diver has.
const (
	SwimBegun = "swim begun"
	Turned    = "turned back by the diver"
)

// The alerts that only a diver has.
const (
	Late          = "over the time budget"
	PositionStale = "position stale"
)

var diverHazards = []hazard{
	{name: Late, severity: Critical, holds: func(l *Loop) bool { return l.commanding() && l.secondsLeft() < 0 }},
	{name: PositionStale, severity: Warning, holds: func(l *Loop) bool { return l.swimmer.sighted.ever && !l.live() }},
	unrecorded,
	{name: SensorQuiet, severity: Warning, holds: (*Loop).sensorQuiet},
}

// Diver makes a loop a tablet's: it guides a swimmer, if the mission has one,
// and commands nothing.
type Diver struct {
	// Receiver says that positions are expected, so that their absence is a fault.
	Receiver bool
	// AutoStart begins the swim without a press.
	AutoStart bool
	// Variation is in degrees east, or nil to take the receiver's.
	Variation *float64
}

// swimmer is what a diver's loop holds besides its [survey.Swim]. The phase is
// Steering on the way round, Recovering on the way to the exit, and then Released.
type swimmer struct {
	whereabouts
	routing
	leg     int // rises whenever the diver is sent somewhere new
	arrived moment
	undos   []undo
	answer  Answered
	closed  bool // the refit that follows a Shutdown has been recorded
}

// swim is a tablet's step.
func (l *Loop) swim(e Event) {
	switch e := e.(type) {
	case Clock:
		l.onClock(e)
	case Sighted:
		l.onSighted(e)
	case Compass:
		l.onCompass(e)
	case Reading:
		l.onDiverReading(e)
	case Press:
		l.onPress(e)
	case Routed:
		l.onRouted(e)
	case Shutdown:
		l.placeHeld() // the swim's time goes on, and it can be resumed
		l.emit(Refit{})
	case Refitted: // a tablet's survey is never done
		l.keep(&survey.Refit{Tuning: e.Tuning})
		l.swimmer.closed = l.swimmer.closed || e.Final
	default:
		l.take(e)
	}
	l.flight.halted = l.swimmer.arrived // with a budget in samples, the others are dropped
	l.placeReadings()
	l.guard(diverHazards)
	if l.commanding() {
		l.lead()
	} else if l.ready() && l.options.Diver.AutoStart && !l.swimmer.routed.within(l.now, reroute) && l.atEntry() {
		l.askGuide()
	}
}

// ready reports that there is a swim to begin, and that nothing has been asked yet.
func (l *Loop) ready() bool {
	return l.mission.Swims() && l.memory.Phase == survey.Standby && !l.flight.asked.ever && !l.swimmer.clock.IsZero()
}

// atEntry reports that nothing says the diver is still on the way to it.
func (l *Loop) atEntry() bool {
	entry := l.mission.Entry
	return !l.options.Diver.Receiver || l.live() && (entry == geo.LatLon{} || l.place().Distance(l.site.Grid.Project(entry)) <= astride)
}

// falseStart is how long the start can be undone. A second start has the whole
// time again, and may take the diver's place for the exit.
const falseStart = 30 * time.Second

// lead keeps the diver on the way to a station, or to the exit.
func (l *Loop) lead() {
	s, f, there := &l.swimmer, &l.flight, l.memory.Swim.There
	s.arrived.hold(l.now, there)
	if l.secondsLeft() < (l.mission.Time - falseStart).Seconds() {
		s.undos = slices.DeleteFunc(s.undos, func(u undo) bool { return u.phase.Phase == survey.Standby })
	}
	switch {
	case l.memory.Phase == survey.Steering && l.secondsLeft() < l.secondsHome():
		l.turnHome(TimeSpent)
	// Only a receiver can tell that the diver has not stayed.
	case !l.live():
	case there && s.arrived.before(l.now, l.mission.Dwell):
		s.undos = nil
		l.leave()
	case !there && f.planned && l.place().Distance(f.route[len(f.route)-1]) <= l.near():
		if f.station {
			s.undos = nil
		}
		l.reach()
	}
	if l.commanding() && !f.asked.ever && (!f.planned || l.live() && s.routed.before(l.now, reroute)) {
		l.askGuide()
	}
}

// near is how close counts as there, in metres: in the station's cell, but no
// closer than a receiver can tell.
func (l *Loop) near() float64 { return min(8, max(3, l.site.Grid.Cell/2)) }

// redirect records a new state of the guidance, and forgets the route.
func (l *Loop) redirect(swim survey.Swim) {
	s := &l.swimmer
	s.swum, s.setOut = l.laps(l.live()), moment{}
	s.leg, s.arrived = s.leg+1, moment{}
	l.flight.drop()
	l.keep(&swim)
}

// reach takes the diver to be at the end of the route.
func (l *Loop) reach() {
	swim := l.memory.Swim
	swim.There = l.memory.Phase == survey.Steering
	if l.redirect(swim); !swim.There {
		l.enter(survey.Released, "", l.memory.Reason)
	}
}

// leave is done with the station, whether or not it was reached.
func (l *Loop) leave() {
	l.placeHeld()
	l.abandonLeg()
	s, swim := &l.swimmer, l.memory.Swim
	station, _ := l.site.Grid.Index(l.site.Grid.Project(swim.Goal))
	if visited := l.memory.Visited; !swim.There {
		swim.Skipped = append(slices.Clip(swim.Skipped), station)
	} else if len(visited) == 0 || visited[len(visited)-1] != station { // as it is after an undo
		l.keep(&survey.Arrival{Station: station})
	}
	swim.Passed, swim.Goal, swim.There = append(slices.Clip(swim.Passed), station), geo.LatLon{}, false
	s.declared, s.aimed, s.after = moment{}, moment{}, 0
	l.redirect(swim)
	if most := l.mission.Samples; most > 0 && len(swim.Passed)-len(swim.Skipped) >= most {
		l.turnHome(SamplesTaken)
	}
}

// turnHome sends the diver to the exit.
func (l *Loop) turnHome(reason string) {
	if l.memory.Swim.There {
		l.leave()
	}
	if swim := l.memory.Swim; l.memory.Phase == survey.Steering {
		l.abandonLeg()
		swim.Goal = geo.LatLon{}
		l.redirect(swim)
		l.goHome(reason)
	}
}

// secondsLeft goes by the tablet's clock too, as the survey's stands still while
// the tablet is off or asleep.
func (l *Loop) secondsLeft() float64 {
	var spent time.Duration
	if swim := l.memory.Swim; !swim.Began.IsZero() {
		spent = max(l.now-swim.BeganAt, l.swimmer.clock.Sub(swim.Began))
	}
	return (l.mission.Time - spent).Seconds()
}
