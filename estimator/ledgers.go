package estimator

import (
	"errors"
	"slices"
)

// Ledgers are the summaries of each kind of sample: spectra, labels, photos, and
// photos with no cover.
type Ledgers [4]Summaries

var errForeign = errors.New("the summaries are not of this site and model")

func (m *Map) ledgers() [len(Ledgers{})]*ledger {
	return [...]*ledger{m.spectra, m.labels, m.photos, m.visits}
}

// Ledgers returns every summary. The caller must not keep them past the next
// sample, unless it clones them.
func (m *Map) Ledgers() (all Ledgers) {
	for i, l := range m.ledgers() {
		if l != nil {
			all[i] = l.Summaries
		}
	}
	return all
}

// Clone returns a copy that later samples leave alone.
func (all Ledgers) Clone() Ledgers {
	for i, s := range all {
		all[i] = Summaries{slices.Clone(s.Cells), slices.Clone(s.Sums), s.Added}
	}
	return all
}

// Summaries returns the first of [Map.Ledgers], the spectra's.
func (m *Map) Summaries() Summaries { return m.Ledgers()[0] }

// MergeAll adds summaries that were made with the same site and model, or
// refuses them all. Added classes are matched by name.
func (m *Map) MergeAll(all Ledgers) (err error) {
	for i, l := range m.ledgers() {
		if s := all[i]; len(s.Cells) > 0 && (l == nil || l != m.labels && len(s.Sums) != len(s.Cells)*(l.width+2) ||
			slices.ContainsFunc(s.Cells, func(c int32) bool { return c < 0 || int(c) >= len(m.site.Mapped) })) {
			return errForeign
		}
	}
	if m.labels != nil {
		if all[1], err = m.labelSums(all[1]); err != nil {
			return err
		}
	}
	for i, l := range m.ledgers() {
		sums := all[i].Sums
		for _, cell := range all[i].Cells {
			row := l.open(int(cell))
			for j := range row {
				row[j] += sums[j]
			}
			sums = sums[len(row):]
		}
	}
	return nil
}
