// Package picture draws a site's layers as images, north up, in colours that
// colour-blind readers can tell apart.
package picture

import (
	"image"
	"image/color"
	"math"
	"slices"

	"reefnode/site"
	"reefnode/site/geo"
)

// longestSide is in pixels. A larger grid is drawn from every nth cell.
const longestSide = 1200

// Draw paints a pixel for each cell.
func Draw(g geo.Grid, paint func(cell int) color.RGBA) *image.RGBA {
	n := (max(g.Width, g.Height) + longestSide - 1) / longestSide
	img := image.NewRGBA(image.Rect(0, 0, (g.Width+n-1)/n, (g.Height+n-1)/n))
	for y := range img.Rect.Dy() {
		for x := range img.Rect.Dx() {
			img.SetRGBA(x, y, paint(y*n*g.Width+x*n))
		}
	}
	return img
}

func rgb(hex uint32) color.RGBA { return color.RGBA{byte(hex >> 16), byte(hex >> 8), byte(hex), 255} }

// Okabe and Ito's palette, in an order that suits coral, algae and sand.
var classColours = []uint32{0xD55E00, 0x009E73, 0xF0E442, 0x0072B2, 0xCC79A7, 0x56B4E9, 0xE69F00, 0x999999}

// Class returns the colour of class i. Past the palette it repeats, darker.
func Class(i int) color.RGBA {
	return mix(rgb(classColours[i%len(classColours)]), rgb(0), 1-math.Pow(0.7, float64(i/len(classColours))))
}

// RampStops are the colours of [Ramp], evenly spaced from dark to light.
var RampStops = []color.RGBA{rgb(0x440154), rgb(0x3B528B), rgb(0x21918C), rgb(0x5EC962), rgb(0xFDE725)}

// Ramp returns the colour of a value from 0 to 1, and nothing for NaN.
func Ramp(v float64) color.RGBA {
	if math.IsNaN(v) {
		return color.RGBA{}
	}
	at := max(0, min(v, 0.9999)) * float64(len(RampStops)-1)
	return mix(RampStops[int(at)], RampStops[int(at)+1], at-math.Floor(at))
}

func mix(a, b color.RGBA, t float64) color.RGBA {
	part := func(x, y uint8) uint8 { return uint8(float64(x) + t*(float64(y)-float64(x)) + 0.5) }
	return color.RGBA{part(a.R, b.R), part(a.G, b.G), part(a.B, b.B), 255}
}

// Prior draws the prior as near to true colour as its bands allow, each
// stretched to suit the mapped cells.
func Prior(s *site.Site) *image.RGBA {
	var stretches [3]func(int) uint8
	for i, band := range colourBands(s.Prior) {
		stretches[i] = stretch(s, band.Values)
	}
	return Draw(s.Grid, func(cell int) color.RGBA {
		if math.IsNaN(float64(s.Prior[0].Values[cell])) && !s.Mapped[cell] {
			return color.RGBA{}
		}
		return color.RGBA{stretches[0](cell), stretches[1](cell), stretches[2](cell), 255}
	})
}

func colourBands(bands []site.Band) [3]site.Band {
	nearest := func(nm float64) site.Band {
		return slices.MinFunc(bands, func(a, b site.Band) int { return int(math.Abs(a.Wavelength-nm) - math.Abs(b.Wavelength-nm)) })
	}
	switch {
	case len(bands) < 3:
		return [3]site.Band{bands[0], bands[0], bands[len(bands)-1]}
	case bands[0].Wavelength > 0:
		return [3]site.Band{nearest(660), nearest(560), nearest(485)}
	case len(bands) == 3:
		return [3]site.Band(bands)
	}
	// Landsat 8 and Sentinel-2 both begin coastal, blue, green, red.
	return [3]site.Band{bands[3], bands[2], bands[1]}
}

func stretch(s *site.Site, values []float32) func(cell int) uint8 {
	known := []float32{}
	for cell := 0; cell < len(values); cell += 1 + len(values)/50000 {
		if s.Mapped[cell] && !math.IsNaN(float64(values[cell])) {
			known = append(known, values[cell])
		}
	}
	if len(known) == 0 {
		return func(int) uint8 { return 0 }
	}
	slices.Sort(known)
	lo, hi := known[len(known)/100], known[len(known)*99/100]
	return func(cell int) uint8 {
		if v := float64((values[cell] - lo) / (hi - lo)); v > 0 {
			return uint8(255 * math.Pow(min(v, 1), 0.75))
		}
		return 0
	}
}
