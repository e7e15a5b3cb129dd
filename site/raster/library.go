package raster

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"math"
	"slices"
	"strconv"
	"strings"

	"reefnode/site/table"
)

const maxLibraryValues = 64 << 20

// Pixels returns every band's values at each step-th pixel of each step-th row.
// No data is NaN.
func (f *File) Pixels(step int) ([][]float32, error) {
	across := ceilDiv(f.Width, step)
	layers := make([][]float32, len(f.Bands))
	for b := range layers {
		layers[b] = make([]float32, across*ceilDiv(f.Height, step))
	}
	s := scanner{file: f, bands: len(f.Bands), limit: f.limit, under: f.bounds().Intersect}
	s.visit = func(part image.Rectangle, w window) error {
		for b, values := range w.bands {
			for y := ceilDiv(part.Min.Y, step); y*step < part.Max.Y; y++ {
				for x := ceilDiv(part.Min.X, step); x*step < part.Max.X; x++ {
					layers[b][y*across+x] = values[w.offset(x*step, y*step)]
				}
			}
		}
		return nil
	}
	return layers, f.fault(s.scan(f.bounds()))
}

// ErrNotLibrary is what [ReadLibrary] wraps for an ENVI image.
var ErrNotLibrary = errors.New("is an image, not an ENVI spectral library")

// IsENVI reports whether path is an ENVI header, or has one beside it.
func IsENVI(path string) bool {
	header, err := (&File{Path: path}).findENVIPair()
	return header != "" || err != nil
}

// ReadLibrary reads an ENVI spectral library, which is an image of one band
// with a spectrum on each line. It leaves out the wavelengths that the header
// marks as bad, or that any spectrum lacks.
func ReadLibrary(path string) (*table.Library, error) {
	f, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	h, err := f.libraryHeader()
	if err != nil {
		return nil, f.fault(err)
	}
	pixels, err := f.Pixels(1)
	if err != nil {
		return nil, err
	}
	library, err := h.library(slices.Collect(slices.Chunk(pixels[0], f.Width)))
	return library, f.fault(err)
}

func (f *File) libraryHeader() (enviHeader, error) {
	header, err := f.findENVIPair()
	if err != nil || f.Format != "ENVI" {
		return nil, cmp.Or(err, ErrNotLibrary)
	}
	text, err := readText(header)
	if err != nil {
		return nil, err
	}
	h, err := parseENVIHeader(string(text))
	switch {
	case err != nil:
		return nil, err
	case len(f.Bands) != 1 || !strings.Contains(strings.ToLower(h["file type"]), "library") && h["spectra names"] == "":
		return nil, ErrNotLibrary
	case f.Width*f.Height > maxLibraryValues:
		return nil, fmt.Errorf("is beyond the limit of %d values in a library", maxLibraryValues)
	}
	return h, nil
}

func (h enviHeader) library(lines [][]float32) (*table.Library, error) {
	library := &table.Library{Spectra: make([][]float32, len(lines))}
	for _, name := range h.list("spectra names") {
		library.Names = append(library.Names, strings.Join(strings.Fields(strings.ToValidUTF8(name, "?")), " "))
	}
	wavelengths, good := h.list("wavelength"), h.list("bbl")
	scale, err := strconv.ParseFloat(cmp.Or(h["reflectance scale factor"], "1"), 32)
	switch bands := len(lines[0]); {
	case len(library.Names) != len(lines):
		return nil, fmt.Errorf("its header has %d spectra names for %d spectra", len(library.Names), len(lines))
	case len(wavelengths) != bands:
		return nil, fmt.Errorf("its header has %d wavelengths for %d samples", len(wavelengths), bands)
	case good != nil && len(good) != bands:
		return nil, fmt.Errorf("its header's bbl has %d flags for %d samples", len(good), bands)
	case err != nil || !(scale >= 1e-9 && scale <= 1e9):
		return nil, errors.New("its header's reflectance scale factor is not a positive number")
	}
	for j, text := range wavelengths {
		var band Band
		band.setWavelength([]keyValue{{"wavelength", text}, {"wavelength_units", h["wavelength units"]}})
		if band.Wavelength == 0 {
			return nil, fmt.Errorf("its header's wavelength %.20q %.20q is not in nm or µm", text, h["wavelength units"])
		}
		// The USGS libraries mark a deleted value as -1.23e34.
		lacking := slices.ContainsFunc(lines, func(line []float32) bool { return !(math.Abs(float64(line[j])) < 1e30) })
		if lacking || good != nil && strings.Trim(good[j], "0.") == "" {
			continue
		}
		library.Wavelengths = append(library.Wavelengths, band.Wavelength)
		for i, line := range lines {
			library.Spectra[i] = append(library.Spectra[i], line[j]/float32(scale))
		}
	}
	if len(library.Wavelengths) < 2 {
		return nil, errors.New("fewer than two of its wavelengths have a value in every spectrum")
	}
	if i := table.Outlier(library.Spectra); i >= 0 {
		return nil, fmt.Errorf("spectrum %.40q: %w", library.Names[i], table.ErrOutlier)
	}
	return library, nil
}
