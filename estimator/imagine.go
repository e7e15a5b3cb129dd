package estimator

import (
	"slices"

	"reefnode/site/geo"
)

// Imagine adds a sample that has not been taken, for planning before a dive.
// Only the variances mean anything afterwards, and the map must not be refitted.
// It reports whether the place is mapped.
func (m *Map) Imagine(at geo.XY) bool {
	cell, mapped := m.site.MappedCell(at)
	if !mapped {
		return false
	}
	l := m.guide()[0].ledger
	// Even shares leave the mean of cover where it is.
	values := slices.Repeat([]float32{1 / float32(len(m.site.Classes))}, l.width)
	l.place(values, m.site.Grid, cell, at)
	l.add(cell, 1, values)
	return true
}
