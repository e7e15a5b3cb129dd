// Package optics reads land, sun glint and deep water from a multispectral image.
//
// Its rules compare bands with one another and with the image's own water, so
// they serve reflectance at any scale or offset, with or without the air's share removed.
package optics

import (
	"math"

	"reefnode/internal/vec"
	"reefnode/site"
	"reefnode/site/geo"
)

// LastVisible is the longest wavelength, in nm, at which a seabed shows.
const LastVisible = 720

// sampled is about the most cells that a statistic is taken over.
const sampled = 10_000

// Image is some bands on a grid.
type Image struct {
	geo.Grid
	Bands []site.Band
}

// Nearest returns the place of the wavelength nearest to want, within a range, or -1.
func Nearest(nm []float64, want, least, most float64) int {
	best := -1
	for i, v := range nm {
		if v >= least && v <= most && (best < 0 || math.Abs(v-want) < math.Abs(nm[best]-want)) {
			best = i
		}
	}
	return best
}

// Infrared returns the place of the wavelength that best shows land and glint, or -1.
func Infrared(nm []float64) int { return Nearest(nm, 850, 770, 1700) }

func green(nm []float64) int { return Nearest(nm, 560, 520, 600) }
func blue(nm []float64) int  { return Nearest(nm, 485, 430, 519) }

func (m Image) wavelengths() []float64 {
	var nm []float64
	for _, b := range m.Bands {
		nm = append(nm, b.Wavelength)
	}
	return nm
}

// band returns a band's values, or nil for -1.
func (m Image) band(i int) []float32 {
	if i < 0 {
		return nil
	}
	return m.Bands[i].Values
}

func (m Image) infrared() []float32 { return m.band(Infrared(m.wavelengths())) }
func (m Image) green() []float32    { return m.band(green(m.wavelengths())) }
func (m Image) blue() []float32     { return m.band(blue(m.wavelengths())) }

// sample returns evenly spread cells among those that ok accepts.
func (m Image) sample(ok func(cell int) bool) []int {
	for stride := m.Cells() / sampled; ; stride /= 4 {
		step := max(1, stride)
		for step > 1 && m.Width%step == 0 { // which would visit only a few columns
			step--
		}
		cells := make([]int, 0, min(m.Cells(), 2*sampled))
		for cell := 0; cell < m.Cells(); cell += step {
			if ok(cell) {
				cells = append(cells, cell)
			}
		}
		if step == 1 || len(cells) >= sampled/4 {
			return cells
		}
	}
}

// spread is values, in any order.
type spread []float32

func spreadOf(cells []int, value func(cell int) float32) spread {
	s := make(spread, 0, len(cells))
	for _, cell := range cells {
		if v := value(cell); !vec.IsNaN(v) {
			s = append(s, v)
		}
	}
	return s
}

func of(layer []float32) func(int) float32 { return func(cell int) float32 { return layer[cell] } }

// at returns a quantile, or NaN if there are no values. Like a sort it partitions
// them, but only on the side that holds its answer.
func (s spread) at(share float64) float32 {
	if len(s) == 0 {
		return float32(math.NaN())
	}
	rank := int(share * float64(len(s)-1))
	for lo, hi := 0, len(s)-1; lo < hi; {
		a, b, c := s[lo], s[rank], s[hi]
		pivot, i, j := max(min(a, b), min(max(a, b), c)), lo, hi
		for i <= j {
			for s[i] < pivot {
				i++
			}
			for s[j] > pivot {
				j--
			}
			if i <= j {
				s[i], s[j], i, j = s[j], s[i], i+1, j-1
			}
		}
		if j < rank {
			lo = i
		}
		if i > rank {
			hi = j
		}
	}
	return s[rank]
}

// sd is the standard deviation of a normal distribution with these quartiles.
func (s spread) sd() float32 { return (s.at(0.75) - s.at(0.25)) / 1.349 }

// Smooth returns the mean of the water within radius cells of each, along both
// axes. It is NaN on land, which may be nil, and where the layer is.
func Smooth(layer []float32, width, radius int, land []bool) []float32 {
	wet := func(i int) bool { return !vec.IsNaN(layer[i]) && (land == nil || !land[i]) }
	out, height := make([]float32, len(layer)), len(layer)/width
	sums, counts := make([]float64, width), make([]int, width) // down each column
	slide := func(y, sign int) {
		for x := 0; x < width && y >= 0 && y < height; x++ {
			if wet(y*width + x) {
				sums[x] += float64(sign) * float64(layer[y*width+x])
				counts[x] += sign
			}
		}
	}
	for y := -radius; y < height; y++ {
		slide(y+radius, 1)
		slide(y-radius-1, -1)
		sum, count := 0.0, 0
		for x := -radius; x < width && y >= 0; x++ {
			if in := x + radius; in < width {
				sum, count = sum+sums[in], count+counts[in]
			}
			if gone := x - radius - 1; gone >= 0 {
				sum, count = sum-sums[gone], count-counts[gone]
			}
			if x >= 0 {
				if out[y*width+x] = float32(math.NaN()); wet(y*width + x) {
					out[y*width+x] = float32(sum / float64(count))
				}
			}
		}
	}
	return out
}
