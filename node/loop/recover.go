package loop

import (
	"time"

	"reefnode/node/survey"
)

const (
	// afloat is the depth, in metres, that counts as the surface.
	afloat = 0.5
	// SURFACE hands over to ALT_HOLD by itself, but no deeper than this.
	handover = 1.5
	// holdFor is how long a lost position is waited for, and steady is how long
	// one must then be good.
	holdFor = 15 * time.Second
	steady  = 2 * time.Second
	// echoLasts is how long a request for a mode may take to show: a heartbeat's wait more than its answer's.
	echoLasts = patience + time.Second
	// retries is how often a remedy is tried before a stronger one.
	retries = 3
)

// recovery is the state of the stages that are not flown in GUIDED.
type recovery struct {
	since      time.Duration // the start of the stage
	commanded  moment
	asked      int // times for SURFACE
	leftGuided bool
	surfaceDue bool   // SURFACE was given up on, and may yet be granted
	surfaceAt  moment // when it was last asked for: that request may arrive after later ones
	holdAt     moment // likewise, for ALT_HOLD while waiting for a position
	resuming   moment // when GUIDED was last asked for again
	stopping   moment
}

// goHome ends the survey by way of the recovery point.
func (l *Loop) goHome(reason string) string {
	if l.memory.Phase != survey.Steering {
		return ""
	}
	l.setbacks = 0
	l.enter(survey.Recovering, survey.Returning, reason)
	return "returning"
}

// comingUp reports that the survey is already ending where the vehicle is.
func (l *Loop) comingUp() bool {
	stage := l.memory.Stage
	return stage != "" && stage != survey.Returning && stage != survey.Holding
}

// surface ends the survey where the vehicle is, unless that is already in hand.
func (l *Loop) surface(reason string) string {
	stage := survey.Surfacing
	switch m, v := &l.memory, &l.vehicle; {
	case l.comingUp():
		return ""
	case v.Kind == Boat:
		stage = survey.Stopping
	case m.Stage == survey.Holding || v.lost(l.now):
		stage = survey.Ascending
	}
	l.leaveGuided(stage, reason)
	return string(stage)
}

// hold stops a vehicle that would run away in GUIDED, having lost its position.
func (l *Loop) hold() string {
	switch {
	case !l.flying():
		return ""
	case l.holds >= retries:
		return l.surface(PositionLost)
	}
	l.holds++
	l.leaveGuided(survey.Holding, PositionLost)
	return "holding"
}

func (l *Loop) leaveGuided(stage survey.Stage, reason string) {
	was := l.recovery
	l.recovery = recovery{since: l.now, stopping: was.stopping, surfaceDue: was.asked > 0, surfaceAt: was.surfaceAt, holdAt: was.holdAt}
	if l.memory.Stage == survey.Holding {
		// A request for GUIDED may yet be granted. Without one, GUIDED is still the pilot's.
		l.recovery.resuming, l.recovery.leftGuided = was.resuming, was.leftGuided
	}
	obeyed := l.memory.Stage == survey.Holding && l.memory.Obeyed
	if l.enter(survey.Recovering, stage, reason); obeyed {
		l.restate(true)
	}
}

// restate records whether the vehicle has left GUIDED for the present stage, and
// is to stay out of it. A restart goes by that.
func (l *Loop) restate(obeyed bool) {
	m := &l.memory
	l.keep(&survey.PhaseChange{Phase: m.Phase, Stage: m.Stage, Reason: m.Reason, At: l.vehicle.at, Obeyed: obeyed})
}

// recover takes the vehicle up. SURFACE needs a position; without one the way up
// is ALT_HOLD, with a shallower depth each second.
func (l *Loop) recover() {
	v, r := &l.vehicle, &l.recovery
	if !v.linked {
		return
	}
	if l.memory.Stage == survey.Holding {
		if l.awaitPosition(); l.memory.Stage == survey.Holding || l.flying() {
			return
		}
	}
	if l.memory.Stage == survey.Surfacing && v.Mode == Guided && (v.lost(l.now) || r.asked > retries || v.Kind == Boat) {
		l.leaveGuided(survey.Ascending, l.memory.Reason)
	}
	surfacing := l.memory.Stage == survey.Surfacing
	// Nothing may act on the depth until one has been reported.
	sounded := v.sounded.within(l.now, fresh)
	up := v.Mode == Hold && (v.Kind == Boat || sounded && (v.depth <= afloat || surfacing)) ||
		v.Mode == Surface && sounded && v.depth <= afloat && l.now-r.since > stallLimit // it has not handed over
	switch {
	case l.memory.Reason == Stopped && (up || v.Mode == Surface):
		l.release(Stopped) // so that the survey can go on, by a new order
	case up:
		l.enter(survey.Finished, "", l.memory.Reason)
	case v.Mode == Guided && surfacing:
		if l.repeat(SetMode{Surface}) {
			r.asked++
			r.surfaceAt.set(l.now)
		}
	case v.Mode == Guided:
		l.repeat(SetMode{Hold})
	case v.Mode == Hold && !surfacing:
		l.repeat(Ascend{})
	}
}

// awaitPosition holds depth, and goes on with the survey if the position returns.
func (l *Loop) awaitPosition() {
	v, r, m := &l.vehicle, &l.recovery, &l.memory
	waited := l.now - r.since
	switch {
	case v.Mode == Guided && r.resuming.ever && m.Homing != "":
		l.enter(survey.Recovering, survey.Returning, m.Homing)
	case v.Mode == Guided && r.resuming.ever:
		l.enter(survey.Steering, "", "position regained")
	case waited > holdFor+patience, waited > holdFor && !v.sound.ever:
		l.surface(PositionLost)
	case v.Mode == Guided:
		if l.repeat(SetMode{Hold}) {
			r.holdAt.set(l.now)
		}
	case v.sound.before(l.now, steady) && v.fixed(l.now):
		if l.repeat(SetMode{Guided}) {
			if r.resuming.set(l.now); m.Obeyed {
				l.restate(false)
			}
		}
	}
}

// repeat sends a command no more than once a second, until it takes effect.
func (l *Loop) repeat(c Command) bool {
	if l.recovery.commanded.within(l.now, time.Second-1) {
		return false
	}
	l.recovery.commanded.set(l.now)
	l.emit(c)
	return true
}
