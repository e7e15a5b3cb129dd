package site

import (
	"errors"
	"fmt"
	"sort"
)

// ErrShort is wrapped by [Spectral.Resampler] for too narrow a range.
var ErrShort = errors.New("its wavelengths do not cover the library's")

// Resampler returns a function that interpolates a spectrum measured at the
// given ascending wavelengths onto the library's. It refuses wavelengths that
// stop short of the library's, or are too far apart to show a spectrum's shape.
func (s *Spectral) Resampler(from []float64) (func(spectrum []float32) []float32, error) {
	to, last := s.Wavelengths, len(from)-1
	const short, apart = 8, 25 // nm
	if last < 1 || from[0]-to[0] > short || to[len(to)-1]-from[last] > short {
		return nil, fmt.Errorf("%w, %g to %g nm", ErrShort, to[0], to[len(to)-1])
	}
	// Headers round wavelengths, so this near counts as the same band.
	const same = 0.06
	below, share := make([]int, len(to)), make([]float32, len(to))
	for i, nm := range to {
		j := max(0, sort.SearchFloat64s(from, nm+same)-1)
		below[i] = j
		if j < last && nm-from[j] > same {
			if from[j+1]-from[j] > apart && min(nm-from[j], from[j+1]-nm) > 1 {
				return nil, fmt.Errorf("it has no wavelengths between %g and %g nm, and may skip at most %d nm", from[j], from[j+1], apart)
			}
			share[i] = float32((nm - from[j]) / (from[j+1] - from[j]))
		}
	}
	return func(spectrum []float32) []float32 {
		out := make([]float32, len(to))
		for i, j := range below {
			out[i] = spectrum[j]
			if share[i] > 0 {
				out[i] += share[i] * (spectrum[j+1] - spectrum[j])
			}
		}
		return out
	}, nil
}
