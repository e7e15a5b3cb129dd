package loop

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"reefnode/estimator"
	"reefnode/node/survey"
	"reefnode/site"
)

// LongestClass is the most bytes in the name of a class added in mid-dive,
// which must fit in one frame of the link.
const LongestClass = 48

// Learn is a record that comes from outside the vehicle: a label, its undo, a
// class, or something from the link. As an event it is to be recorded, in any
// phase; as a job it is to be put in the map.
type Learn struct{ Body survey.Body }

// Follow offers the map some channels of another member's refit. It may be answered by a Refitted.
type Follow struct{ Tuning estimator.Tuning }

// Share asks for the summaries that have changed since the last one. Records
// have been made so far.
type Share struct{ Records uint64 }

// Shared answers a [Share]. It is for the link, and means nothing to the loop.
type Shared struct {
	Records   uint64
	Classes   []string // that have been added to the site's
	Summaries []estimator.Summary
}

func (Learn) event()    {}
func (Learn) command()  {}
func (Learn) job()      {}
func (Follow) command() {}
func (Follow) job()     {}
func (Share) command()  {}
func (Share) job()      {}
func (Shared) event()   {}

// Admits says why a [Learn] would be dropped, if it would.
func (l *Loop) Admits(body survey.Body) error {
	switch b := body.(type) {
	case *survey.Undo:
		if l.memory.Labels == 0 {
			return errors.New("there is no label to undo")
		}
	case *survey.Class:
		return l.admitsClass(b.Name)
	case *survey.Label:
		var sum float32
		for name, share := range b.Shares {
			if err := l.admitsClass(name); err != nil {
				return err
			} else if sum += share; !(share >= 0 && share <= 1) {
				return fmt.Errorf("the share of %q is %g, and must be from 0 to 1", name, share)
			}
		}
		if _, mapped := l.site.MappedCell(l.site.Grid.Project(b.At)); !mapped {
			return estimator.Unmapped
		} else if sum < 0.99 || sum > 1.01 {
			return fmt.Errorf("the shares add up to %g, and not to 1", sum)
		}
	}
	return nil
}

func (l *Loop) admitsClass(name string) error {
	switch name = strings.TrimSpace(name); {
	case l.mission.Model == "paper":
		return errors.New("the paper's model takes only spectra")
	case hasClass(l.site.Classes, name) || hasClass(l.memory.Classes, name):
	case name == "" || !utf8.ValidString(name):
		return estimator.BadClassName
	case len(name) > LongestClass:
		return fmt.Errorf("the name of a new class may have %d bytes at most", LongestClass)
	case len(l.site.Classes)+len(l.memory.Classes) >= site.MaxClasses:
		return estimator.TooManyClasses
	}
	return nil
}

func hasClass(classes []string, name string) bool {
	return slices.ContainsFunc(classes, func(class string) bool { return strings.EqualFold(class, name) })
}

func (l *Loop) learn(body survey.Body) error {
	if err := l.Admits(body); err != nil {
		return err
	}
	if label, ok := body.(*survey.Label); ok {
		for _, name := range slices.Sorted(maps.Keys(label.Shares)) {
			if name = strings.TrimSpace(name); !hasClass(l.site.Classes, name) && !hasClass(l.memory.Classes, name) {
				if err := l.learn(&survey.Class{Name: name}); err != nil {
					return err
				}
			}
		}
	} else if class, ok := body.(*survey.Class); ok && hasClass(l.site.Classes, strings.TrimSpace(class.Name)) {
		return nil
	}
	l.keep(body)
	l.emit(Learn{body})
	if a, ok := body.(*survey.Alarm); ok {
		l.lastSaid = ""
		l.say(Warning, "%s: %s: %s", a.Name, a.Event, a.Action)
	}
	return nil
}

// name notes classes that the site lacks.
func (m *Memory) name(classes ...string) {
	for _, name := range classes {
		if name = strings.TrimSpace(name); !hasClass(m.Classes, name) {
			m.Classes = append(m.Classes, name)
		}
	}
}
