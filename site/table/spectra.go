package table

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// ReadSpectra reads positions or times and a column per wavelength, ignoring any
// other columns. A reflectance that is missing or infinite becomes NaN, and a row
// of the wrong length has no values, so that the caller can reject just that
// sample. It also reads spectrometers' exports: a file or a folder of Ocean
// Optics' or ASD's, or any table with a column of wavelengths and one per spectrum.
func ReadSpectra(path string, o Options) (*Samples, error) {
	samples, err := readSpectra(path, o)
	if err != nil {
		return nil, err
	}
	if o.Multiply != 0 {
		for _, spectrum := range samples.Values {
			for i, v := range spectrum {
				spectrum[i] = float32(float64(v) * o.Multiply)
			}
		}
	}
	if err := o.checkScale(samples); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return samples, nil
}

func readSpectra(path string, o Options) (*Samples, error) {
	if isFolder(path) {
		return o.placeExports(path, nil)
	}
	text, err := readText(path)
	if err != nil {
		return nil, err
	}
	s, err := findSheet(path, text, o.header())
	if err == nil && !isOcean(text) {
		return s.spectra(o)
	}
	if _, other := findSheet(path, text, exportHeader); other == nil || isOcean(text) {
		return o.placeExports(path, text)
	}
	return nil, err
}

func (s *sheet) spectra(o Options) (*Samples, error) {
	bands, wavelengths, err := s.wavelengths()
	if err != nil {
		return nil, err
	}
	s.ragged = true
	return s.samples(&Samples{Wavelengths: wavelengths}, o, len(bands), func(r row) ([]float32, error) {
		return numbers(r, bands, s.reflectance)
	})
}

// reflectance is number, but for giving NaN for infinity, and 0.25 for 25%.
func (s *sheet) reflectance(r row, column int) (float64, error) {
	cell, percent := strings.CutSuffix(r.cells[column], "%")
	if percent {
		r.cells[column] = strings.TrimSpace(cell)
	}
	v, err := s.number(r, column)
	if err != nil {
		if v, _ := strconv.ParseFloat(cell, 32); math.IsInf(v, 0) {
			return math.NaN(), nil
		}
	} else if percent {
		v /= 100
	}
	return v, err
}

// checkScale refuses spectra that are typically a power of ten off the library's.
// The quality gate would take the darkest of them, and make a wrong map.
func (o Options) checkScale(s *Samples) error {
	if o.Library == nil || o.Library.StandInScale {
		return nil
	}
	nm := o.Library.Wavelengths
	first, _ := slices.BinarySearch(s.Wavelengths, nm[0])
	end, _ := slices.BinarySearch(s.Wavelengths, nm[len(nm)-1]+1)
	var peaks []float32
	for _, spectrum := range s.Values {
		if spectrum != nil && first < end {
			if peak := slices.Max(spectrum[first:end]); peak > 0 {
				peaks = append(peaks, peak)
			}
		}
	}
	if peaks == nil {
		return nil
	}
	slices.Sort(peaks)
	typical, lo, hi := peaks[len(peaks)/2], o.Library.Dimmest/4, o.Library.Peak*4
	if typical >= lo && typical <= hi {
		return nil
	}
	for _, slip := range []struct {
		by    float32
		cause string
	}{{0.01, "in percent, and the library in fractions"}, {100, "in fractions, and the library in percent"}, {1e-4, "scaled by 10,000"}} {
		if mended := typical * slip.by; mended >= 2*lo && mended <= hi/2 && o.Multiply == 0 {
			return fmt.Errorf("its spectra peak at about %.3g and the library's at up to %.3g, so they look to be %s: if so, give --multiply %g",
				typical, o.Library.Peak, slip.cause, slip.by)
		}
	}
	return nil
}
