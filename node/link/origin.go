package link

import (
	"reefnode/estimator"
	"reefnode/node/survey"
)

// mostOrigins bounds the new surveys that one process lets in.
const mostOrigins = 64

// origin is what is held of another survey, whichever of its processes sent it.
type origin struct {
	cells   map[key]held
	classes [63]string // that it has added; "" until one has come
	alarms  map[string]uint64
	newest  uint64 // the latest epoch that a cell came from
}

type held struct {
	*cell
	revision uint64
}

func (l *Link) originOf(id uint64) *origin {
	if l.origins[id] == nil {
		l.origins[id] = &origin{cells: map[key]held{}, alarms: map[string]uint64{}}
	}
	return l.origins[id]
}

func (l *Link) remember(heard []*survey.Heard, alarms []survey.Alarm) {
	for _, h := range heard {
		o := l.originOf(h.Origin)
		copy(o.classes[:], h.Classes)
		for _, s := range h.Summaries {
			if c := l.cellOf(s); c != nil {
				o.replace(c, h.Revision)
			}
		}
	}
	for _, a := range alarms {
		l.originOf(a.Origin).alarms[a.Event] = a.Number
	}
	l.remembered = len(l.origins)
}

func keyOf(s estimator.Summary) key { return key{group(s.Kind), s.Cell} }

// replace keeps a cell, unless a revision as new is held.
func (o *origin) replace(c *cell, revision uint64) bool {
	if old, ok := o.cells[keyOf(c.Summary)]; ok && old.revision >= revision {
		return false
	}
	o.cells[keyOf(c.Summary)], o.newest = held{c, revision}, max(o.newest, revision>>32)
	return true
}

// outdates reports that a later process than the hello's has been heard.
func (o *origin) outdates(h *hello) bool { return o != nil && o.newest > uint64(h.epoch) }

// named returns its added classes, as far as the first that has yet to come.
func (o *origin) named() (classes []string) {
	for _, class := range o.classes {
		if class == "" {
			break
		}
		classes = append(classes, class)
	}
	return classes
}

func (o *origin) holdings(l *layout, tag uint32) *holdings {
	h := &holdings{tag: tag}
	for _, c := range o.cells {
		l.hash(&h.hashes, c.cell)
	}
	return h
}
