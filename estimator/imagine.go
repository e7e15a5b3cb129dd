package estimator

// Imagine adds a sample that has not been taken, for planning before a dive.
// Only the variances mean anything afterwards, and the map must not be refitted.
func (m *Map) Imagine(cell int) {
	l := m.informed()[0].channels[0].ledger
	values := make([]float32, l.width)
	if l == m.labels || m.prepare == nil {
		// The last values are shares, and even ones leave the mean where it is.
		for j := range m.site.Classes {
			values[len(values)-1-j] = 1 / float32(len(m.site.Classes))
		}
	}
	l.add(cell, 1, values)
}
