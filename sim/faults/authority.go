package faults

import (
	"time"

	"reefnode/drivers/autopilot"
	"reefnode/node/loop"
	"reefnode/node/survey"
)

// granting is how long a mode that the node asked for may take to show.
const granting = 6 * time.Second

// authority is whose the vehicle is, by the heartbeats and the node's own requests.
// It outlasts the process.
type authority struct {
	started bool
	// mode is the last that was shown, and asked the node's requests since.
	mode  autopilot.Mode
	asked map[autopilot.Mode]time.Duration
	// A heartbeat has shown a takeover, and no start order has come since.
	taken   bool
	takenAt time.Duration
	// saved says that the disk has had a chance to take all that the node knows of this.
	saved bool
	// unsure says that this process began from a file that had not, or with no pilot about.
	unsure bool
}

func (a *authority) ask(mode autopilot.Mode, now time.Duration) {
	a.asked[mode], a.saved = now, false
}

// shown takes in a heartbeat.
func (a *authority) shown(t *trial) {
	w, now := &t.witness, t.flight.Core.Now()
	if !a.started || a.taken {
		return
	}
	_, asked := a.asked[w.mode]
	// SURFACE ends by itself in ALT_HOLD.
	_, surfacing := a.asked[autopilot.Surface]
	surfaced := w.mode == autopilot.AltHold && (surfacing || a.mode == autopilot.Surface) && (w.depth <= 1.5 || now-w.placedAt > 2*time.Second)
	ours := w.mode == autopilot.Guided || w.mode == autopilot.AltHold || w.mode == autopilot.Hold || w.mode == autopilot.Surface
	if !w.armed || w.mode != a.mode && !asked && !surfaced && (a.mode != "" || !ours) {
		a.taken, a.takenAt, a.saved = true, t.world.Now, false
		return
	}
	if a.mode != w.mode {
		a.mode, a.saved = w.mode, false
	}
	for mode, at := range a.asked {
		// The ways up are asked for again and again, and may be granted or shown out of order.
		if mode == autopilot.Guided && w.mode == autopilot.Guided || now-at > granting {
			delete(a.asked, mode)
		}
	}
}

// note takes in a record. Steering may begin once by itself, and after that only by order.
func (a *authority) note(t *trial, r survey.Record) {
	c, ok := r.Body.(*survey.PhaseChange)
	if !ok {
		return
	}
	if a.saved = false; c.Phase == survey.Steering && (!a.started || t.witness.ordered) {
		*a = authority{started: true, mode: autopilot.Guided, asked: map[autopilot.Mode]time.Duration{}}
		a.shown(t)
		t.pilot.touchedAt = 0
	}
}

// save notes that the file has the node's phase. One that had lost track is of
// use again only once a heartbeat has been judged.
func (a *authority) save() { a.saved = !a.started || a.taken || a.mode != "" }

// restart forgives a new process what its predecessor had no chance to write.
func (a *authority) restart(t *trial, m loop.Memory) {
	if a.taken && a.saved && m.Commanding() {
		t.violate(Authority, "its file would have it go on, though a heartbeat at %.1f s had shown a takeover", a.takenAt.Seconds())
	}
	if a.unsure = !a.saved; a.unsure {
		a.started, a.taken, a.mode = a.started && m.Started, false, ""
	} else if !t.pilot.present && !a.taken {
		a.unsure, a.mode = true, "" // with no pilot, whatever mode it finds is nobody's takeover
	}
}

// checkAuthority is called on each thing sent that commands the vehicle.
func (t *trial) checkAuthority(what string) {
	t.Checked[Authority]++
	switch a := &t.authority; {
	case a.taken:
		t.violate(Authority, "it sent %s, though a heartbeat at %.1f s had shown a takeover", what, a.takenAt.Seconds())
	case !a.started || t.witness.beatAt == never:
		t.violate(Authority, "it sent %s before it had the vehicle", what)
	case t.pilot.touchedAt > 0 && t.world.Now-t.pilot.touchedAt > 5*time.Second:
		t.unseen = true
	}
}
