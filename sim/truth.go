package sim

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"reefnode/internal/vec"
	"reefnode/internal/whole"
	"reefnode/site"
	"reefnode/site/geo"
	"reefnode/site/raster"
)

// truthValues bounds the memory of a replayed scene, by how finely it is read.
const truthValues = 256 << 20

// Truth is what is really on the seabed. Its layers are NaN where unknown.
type Truth struct {
	// What the sensor sees, as finely as the rasters have it.
	grid  geo.Grid
	parts int // along a cell of the site
	cover [][]float32
	// spectra may be nil, and then they are mixed from the library's classes.
	spectra  [][]float32
	resample func([]float32) []float32

	site *site.Site
}

// LoadTruth reads a cover raster, with a band per class or one of class ids, and
// optionally a raster of spectra.
func LoadTruth(s *site.Site, coverPath, spectraPath string) (*Truth, error) {
	cover, err := raster.Open(coverPath)
	if err != nil {
		return nil, err
	}
	defer cover.Close()
	order, err := classOrder(cover.Bands, s.Classes)
	ids := len(cover.Bands) == 1
	if err != nil && !ids {
		return nil, whole.Blame(coverPath, err)
	}
	t := &Truth{site: s, resample: func(x []float32) []float32 { return x }}
	finest, bands := cover, len(s.Classes)
	if spectraPath == "" && s.Spectral != nil && s.Spectral.Endmembers == nil {
		return nil, errors.New("the site has no library to mix spectra from: give --truth-spectra")
	}
	var spectra *raster.File
	if spectraPath != "" {
		if spectra, err = raster.Open(spectraPath); err != nil {
			return nil, err
		}
		defer spectra.Close()
		if err := t.matchBands(spectra.Bands); err != nil {
			return nil, whole.Blame(spectraPath, err)
		}
		finest, bands = spectra, bands+len(spectra.Bands)
	}
	_, _, pixel, err := finest.Footprint(s.Grid.EPSG)
	if err != nil {
		return nil, err
	}
	t.parts = int(max(1, min(math.Round(s.Grid.Cell/pixel), math.Sqrt(truthValues/float64(bands*s.Grid.Cells())))))
	t.grid = s.Grid.Subdivide(t.parts)

	layers, err := t.read(cover)
	if err == nil && ids {
		order = nil
		t.cover, err = t.fromIDs(cover, layers[0])
	}
	if err != nil {
		return nil, err
	}
	for _, band := range order {
		t.cover = append(t.cover, layers[band])
	}
	if spectra != nil {
		t.spectra, err = t.read(spectra)
	}
	return t, err
}

func (t *Truth) read(f *raster.File) ([][]float32, error) {
	layers, err := f.Mean(t.grid)
	if err != nil {
		return nil, err
	}
	for _, cell := range t.site.MappedCells() {
		if t.average(layers[:1], cell) != nil {
			return layers, nil
		}
	}
	return nil, fmt.Errorf("%s: it does not overlap the site's mapped cells", f.Path)
}

// classOrder finds each class's band: by name, or in order if none is named.
func classOrder(bands []raster.Band, classes []string) ([]int, error) {
	if len(bands) != len(classes) {
		return nil, fmt.Errorf("it has %d bands, not one for each of %s", len(bands), strings.Join(classes, ", "))
	}
	order := make([]int, len(classes))
	for c, class := range classes {
		order[c] = slices.IndexFunc(bands, func(b raster.Band) bool { return strings.EqualFold(b.Name, class) })
	}
	if slices.Max(order) < 0 {
		for c := range order {
			order[c] = c
		}
	}
	if c := slices.Index(order, -1); c >= 0 {
		return nil, fmt.Errorf("none of its bands is named %s", classes[c])
	}
	return order, nil
}

func (t *Truth) matchBands(bands []raster.Band) (err error) {
	var nm []float64
	for _, b := range bands {
		nm = append(nm, b.Wavelength)
	}
	switch want := len(t.site.Spectral.Wavelengths); {
	case slices.Contains(nm, 0) && len(nm) != want:
		return fmt.Errorf("it has %d bands with no wavelengths, and the library has %d", len(nm), want)
	case slices.Contains(nm, 0):
		return nil
	case !slices.IsSorted(nm):
		return errors.New("its wavelengths are not in ascending order")
	}
	t.resample, err = t.site.Spectral.Resampler(nm)
	return err
}

// pick returns every layer's value in a fine cell, or nil if any is unknown.
func pick(layers [][]float32, cell int) []float32 {
	values := make([]float32, len(layers))
	for i, layer := range layers {
		if values[i] = layer[cell]; math.IsNaN(float64(values[i])) {
			return nil
		}
	}
	return values
}

// average returns the layers' means over a cell of the site, or nil if less
// than half of it is known.
func (t *Truth) average(layers [][]float32, cell int) []float32 {
	corner := cell/t.site.Grid.Width*t.parts*t.grid.Width + cell%t.site.Grid.Width*t.parts
	sum, known := make([]float32, len(layers)), 0
	for i := range t.parts * t.parts {
		if values := pick(layers, corner+i/t.parts*t.grid.Width+i%t.parts); values != nil {
			vec.Axpy(1, values, sum)
			known++
		}
	}
	if 2*known < t.parts*t.parts {
		return nil
	}
	vec.Affine(sum, sum, 1/float32(known), 0)
	return sum
}

// shares scales cover to sum to 1, so that it may be in percent.
func shares(cover []float32) []float32 {
	var sum float32
	for _, v := range cover {
		sum += v
	}
	if !(sum > 0) {
		return nil
	}
	vec.Affine(cover, cover, 1/sum, 0)
	return cover
}

// spectrum returns the spectrum that read finds, on the library's wavelengths.
func (t *Truth) spectrum(read func(layers [][]float32, cell int) []float32, cell int) []float32 {
	if t.spectra != nil {
		if values := read(t.spectra, cell); values != nil {
			return t.resample(values)
		}
		return nil
	}
	cover := shares(read(t.cover, cell))
	if cover == nil {
		return nil
	}
	mixed := make([]float32, len(t.site.Spectral.Wavelengths))
	for c, share := range cover {
		vec.Axpy(share, t.site.Spectral.Endmembers[c], mixed)
	}
	return mixed
}

// SpectrumAt returns the spectrum under a point, or nil.
func (t *Truth) SpectrumAt(p geo.XY) []float32 {
	cell, ok := t.grid.Index(p)
	if !ok {
		return nil
	}
	return t.spectrum(pick, cell)
}

// CellSpectrum returns the mean spectrum of a cell of the site, or nil.
func (t *Truth) CellSpectrum(cell int) []float32 { return t.spectrum(t.average, cell) }

// CellCover returns the class shares of a cell of the site, or nil.
func (t *Truth) CellCover(cell int) []float32 { return shares(t.average(t.cover, cell)) }
