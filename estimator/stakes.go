package estimator

// Likely returns each class's share at cells, for deciding where to look: the
// map's, or until its first refit the site's guess, which the map does not
// believe before samples have tested it.
func (m *Map) Likely(cells []int) []float32 {
	if m.tunedAt > 0 || m.site.Spectral == nil || m.site.Spectral.Guess == nil || len(m.site.Classes) > m.own {
		return m.Cover(cells).Mean
	}
	var shares []float32
	for _, cell := range cells {
		for _, layer := range m.site.Spectral.Guess {
			shares = append(shares, layer[cell])
		}
	}
	return shares
}

// Unlearnt returns, for each cell, how much of what its samples can tell is
// still to be had: 1 with none, and toward 0 with many.
func (m *Map) Unlearnt(cells []int) []float32 {
	l := m.guide()[0].ledger
	left := make([]float32, len(cells))
	for i, cell := range cells {
		left[i] = 1
		if row, sampled := l.rowOf[int32(cell)]; sampled {
			noise, floor := l.noise(int(row))
			left[i] = float32(max(1-floor/noise, 1e-3))
		}
	}
	return left
}
