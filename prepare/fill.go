package prepare

import (
	"math"
	"slices"

	"reefnode/site"
)

// dropBlack gives no data to the cells that are exactly 0 in three or more bands
// of light and in all of them, and counts those. A stack seldom declares the fill
// around its scene, which would pass for the deepest water.
func dropBlack(bands []site.Band) (dropped int) {
	if light := slices.DeleteFunc(slices.Clone(bands), func(b site.Band) bool { return b.Wavelength == 0 }); len(light) > 0 {
		bands = light
	}
	if len(bands) < 3 {
		return 0
	}
	for cell, v := range bands[0].Values {
		if v != 0 || slices.ContainsFunc(bands, func(b site.Band) bool { return b.Values[cell] != 0 }) {
			continue
		}
		for _, b := range bands {
			b.Values[cell] = float32(math.NaN())
		}
		dropped++
	}
	return dropped
}

// fillValues are what echo sounders and programs write for no depth, with either sign.
var fillValues = []float32{99.9, 99.99, 255, 999, 999.9, 999.99, 9999, 32767, 32768, 65535}

// undeclaredFill returns such a value if over 1% of the depths have it and it lies
// far beyond the rest, or else 0. Read as a depth, it would make land the safest water.
func undeclaredFill(values []float32) float32 {
	size := func(v float32) float32 { return max(v, -v) }
	var extreme float32
	for _, v := range values {
		if size(v) > size(extreme) {
			extreme = v
		}
	}
	same := func(v float32) bool { return size(size(v)-size(extreme)) < 1e-5*size(extreme) } // a mean is rounded
	i := slices.IndexFunc(fillValues, same)
	if i < 0 {
		return 0
	}
	var fill, near, far int
	for _, v := range values {
		switch {
		case same(v):
			fill++
		case size(v) > size(extreme)/2:
			near++
		case known(v):
			far++
		}
	}
	if 100*fill <= fill+near+far || far <= 4*near {
		return 0
	}
	return float32(math.Copysign(float64(fillValues[i]), float64(extreme)))
}
