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
)

// ascent is the state of the way up.
type ascent struct {
	notBefore  time.Duration // of the next command
	asked      int           // times for SURFACE
	leftGuided bool
}

// surface takes the vehicle up, and out of GUIDED, where losing its position
// would make it run away. SURFACE needs a position; without it the way up is
// blind, in ALT_HOLD with a shallower depth each second.
func (l *Loop) surface() {
	v, a := &l.vehicle, &l.ascent
	a.leftGuided = a.leftGuided || v.linked && v.mode != Guided
	if v.linked && v.mode == Guided && !l.memory.Blind && (v.lost(l.now) || a.asked >= 3) {
		l.keep(&survey.PhaseChange{Phase: survey.Surfacing, Reason: l.memory.Reason, At: v.at, Blind: true})
		a.notBefore = l.now
	}
	blind := l.memory.Blind
	// Nothing below may act on the depth until one has been reported.
	sounded := v.soundedAt > 0 && l.now-v.soundedAt <= fresh
	switch {
	case !v.linked:
	case !v.armed:
		l.enter(survey.Released, Disarmed)
	case v.mode == OtherMode, v.mode == Guided && a.leftGuided:
		l.enter(survey.Released, TakenOver)
	case v.mode == AltHold && sounded && (v.depth <= afloat || !blind && v.depth <= handover):
		l.enter(survey.Finished, l.memory.Reason)
	case v.mode == AltHold && sounded && !blind:
		l.enter(survey.Released, TakenOver)
	case l.now < a.notBefore:
	case v.mode == Guided && blind:
		l.command(SetMode{AltHold})
	case v.mode == Guided:
		a.asked++
		l.command(SetMode{Surface})
	case v.mode == AltHold && blind:
		l.command(Ascend{})
	}
}

// command sends an order that is repeated each second until it takes effect.
func (l *Loop) command(c Command) {
	l.ascent.notBefore = l.now + time.Second
	l.emit(c)
}
