package estimator

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"reefnode/site/geo"
)

// Heard is a summary of another survey's.
type Heard struct {
	Origin, Revision uint64
	Summary
}

// Pool keeps a map that is made of its own samples and others' summaries, and
// can tell the two apart. Each row is summed afresh, in order of origin, so the
// map does not depend on the order in which they came.
type Pool struct {
	m       *Map
	shared  map[Slot]*shared
	classes map[uint64][]string // that each origin has added

	changed []Slot // since Changes, in order
	marked  map[Slot]bool
	// Vacated are the rows that have held samples which were later moved or
	// withdrawn. Others may still have those.
	Vacated map[Slot]bool
}

// Slot names a row of [Ledgers].
type Slot struct{ Ledger, Cell int }

// shared is a row that others have a part in.
type shared struct {
	own   []float64
	heard []Heard // by origin, then kind
}

// NewPool takes all that a map holds for its own.
func NewPool(m *Map) *Pool {
	return &Pool{m: m, shared: map[Slot]*shared{}, classes: map[uint64][]string{}, marked: map[Slot]bool{}, Vacated: map[Slot]bool{}}
}

// Add runs add, which must put one sample of a kind in the map at a place, or nothing.
func (p *Pool) Add(k Kind, at geo.XY, add func() error) error {
	cell, _ := p.m.site.Grid.Index(at)
	slot := Slot{k.ledger(), cell}
	if s := p.shared[slot]; s != nil {
		l := p.m.ledgers()[slot.Ledger]
		row := l.open(cell)
		clear(row[copy(row, s.own):])
		defer func() {
			s.own = slices.Clone(l.find(cell))
			p.lay(slot)
		}()
	}
	err := add()
	if err == nil {
		p.mark(slot)
	}
	return err
}

func (p *Pool) mark(slot Slot) {
	if !p.marked[slot] {
		p.marked[slot], p.changed = true, append(p.changed, slot)
	}
}

// Name notes the classes that an origin has added to the site's, in its order,
// and adds them to the map.
func (p *Pool) Name(origin uint64, added []string) error {
	if len(added) <= len(p.classes[origin]) {
		return nil
	}
	_, err := p.m.columns(added)
	if err == nil {
		p.classes[origin] = added
	}
	return err
}

// Named returns what Name has noted.
func (p *Pool) Named() map[uint64][]string { return p.classes }

// Replace puts a summary in place of any earlier revision of it.
func (p *Pool) Replace(h Heard) error {
	if !p.m.suits(h.Summary, len(p.classes[h.Origin])) {
		return errForeign
	}
	slot := Slot{h.Kind.ledger(), h.Cell}
	s := p.shared[slot]
	if s == nil {
		s = &shared{own: slices.Clone(p.m.ledgers()[slot.Ledger].find(h.Cell))}
		p.shared[slot] = s
	}
	switch i, held := slices.BinarySearchFunc(s.heard, h, byOrigin); {
	case !held:
		s.heard = slices.Insert(s.heard, i, h)
	// Two copies of one survey, taken at different times, may share a revision.
	case h.Revision > s.heard[i].Revision, h.Revision == s.heard[i].Revision && h.Weight > s.heard[i].Weight:
		s.heard[i] = h
	default:
		return nil
	}
	p.lay(slot)
	return nil
}

func byOrigin(a, b Heard) int {
	return cmp.Or(cmp.Compare(a.Origin, b.Origin), cmp.Compare(a.Kind, b.Kind))
}

// lay writes a shared row into the map.
func (p *Pool) lay(slot Slot) {
	s, l := p.shared[slot], p.m.ledgers()[slot.Ledger]
	row := make([]float64, l.width+2)
	copy(row, s.own)
	featured := row[0]
	for _, h := range s.heard {
		if h.Kind == OfLabels && h.Weight > 0 {
			added, _ := p.m.columns(p.classes[h.Origin][:len(h.Values)-p.m.own]) // Name has added them
			h.Values = spreadOut(append([]float64{0, 0}, h.Values...), append(everyIndex(p.m.own), added...), l.width)[2:]
		} else if h.Kind == OfFeatures {
			featured += h.Weight
		}
		p.m.part(h.Kind).add(row, h.Summary)
	}
	if row[0] == 0 {
		l.remove(slot.Cell)
		return
	}
	// Features follow cover over a link. Those that have come speak for the cell,
	// and with none they are NaN, which their channel passes over.
	if f := p.m.part(OfFeatures); f.ledger == l && featured != row[0] {
		for j := range f.count {
			if row[2+j] *= row[0] / featured; featured == 0 {
				row[2+j] = math.NaN()
			}
		}
		for _, c := range p.m.features {
			if old := l.find(slot.Cell); featured == 0 && old != nil && !math.IsNaN(old[2]) {
				c.adopt(c.fit)
			}
		}
	}
	copy(l.open(slot.Cell), row)
}

func inOrder[V any](slots map[Slot]V) []Slot {
	return slices.SortedFunc(maps.Keys(slots), func(a, b Slot) int { return cmp.Or(a.Ledger-b.Ledger, a.Cell-b.Cell) })
}

// Heard lists the latest revision of every summary that others have given.
func (p *Pool) Heard() (all []Heard) {
	for _, slot := range inOrder(p.shared) {
		all = append(all, p.shared[slot].heard...)
	}
	return all
}

// Reset makes the map again, in place, with these as its own samples. It keeps
// the tuning, and the summaries of every origin but those to be forgotten.
func (p *Pool) Reset(forget []uint64, own ...Ledgers) error {
	tuning, fresh := p.m.Tuning(), p.m.Fresh()
	for _, ledgers := range own {
		if err := fresh.MergeAll(ledgers); err != nil {
			return err
		}
	}
	for _, slot := range p.owned() {
		if p.mark(slot); fresh.ledgers()[slot.Ledger].find(slot.Cell) == nil {
			p.Vacated[slot] = true
		}
	}
	*p.m = *fresh
	for _, slot := range inOrder(p.shared) {
		s := p.shared[slot]
		s.own = slices.Clone(p.m.ledgers()[slot.Ledger].find(slot.Cell))
		s.heard = slices.DeleteFunc(s.heard, func(h Heard) bool { return slices.Contains(forget, h.Origin) })
		p.lay(slot)
	}
	p.m.Adopt(tuning)
	return nil
}
