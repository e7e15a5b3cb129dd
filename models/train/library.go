package train

import (
	"errors"
	"fmt"
	"iter"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// coverSlack allows for fractions that were rounded to whole percents.
const coverSlack = 0.03

// library is a checked table of spectra and their class fractions.
type library struct {
	spectra [][]float32
	cover   [][]float32 // scaled to sum to 1
	mean    []float64   // of the spectra
}

func newLibrary(spectra, cover [][]float32) (*library, error) {
	switch {
	case len(spectra) != len(cover):
		return nil, fmt.Errorf("the library has %d spectra but %d rows of cover", len(spectra), len(cover))
	case len(spectra) == 0 || len(spectra[0]) == 0 || len(cover[0]) == 0:
		return nil, errors.New("the library needs at least one row, wavelength and class")
	}
	l := &library{spectra: spectra, cover: make([][]float32, len(cover)), mean: make([]float64, len(spectra[0]))}
	for i, spectrum := range spectra {
		if len(spectrum) != len(l.mean) || len(cover[i]) != len(cover[0]) {
			return nil, fmt.Errorf("library row %d has %d wavelengths and %d classes, but row 1 has %d and %d",
				i+1, len(spectrum), len(cover[i]), len(l.mean), len(cover[0]))
		}
		for j, v := range spectrum {
			if !(math.Abs(float64(v)) <= math.MaxFloat32) {
				return nil, fmt.Errorf("library row %d: the spectrum holds %g", i+1, v)
			}
			l.mean[j] += float64(v)
		}
		var err error
		if l.cover[i], err = fractions(cover[i]); err != nil {
			return nil, fmt.Errorf("library row %d: %w", i+1, err)
		}
	}
	floats.Scale(1/float64(len(spectra)), l.mean)
	return l, nil
}

func fractions(cover []float32) ([]float32, error) {
	scaled := make([]float32, len(cover))
	var sum float32
	for i, v := range cover {
		if !(v >= -coverSlack) {
			return nil, fmt.Errorf("a class fraction is %g", v)
		}
		scaled[i] = max(v, 0)
		sum += scaled[i]
	}
	if math.Abs(float64(sum)-1) > coverSlack {
		return nil, fmt.Errorf("the class fractions sum to %g, not 1", sum)
	}
	for i := range scaled {
		scaled[i] /= sum
	}
	return scaled, nil
}

// centred returns the spectra from row lo up to hi, less the mean.
func (l *library) centred(lo, hi int) *mat.Dense {
	x := matrix(l.spectra[lo:hi])
	for i := range hi - lo {
		floats.Sub(x.RawRowView(i), l.mean)
	}
	return x
}

// blocks yields ranges of rows, so that a large library is never copied whole.
func (l *library) blocks() iter.Seq2[int, int] {
	const rows = 256
	return func(yield func(lo, hi int) bool) {
		for lo := 0; lo < len(l.spectra); lo += rows {
			if !yield(lo, min(lo+rows, len(l.spectra))) {
				return
			}
		}
	}
}

func (l *library) examples() []example {
	examples := make([]example, len(l.spectra))
	for i, spectrum := range l.spectra {
		examples[i] = example{spectrum, l.cover[i]}
	}
	return examples
}

// libraryOf takes examples whose features are spectra.
func libraryOf(examples []example) (*library, error) {
	spectra, cover := make([][]float32, len(examples)), make([][]float32, len(examples))
	for i, e := range examples {
		spectra[i], cover[i] = e.features, e.cover
	}
	return newLibrary(spectra, cover)
}

func matrix(rows [][]float32) *mat.Dense {
	m := mat.NewDense(len(rows), len(rows[0]), nil)
	for i, row := range rows {
		dst := m.RawRowView(i)
		for j, v := range row {
			dst[j] = float64(v)
		}
	}
	return m
}

func narrow(x []float64) []float32 {
	y := make([]float32, len(x))
	for i, v := range x {
		y[i] = float32(v)
	}
	return y
}
