package estimator

import (
	"errors"
	"slices"

	"reefnode/site/geo"
)

// AddPhoto adds the class shares that the site's image model found in a photo.
// They have a channel of their own, as unlike labels they share that model's
// errors. With no shares it notes only that the place has been photographed,
// which guides planning and leaves the map as it was.
func (m *Map) AddPhoto(at geo.XY, positionSD float64, shares []float32) error {
	if shares == nil {
		return m.addShares(m.visits, at, positionSD, slices.Repeat([]float32{1 / float32(m.own)}, m.own), m.own)
	}
	if m.site.Image == nil {
		return errors.New("the site has no image model")
	}
	return m.addShares(m.photos, at, positionSD, shares, m.own)
}

// Sampled counts the cells that have samples, once for each kind of sample.
func (m *Map) Sampled() (cells int) {
	for _, s := range m.sources {
		cells += len(s.channels[0].ledger.Cells)
	}
	return cells
}

// guide returns the channels that plans are made on. Sensors on one vehicle see
// the same places, so the first will do, unless another has seen far more.
func (m *Map) guide() []*channel {
	best := m.informed()[0].channels
	for _, l := range []*ledger{m.photos, m.labels, m.visits} {
		if l != nil && len(l.Cells) > 2*len(best[0].ledger.Cells) {
			best = l.channels
		}
	}
	return best
}

// abreast reports that there are both spectra and photos, which are then the
// first two informed sources. One vehicle takes both, so they miss the same
// seabed, and their errors are far from independent.
func (m *Map) abreast() bool {
	return m.spectra != nil && m.photos != nil && len(m.spectra.Cells) > 0 && len(m.photos.Cells) > 0
}
