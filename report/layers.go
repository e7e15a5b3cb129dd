package report

import (
	"fmt"
	"math"
	"slices"

	"reefnode/estimator"
	"reefnode/site/raster"
)

// batch is how many cells are predicted at once, which bounds the scratch memory.
const batch = 1 << 16

// layers is the map on the site's grid, NaN where it is not mapped.
type layers struct {
	cover, coverSD, features []raster.Layer
	entropy                  []float32
	class                    []uint8 // from 1; 0 where not mapped
}

func blanks(n int) []float32 { return slices.Repeat([]float32{float32(math.NaN())}, n) }

func predict(m *estimator.Map) *layers {
	s := m.Site()
	n := s.Grid.Cells()
	l := &layers{entropy: blanks(n), class: make([]uint8, n)}
	for _, name := range s.Classes {
		l.cover = append(l.cover, raster.Layer{Name: name, Values: blanks(n)})
		l.coverSD = append(l.coverSD, raster.Layer{Name: name, Values: blanks(n)})
	}
	for cells := range slices.Chunk(m.Cells(), batch) {
		cover, features := m.Cover(cells), m.Features(cells)
		for len(l.features) < features.Width {
			l.features = append(l.features, raster.Layer{Name: fmt.Sprintf("feature %d", len(l.features)+1), Values: blanks(n)})
		}
		for i, cell := range cells {
			shares := cover.Mean[i*cover.Width : (i+1)*cover.Width]
			l.class[cell] = uint8(1 + slices.Index(shares, slices.Max(shares)))
			for c, share := range shares {
				l.cover[c].Values[cell] = share
				l.coverSD[c].Values[cell] = float32(math.Sqrt(float64(cover.Variance[i*cover.Width+c])))
			}
			for j := range features.Width {
				l.features[j].Values[cell] = features.Mean[i*features.Width+j]
			}
			l.entropy[cell] = float32(Entropy(features.Variance[i*features.Width : (i+1)*features.Width]))
		}
	}
	return l
}

// spectrum is the predicted spectrum at a place, with a 90% band.
type spectrum struct {
	place           string
	lat, lon        float64
	mean, low, high []float64
}

func (r *Result) spectra() ([]spectrum, error) {
	var all []spectrum
	for _, at := range r.SpectraAt {
		s := r.Map.Site()
		cell, mapped := s.MappedCell(s.Grid.Project(at))
		if !mapped || !r.Map.HasSpectra() {
			return nil, fmt.Errorf("--spectrum-at %v: no spectra are mapped there", at)
		}
		bands := r.Map.Spectra(r.Map.Features([]int{cell}))
		one := spectrum{place: at.String(), lat: at.Lat, lon: at.Lon}
		for b, v := range bands.Mean {
			mean, half := float64(v), estimator.Z90*math.Sqrt(float64(bands.Variance[b]))
			one.mean, one.low, one.high = append(one.mean, mean), append(one.low, mean-half), append(one.high, mean+half)
		}
		all = append(all, one)
	}
	return all, nil
}

// reclass puts the classifier's cover in place of the live map's, if there is one.
func (r *Result) reclass(l *layers) *layers {
	if r.classified == nil {
		return l
	}
	for cells := range slices.Chunk(r.Map.Cells(), batch/4) {
		p := r.classified(cells)
		for i, class := range p.Class {
			l.class[cells[i]] = uint8(1 + class)
			for c := range p.Classes {
				l.cover[c].Values[cells[i]] = p.Shares[i*p.Classes+c]
				l.coverSD[c].Values[cells[i]] = float32(math.Sqrt(float64(p.Variance[i*p.Classes+c])))
			}
		}
	}
	return l
}
