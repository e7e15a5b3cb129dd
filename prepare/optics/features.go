package optics

import (
	"math"

	"reefnode/internal/vec"
)

// DepthBands returns the places of the bands that show depth best: blue, green
// and red, or else a few from across the list.
func DepthBands(nm []float64) (bands []int) {
	for _, i := range []int{blue(nm), green(nm), Nearest(nm, 660, 601, LastVisible)} {
		if i >= 0 {
			bands = append(bands, i)
		}
	}
	if len(bands) >= 2 {
		return bands
	}
	bands = make([]int, min(len(nm), 6))
	for i := range bands {
		bands[i] = i * len(nm) / len(bands)
	}
	return bands
}

// DepthFeatures returns each of those bands twice, as it is and smoothed over a
// radius of cells, in a form that falls about evenly with depth:
//
//	asinh((R − darkest water) / faint)
//
// That is a logarithm until the seabed's light sinks into the noise. They are NaN
// on land, which may be nil.
func (m Image) DepthFeatures(land []bool, radius int) (features [][]float32) {
	for _, i := range DepthBands(m.wavelengths()) {
		layer := m.band(i)
		smooth := Smooth(layer, m.Width, radius, land)
		water := m.sample(func(cell int) bool { return !vec.IsNaN(smooth[cell]) })
		levels := spreadOf(water, of(layer))
		noise := spreadOf(water, func(cell int) float32 { return layer[cell] - smooth[cell] }).sd()
		darkest := levels.at(0.01)
		faint := max(4*noise+0.02*(levels.at(0.99)-darkest), 1e-12)
		sharp := make([]float32, len(layer))
		for cell, v := range smooth {
			if sharp[cell] = v; !vec.IsNaN(v) {
				sharp[cell] = float32(math.Asinh(float64((layer[cell] - darkest) / faint)))
				smooth[cell] = float32(math.Asinh(float64((v - darkest) / faint)))
			}
		}
		features = append(features, sharp, smooth)
	}
	return features
}
