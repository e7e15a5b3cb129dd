package library

import (
	"fmt"
	"math"
	"slices"

	"reefnode/internal/vec"
	"reefnode/site/geo"
	"reefnode/site/raster"
	"reefnode/site/table"
)

const (
	maxReadValues = 32 << 20 // of both rasters: larger ones are read more coarsely
	maxCandidates = 30_000   // pixels that k-means++ chooses from
)

// readRasters pairs each pixel's spectrum with its cover.
func (s Source) readRasters() (*table.Library, error) {
	spectra, err := raster.Open(s.Path)
	if err != nil {
		return nil, err
	}
	defer spectra.Close()
	cover, err := raster.Open(s.Cover)
	if err != nil {
		return nil, err
	}
	defer cover.Close()

	l := new(table.Library)
	for _, band := range spectra.Bands {
		l.Wavelengths = append(l.Wavelengths, band.Wavelength)
	}
	if slices.Contains(l.Wavelengths, 0) {
		if l.Wavelengths = s.Wavelengths; len(l.Wavelengths) != len(spectra.Bands) {
			return nil, fmt.Errorf("%s: its %d bands have no wavelengths: give as many with --wavelengths", s.Path, len(spectra.Bands))
		}
	}
	for _, band := range cover.Bands {
		l.Classes = append(l.Classes, band.Name)
	}
	// Bands are found by name, unless no name is that of a class.
	if slices.Contains(l.Classes, "") || s.Classes != nil && !slices.ContainsFunc(l.Classes, func(name string) bool {
		return slices.ContainsFunc(s.Classes, func(class string) bool { return begins(name, class) })
	}) {
		l.Classes = s.Classes
	}
	if len(cover.Bands) < 2 {
		return nil, fmt.Errorf("%s: it has one band, and cover needs a band for each class", s.Cover)
	} else if len(l.Classes) != len(cover.Bands) {
		return nil, fmt.Errorf("%s: its %d bands are not named for the classes: give as many with --classes", s.Cover, len(cover.Bands))
	}

	bands, shares, err := align(spectra, cover)
	if err != nil {
		return nil, err
	}
	return l, s.collect(l, bands, shares)
}

// align reads both rasters at the same places: pixel for pixel if they share a
// grid, and otherwise as means over the coarser one's pixels.
func align(a, b *raster.File) (layersA, layersB [][]float32, err error) {
	coarsening := func(cells float64) float64 {
		return math.Ceil(math.Sqrt(cells * float64(len(a.Bands)+len(b.Bands)) / maxReadValues))
	}
	read := func(f *raster.File) ([][]float32, error) {
		return f.Pixels(int(coarsening(float64(a.Width) * float64(a.Height))))
	}
	placed := a.Georeferenced && b.Georeferenced
	if a.Width != b.Width || a.Height != b.Height || placed && (a.Transform != b.Transform || a.EPSG != b.EPSG) {
		g, err := overlap(a, b)
		if err != nil {
			return nil, nil, err
		}
		by := int(coarsening(float64(g.Width) * float64(g.Height)))
		g.Cell, g.Width, g.Height = g.Cell*float64(by), max(1, g.Width/by), max(1, g.Height/by)
		read = func(f *raster.File) ([][]float32, error) { return f.Mean(g) }
	}
	if layersA, err = read(a); err == nil {
		layersB, err = read(b)
	}
	return layersA, layersB, err
}

// overlap lays a grid over what both cover, on the lattice of the coarser.
func overlap(a, b *raster.File) (g geo.Grid, err error) {
	centre, err := a.Centre()
	if err != nil {
		return g, err
	}
	if g.EPSG = a.EPSG; !geo.IsUTM(g.EPSG) {
		g.EPSG = geo.UTMZone(centre)
	}
	west, south, east, north := math.Inf(-1), math.Inf(-1), math.Inf(1), math.Inf(1)
	for _, f := range []*raster.File{a, b} {
		lo, hi, pixel, err := f.Footprint(g.EPSG)
		if err != nil {
			return g, err
		}
		west, south, east, north = max(west, lo.X), max(south, lo.Y), min(east, hi.X), min(north, hi.Y)
		if pixel > g.Cell {
			g.West, g.North, g.Cell = lo.X, hi.Y, pixel
		}
	}
	g.West += g.Cell * math.Ceil((west-g.West)/g.Cell-1e-6)
	g.North -= g.Cell * math.Ceil((g.North-north)/g.Cell-1e-6)
	if g.Width, g.Height = int((east-g.West)/g.Cell+1e-6), int((g.North-south)/g.Cell+1e-6); g.Width < 1 || g.Height < 1 {
		return g, fmt.Errorf("%s: it does not overlap %s", b.Path, a.Path)
	}
	return g, nil
}

// collect adds the pixels that have a whole spectrum, and cover that sums to
// about 1 or 100. Most of those with any cover must.
func (s Source) collect(l *table.Library, bands, shares [][]float32) error {
	at := func(layers [][]float32, pixel int, values []float32) (_ []float32, sum float64) {
		for _, layer := range layers {
			values, sum = append(values, layer[pixel]), sum+float64(layer[pixel])
		}
		return values, sum
	}
	var good []int
	var spectrum, cover []float32
	var brightness, sum float64
	uneven := 0
	for pixel := range bands[0] {
		spectrum, brightness = at(bands, pixel, spectrum[:0])
		switch cover, sum = at(shares, pixel, cover[:0]); {
		case !(brightness > 0 && brightness < math.Inf(1) && sum > 0):
		case slices.Min(cover) < 0 || math.Abs(sum-1) > 0.1 && math.Abs(sum-100) > 10:
			uneven++
		default:
			good = append(good, pixel)
		}
	}
	switch {
	case uneven > len(good):
		return fmt.Errorf("%s: in most pixels its bands do not sum to 1 or 100, so they are not cover", s.Cover)
	case len(good) == 0:
		return fmt.Errorf("%s: no pixel has both cover and a whole spectrum in %s", s.Cover, s.Path)
	}
	kept := min(len(good), max(maxCandidates, s.Rows))
	for i := range kept {
		pixel := good[i*len(good)/kept]
		spectrum, _ = at(bands, pixel, nil)
		cover, sum = at(shares, pixel, nil)
		vec.Affine(cover, cover, float32(1/sum), 0)
		l.Spectra, l.Cover = append(l.Spectra, spectrum), append(l.Cover, cover)
	}
	// k-means++ would seek out just such a pixel.
	if table.Outlier(l.Spectra) >= 0 {
		return fmt.Errorf("%s: in one pixel %w", s.Path, table.ErrOutlier)
	}
	return nil
}
