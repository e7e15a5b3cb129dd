package estimator

import "slices"

// own returns the part of a row that is not others', or nil.
func (p *Pool) own(slot Slot) []float64 {
	if s := p.shared[slot]; s == nil {
		return p.m.ledgers()[slot.Ledger].find(slot.Cell)
	} else if s.own != nil && s.own[0] > 0 {
		return s.own
	}
	return nil
}

// owned lists the rows that have such a part.
func (p *Pool) owned() (slots []Slot) {
	for i, s := range p.m.Ledgers() {
		for _, cell := range s.Cells {
			if slot := (Slot{i, int(cell)}); p.own(slot) != nil {
				slots = append(slots, slot)
			}
		}
	}
	return slots
}

// Own is [Map.Ledgers] without others' summaries, and as short-lived.
func (p *Pool) Own() Ledgers {
	all := p.m.Ledgers()
	if len(p.shared) == 0 {
		return all
	}
	for i := range all {
		all[i].Cells, all[i].Sums = nil, nil
	}
	for _, slot := range p.owned() {
		row, s := make([]float64, p.m.ledgers()[slot.Ledger].width+2), &all[slot.Ledger]
		copy(row, p.own(slot))
		s.Cells, s.Sums = append(s.Cells, int32(slot.Cell)), append(s.Sums, row...)
	}
	return all
}

// Added lists the classes that the map has and its site did not.
func (p *Pool) Added() []string { return slices.Clip(p.m.site.Classes[p.m.own:]) }

// Summaries lists all that others should know of the map's own samples.
func (p *Pool) Summaries() []Summary {
	withdrawn := slices.DeleteFunc(inOrder(p.Vacated), func(slot Slot) bool { return p.own(slot) != nil })
	return p.summarise(append(p.owned(), withdrawn...))
}

// Changes lists those of them that may have changed since it was last called.
func (p *Pool) Changes() []Summary {
	changes := p.summarise(p.changed)
	p.changed, p.marked = nil, map[Slot]bool{}
	return changes
}

func (p *Pool) summarise(slots []Slot) (all []Summary) {
	for _, slot := range slots {
		for k := range kinds {
			if part := p.m.part(k); k.ledger() == slot.Ledger && part.ledger != nil {
				all = append(all, part.summary(k, slot.Cell, p.own(slot)))
			}
		}
	}
	return all
}
