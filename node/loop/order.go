package loop

import (
	"time"

	"reefnode/node/survey"
	"reefnode/planner"
	"reefnode/site/geo"
)

// Why an order is refused, besides the names of hazards and the planner's answers.
const (
	IsPassive    = "the node is passive"
	IsStopping   = "the node is stopping"
	IsRecovering = "it is recovering"
	IsFinished   = "it is finished"
	NoBudget     = "the survey has no budget"
	NoDepth      = "the site has no depth"
	NoAutopilot  = "waiting for the autopilot"
	WrongVehicle = "only ArduSub and ArduRover boats are steered"
	NotGuided    = "waiting for the vehicle to be armed in GUIDED"
	NotPlaced    = "waiting for a position"
	NotInWater   = "the vehicle is not in navigable water"
	NotGauged    = "waiting for the battery's level, which --battery needs"
	NotSteering  = "the node is not steering"
	NotNavigable = "that place is not in navigable water"
	Overtaken    = "a later order or event took its place"
	NoPlanInTime = "the planner did not answer in time"
	NoSuchOrder  = "there is no such order"
)

const (
	// lookWithin is how long a Look may wait for the planner.
	lookWithin = time.Minute
	// heldReckoning is how often a held vehicle checks that it can still get home.
	heldReckoning = 10 * time.Second
	// longestHold ends a hold that neither time nor battery would, as the link may be lost for good.
	longestHold = 30 * time.Minute
)

// look is an order that waits for the planner to say whether it can be flown.
type look struct {
	Order
	since time.Duration
}

// obey acts on an operator's order, and replies now, or to a Look once it has been planned.
func (l *Loop) obey(o Order) {
	if l.unseen.doubting && l.commanding() {
		l.release(ChangedUnseen) // so there is someone to take it
	}
	if why := l.objection(o); why != "" {
		l.reply(o, why)
		return
	}
	m := &l.memory
	l.refuseLook(Overtaken)
	if o.Verb == survey.Look {
		l.look = &look{o, l.now}
		l.breakOff()
		return
	}
	held := m.Held
	l.reply(o, "")
	switch {
	case o.Verb == survey.Hold:
		l.halt()
	case o.Verb == survey.Start && m.Phase != survey.Steering:
		l.start("start order")
	case o.Verb == survey.Start:
		if held {
			l.say(Notice, "steering: start order")
			l.breakOff()
		}
	case o.Verb == survey.Surface:
		l.surface(OrderedUp)
	case m.Phase == survey.Steering:
		l.goHome(Recalled)
	case m.Stage == survey.Holding:
		l.surface(Recalled)
	case m.Phase == survey.Standby:
		l.release(Recalled) // which spends --auto-start
	}
}

// objection says why an order cannot be obeyed, if anything stops it.
func (l *Loop) objection(o Order) string {
	m := &l.memory
	switch {
	case m.Phase == survey.Finished || l.done:
		return IsFinished
	case o.Verb == survey.Start && m.Phase != survey.Steering:
		return l.unready()
	case o.Verb == survey.Return && m.Phase == survey.Standby && !l.options.Passive:
		return ""
	case l.options.Passive || !l.commanding():
		return NotSteering
	case o.Verb == survey.Return && l.comingUp():
		return IsRecovering // where it is, and it will not go home
	case o.Verb == survey.Start, o.Verb == survey.Return, o.Verb == survey.Surface:
		return ""
	case o.Verb != survey.Hold && o.Verb != survey.Look:
		return NoSuchOrder
	case m.Phase != survey.Steering:
		return IsRecovering
	case !l.guided():
		return NotPlaced
	case o.Verb == survey.Look && l.chart().Check(l.site.Grid.Project(o.At)) != nil:
		return NotNavigable
	}
	return ""
}

func (l *Loop) reply(o Order, refusal string) {
	l.keep(&survey.Order{Verb: o.Verb, At: o.At, From: o.From, Refused: refusal})
	l.emit(Reply{Obeyed: refusal == "", ID: o.ID, Why: refusal})
	if l.lastSaid = ""; refusal != "" {
		l.say(Warning, "cannot %s: %s", o.Verb, refusal)
	}
}

func (l *Loop) refuseLook(why string) {
	if pending := l.look; pending != nil {
		l.look = nil
		l.reply(pending.Order, why)
		l.breakOff() // lest a plan for it be flown
	}
}

// breakOff gives up the route, unless it is one that the vehicle's safety needs.
func (l *Loop) breakOff() bool {
	if f := &l.flight; f.detour || f.fixing.ever {
		return false
	}
	l.flight.drop()
	return true
}

// halt stops the vehicle where it is, in GUIDED, so that every hazard is still watched.
func (l *Loop) halt() {
	l.heldAt = l.now
	l.say(Notice, "held by order")
	if l.breakOff() {
		l.standStill()
	}
}

// standStill makes the vehicle's own place its target.
func (l *Loop) standStill() {
	depth := min(l.vehicle.depth, l.spot().Depth)
	l.keep(&survey.Waypoint{At: l.vehicle.at, Depth: depth})
	l.emit(l.target(l.vehicle.xy, depth))
}

// lookAt returns the place that the next station should be, if one has been ordered.
func (l *Loop) lookAt() *geo.XY {
	at := l.memory.Look
	if l.look != nil {
		at = &l.look.At
	}
	if at == nil || l.flight.looking {
		return nil
	}
	return new(l.site.Grid.Project(*at))
}

// settleLook takes the planner's answer to lookAt. It reports whether the plan
// can still be used.
func (l *Loop) settleLook(answer planner.LookAnswer) bool {
	switch pending := l.look; {
	case answer == planner.NoLook:
	case answer == planner.Looking && pending != nil:
		l.look = nil
		l.reply(pending.Order, "")
		l.say(Notice, "going to look at %v", pending.At)
	case answer == planner.Looking:
		return l.memory.Look != nil
	case pending != nil:
		l.refuseLook(answer.String())
		return l.memory.Look == nil // an earlier place is to be planned for again
	case l.memory.Look != nil:
		l.keep(&survey.Order{Verb: survey.Look, At: *l.memory.Look, Refused: answer.String(), Dropped: true})
		l.say(Warning, "cannot look: %s", answer)
	}
	return true
}

// watchLook gives up on a look that has gone unanswered.
func (l *Loop) watchLook() {
	if l.look != nil && l.now-l.look.since > lookWithin {
		l.refuseLook(NoPlanInTime)
	}
}
