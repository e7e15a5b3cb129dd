package estimator

import (
	"slices"

	"reefnode/site/geo"
)

// Imagine adds a sample that has not been taken, for planning before a dive. It
// shows what the map expects, so the variances fall and the means stay. The map
// must not be refitted afterwards. It reports whether the place is mapped.
func (m *Map) Imagine(at geo.XY) bool {
	cell, mapped := m.site.MappedCell(at)
	if !mapped {
		return false
	}
	guide := m.guide()
	l := guide[0].ledger
	values := make([]float32, l.width)
	if row, sampled := l.rowOf[int32(cell)]; sampled {
		l.observation(int(row), 0, values)
	} else {
		for _, c := range guide {
			copy(values[c.first:], c.foresee(cell))
		}
	}
	l.place(values, m.site.Grid, cell, at)
	l.add(cell, 1, values)
	return true
}

// foresee returns the values of a sample that would not move the channel's mean.
func (c *channel) foresee(cell int) []float32 {
	x := gather([]*channel{c}, at([]int{cell}))
	if c.link == nil {
		return x.Mean
	}
	return fromArcsine(Moments{x.Width, x.Mean, slices.Repeat([]float32{0}, x.Width)}).Mean
}
