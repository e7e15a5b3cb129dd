package loop

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"reefnode/node/survey"
	"reefnode/site/geo"
)

// Button is one of a diver's.
type Button int

// Here says that the diver is where the guidance points: at the entry, which
// begins the swim, a turn, the station or the exit. Skip at a station that has
// been reached only goes on.
const (
	Here Button = iota
	Log
	Skip
	Undo
	Home
)

// Press is a diver's press of a button. [Loop.Answered] then says what came of it.
type Press struct {
	Button Button
	// Leg is that of the guidance on the screen. A press that was meant for an
	// earlier one, such as the second of a double tap, does nothing.
	Leg    int
	Shares map[string]float32 // for Log: the cover, by class
}

func (Press) event() {}

// Answered is what a press did, or why it did nothing.
type Answered struct {
	Obeyed bool
	Text   string
}

// Answered returns the outcome of the latest [Press].
func (l *Loop) Answered() Answered { return l.swimmer.answer }

// astride is how far, in metres, a receiver may put a diver from a station that
// they say they are at: a float on its line trails by about that.
const astride = 25.0

// undo is how things stood before a press.
type undo struct {
	what  string
	label bool // the press logged one
	moved bool // it changed the guidance
	// strayed is as in [whereabouts].
	strayed bool
	swim    survey.Swim
	phase   survey.PhaseChange
}

func (l *Loop) mayUndo(what string, label bool) {
	s, m := &l.swimmer, &l.memory
	s.undos = append(s.undos, undo{what, label, !label || m.Swim.There, s.strayed, m.Swim, survey.PhaseChange{Phase: m.Phase, Stage: m.Stage, Reason: m.Reason, At: l.lastKnown()}})
}

func (l *Loop) onPress(p Press) {
	var text string
	var err error
	switch {
	// A label's place does not depend on the leg, if there is a receiver to give it.
	case p.Leg != l.swimmer.leg && p.Button != Home && p.Button != Undo && (p.Button != Log || !l.live()):
		err = errors.New("the target has changed: look again")
	case p.Button == Log:
		text, err = l.log(p.Shares)
	case p.Button == Undo:
		text, err = l.undo()
	case !l.mission.Swims():
		err = errors.New("no swim without --time")
	case l.memory.Phase == survey.Released:
		err = errors.New("the dive is over")
	case p.Button == Here && l.memory.Phase == survey.Standby:
		text, err = "starting", l.askToBegin()
	case l.memory.Phase == survey.Standby:
		err = errors.New("the dive has not begun")
	case p.Button == Here:
		text, err = l.here()
	case l.memory.Phase == survey.Recovering:
		err = errors.New("already on the way to the exit")
	case p.Button == Home:
		l.settle("the turn for the exit", false)
		l.turnHome(Turned)
		text = "to the exit"
	case l.memory.Swim.Goal == geo.LatLon{}:
		err = errPlanning
	default:
		text = l.settle("the skip", false)
		l.leave()
		text = "on to the next station" + text
	}
	if l.swimmer.answer = (Answered{true, text}); err != nil {
		l.swimmer.answer = Answered{false, err.Error()}
	}
}

var errPlanning = errors.New("still planning: wait a moment")

// settle places any spectra that wait, notes a press for undoing, and returns a
// phrase about the spectra.
func (l *Loop) settle(what string, label bool) (spectra string) {
	held, before := len(l.swimmer.held), l.memory.Samples
	l.placeHeld()
	if l.mayUndo(what, label); l.swimmer.aimed.ever && l.options.Spectrometer {
		return fmt.Sprintf("; %d of %d spectra kept", l.memory.Samples-before, held)
	}
	return ""
}

func (l *Loop) askToBegin() error {
	switch {
	case !l.live() && l.entry() == geo.LatLon{}:
		return errors.New("no position yet: wait for one, or give --start")
	case !l.ready():
		return errPlanning
	}
	l.askGuide()
	return nil
}

func (l *Loop) here() (string, error) {
	s, f, swim := &l.swimmer, &l.flight, l.memory.Swim
	switch {
	case !swim.There && !f.planned:
		return "", errPlanning
	case swim.There:
	case l.live():
		if far := l.place().Distance(f.route[len(f.route)-1]); far > astride {
			return "", fmt.Errorf("the receiver puts you %.0f m away", far)
		}
		l.mayUndo("the arrival", false)
		l.reach()
	default:
		l.mayUndo("the arrival", false)
		turn := len(f.route) > 1
		l.declare(f.route[0])
		s.strayed = false
		if s.swum, s.setOut = l.laps(true), (moment{}); turn {
			l.redirect(swim)
			return "at the turn", nil
		}
		l.reach()
	}
	if !l.memory.Swim.There {
		return "at the exit", nil
	}
	if !l.live() {
		l.declare(l.site.Grid.Project(swim.Goal))
		s.declared.set(l.now)
		s.aimed, s.held = s.declared, nil
	}
	return "at the station", nil
}

func (l *Loop) log(shares map[string]float32) (string, error) {
	switch {
	case l.live(), l.vouchedFor():
	case l.memory.Phase == survey.Steering:
		return "", errors.New("no position: press I am at the station")
	default:
		return "", errors.New("no position")
	}
	label := &survey.Label{At: l.vehicle.at, Depth: l.vehicle.depth, PositionSD: l.mission.PositionSD, Shares: shares}
	if err := l.learn(label); err != nil {
		return "", err
	}
	what := describe(shares)
	text := "logged " + what + l.settle(what, true)
	if l.memory.Swim.There {
		l.leave()
	}
	return text, nil
}

func describe(shares map[string]float32) string {
	var parts []string
	for _, class := range slices.SortedFunc(maps.Keys(shares), func(a, b string) int { return cmp.Or(cmp.Compare(shares[b], shares[a]), cmp.Compare(a, b)) }) {
		parts = append(parts, fmt.Sprintf("%s %.0f%%", class, 100*shares[class]))
	}
	return strings.Join(parts, ", ")
}

// nextUndo is the last press that stands. Of those before a restart, or before
// the guidance last went on by itself, only the labels are left.
func (l *Loop) nextUndo() undo {
	if all := l.swimmer.undos; len(all) > 0 {
		return all[len(all)-1]
	} else if l.memory.Labels > 0 {
		return undo{what: fmt.Sprintf("label %d", l.memory.Labels), label: true}
	}
	return undo{}
}

func (l *Loop) undo() (string, error) {
	s, u := &l.swimmer, l.nextUndo()
	if u.what == "" {
		return "", errors.New("nothing to undo")
	}
	if u.label {
		if err := l.learn(&survey.Undo{}); err != nil {
			return "", err
		}
	}
	s.undos = s.undos[:max(0, len(s.undos)-1)]
	if u.swim.There && l.live() && l.place().Distance(l.site.Grid.Project(u.swim.Goal)) > astride && u.label {
		s.undos = nil // the diver has swum on
	} else if u.moved {
		s.held, s.aimed, s.after, s.strayed = nil, moment{}, 0, u.strayed
		s.declared = moment{l.now, u.swim.There && !l.live()}
		l.redirect(u.swim)
		if l.declare(l.site.Grid.Project(u.phase.At)); u.phase.Phase != l.memory.Phase {
			l.enter(u.phase.Phase, u.phase.Stage, u.phase.Reason)
		}
	}
	return "undid " + u.what, nil
}
