package picture

import (
	"fmt"
	"image"
	"image/draw"

	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"

	"reefnode/site"
)

// MaskKeys is the legend of [Masks].
var MaskKeys = []Key{
	{"mapped and navigable", rgb(0x9CCFF0)},
	{"mapped, not navigable", rgb(0xE69F00)},
	{"navigable, not mapped", rgb(0x0072B2)},
	{"neither", rgb(0x555555)},
}

// Masks draws what is mapped and what is navigable, as finely as the chart.
func Masks(s *site.Site) *image.Paletted {
	g := s.Grid
	if s.Chart != nil {
		g = s.Chart.Grid
	}
	return Keyed(g, MaskKeys, func(cell int) uint8 {
		key := uint8(1)
		if _, mapped := s.MappedCell(g.Centre(cell)); !mapped {
			key = 3
		}
		if s.Chart == nil || !s.Chart.Navigable(cell) {
			key++
		}
		return key
	})
}

// Preview shows the prior beside the masks, with a legend.
func Preview(s *site.Site) *image.RGBA {
	const panel, gap, line = 600, 12, 20
	g := s.Grid
	size := image.Pt(max(1, panel*g.Width/max(g.Width, g.Height)), max(1, panel*g.Height/max(g.Width, g.Height)))
	img := image.NewRGBA(image.Rect(0, 0, 2*panel+3*gap, size.Y+3*line+gap))
	draw.Draw(img, img.Rect, image.White, image.Point{}, draw.Src)
	write := func(x, y int, text string) {
		(&font.Drawer{Dst: img, Src: image.Black, Face: basicfont.Face7x13, Dot: fixed.P(x, y)}).DrawString(text)
	}
	for i, layer := range []image.RGBA64Image{Prior(s), Masks(s)} {
		corner := image.Pt(gap+i*(panel+gap), line+gap/2)
		enlarge(img, image.Rectangle{corner, corner.Add(size)}, layer)
	}
	title := fmt.Sprintf("prior: %.0f x %.0f m in cells of %g m, north up", float64(g.Width)*g.Cell, float64(g.Height)*g.Cell, g.Cell)
	if s.Synthetic {
		title += " (synthetic)"
	}
	write(gap, line, title)
	write(panel+2*gap, line, "masks")
	for i, key := range MaskKeys {
		x, y := panel+2*gap+i%2*panel/2, size.Y+(2+i/2)*line+gap/2
		draw.Draw(img, image.Rect(x, y-11, x+12, y+1), image.NewUniform(key.Colour), image.Point{}, draw.Src)
		write(x+18, y, key.Name)
	}
	return img
}

// enlarge scales src into r by its nearest pixels, leaving white where it is clear.
func enlarge(dst *image.RGBA, r image.Rectangle, src image.RGBA64Image) {
	from := src.Bounds().Size()
	for y := range r.Dy() {
		at := dst.PixOffset(r.Min.X, r.Min.Y+y)
		line, row := dst.Pix[at:][:4*r.Dx()], y*from.Y/r.Dy()
		if y > 0 && row == (y-1)*from.Y/r.Dy() {
			copy(line, dst.Pix[at-dst.Stride:])
			continue
		}
		for x := range r.Dx() {
			if c := src.RGBA64At(x*from.X/r.Dx(), row); c.A > 0 {
				line[4*x], line[4*x+1], line[4*x+2] = uint8(c.R>>8), uint8(c.G>>8), uint8(c.B>>8)
			}
		}
	}
}
