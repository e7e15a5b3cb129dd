// Package picture draws a site's layers as images, north up, in colours that
// colour-blind readers can tell apart.
package picture

import (
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io"
	"iter"
	"math"
	"slices"

	"reefnode/site"
	"reefnode/site/geo"
)

// longestSide is in pixels. A larger grid is drawn from every nth cell.
const longestSide = 1000

func stride(g geo.Grid) int { return (max(g.Width, g.Height) + longestSide - 1) / longestSide }

// Pixels returns the ground that each pixel of a grid's picture covers.
func Pixels(g geo.Grid) geo.Grid {
	n := stride(g)
	g.Width, g.Height, g.Cell = (g.Width+n-1)/n, (g.Height+n-1)/n, float64(n)*g.Cell
	return g
}

// pixels returns the bounds of a grid's picture, and each pixel's place in it
// with its cell.
func pixels(g geo.Grid) (image.Rectangle, iter.Seq2[int, int]) {
	n, width, height := stride(g), Pixels(g).Width, Pixels(g).Height
	return image.Rect(0, 0, width, height), func(yield func(int, int) bool) {
		for y := range height {
			for x := range width {
				if !yield(y*width+x, y*n*g.Width+x*n) {
					return
				}
			}
		}
	}
}

// WritePNG saves a picture, favouring speed over size.
func WritePNG(w io.Writer, img image.Image) error {
	return (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(w, img)
}

// Key is one entry of a legend.
type Key struct {
	Name   string
	Colour color.RGBA
}

// Keyed draws each cell in the colour of a key, counted from 1; 0 is clear.
func Keyed(g geo.Grid, keys []Key, key func(cell int) uint8) *image.Paletted {
	palette := color.Palette{color.RGBA{}}
	for _, k := range keys {
		palette = append(palette, k.Colour)
	}
	bounds, all := pixels(g)
	img := image.NewPaletted(bounds, palette)
	for pixel, cell := range all {
		img.Pix[pixel] = key(cell)
	}
	return img
}

func rgb(hex uint32) color.RGBA { return color.RGBA{byte(hex >> 16), byte(hex >> 8), byte(hex), 255} }

// Hex writes a colour for a web page.
func Hex(c color.RGBA) string { return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B) }

// Okabe and Ito's palette, in an order that suits coral, algae and sand.
var classColours = []uint32{0xD55E00, 0x009E73, 0xF0E442, 0x0072B2, 0xCC79A7, 0x56B4E9, 0xE69F00, 0x999999}

// Class returns the colour of class i. Past the palette it repeats, darker.
func Class(i int) color.RGBA {
	return mix(rgb(classColours[i%len(classColours)]), rgb(0), 1-math.Pow(0.7, float64(i/len(classColours))))
}

// RampStops are the colours of [Ramp], evenly spaced from dark to light.
var RampStops = []color.RGBA{rgb(0x440154), rgb(0x3B528B), rgb(0x21918C), rgb(0x5EC962), rgb(0xFDE725)}

// Ramp draws values from 0 to top, leaving NaN clear.
func Ramp(g geo.Grid, values []float32, top float32) *image.Paletted {
	shades := make([]Key, 100)
	for i := range shades {
		at := (float64(i) + 0.5) / float64(len(shades)) * float64(len(RampStops)-1)
		shades[i].Colour = mix(RampStops[int(at)], RampStops[int(at)+1], at-math.Floor(at))
	}
	return Keyed(g, shades, func(cell int) uint8 {
		if !(values[cell] >= 0) {
			return 0
		}
		return 1 + uint8(min(values[cell]/top*100, 99))
	})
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
	bounds, all := pixels(s.Grid)
	img := image.NewRGBA(bounds)
	for pixel, cell := range all {
		if s.Mapped[cell] || !math.IsNaN(float64(s.Prior[0].Values[cell])) {
			copy(img.Pix[4*pixel:], []uint8{stretches[0](cell), stretches[1](cell), stretches[2](cell), 255})
		}
	}
	return img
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
	for cell := 0; cell < len(values); cell += 1 + len(values)/8191 {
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
			return uint8(255 * math.Sqrt(min(v*math.Sqrt(v), 1)))
		}
		return 0
	}
}
