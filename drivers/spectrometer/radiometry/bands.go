package radiometry

import (
	"math"
	"sort"

	"reefnode/site"
)

// widest is the most that is averaged into one band, in nm. A library's bands
// are taken as narrow, however far apart they are.
const widest = 10

// bands resamples one sensor's pixels to the library's wavelengths: it averages
// the pixels that fit in a band's width, then interpolates.
type bands struct {
	from, to    int       // the pixels in use
	reach       int       // of the average, to each side
	divisor     []float64 // of each pixel's signal
	interpolate func([]float32) []float32
}

// newBands uses the maker's sensitivity, over the range that it covers, if asked.
func newBands(s *Sensor, library *site.Spectral, absolute bool) (*bands, error) {
	b, nm := &bands{to: len(s.Wavelengths), divisor: make([]float64, len(s.Wavelengths))}, library.Wavelengths
	middle := min(sort.SearchFloat64s(s.Wavelengths, (nm[0]+nm[len(nm)-1])/2), b.to-1)
	for i := range b.divisor {
		if b.divisor[i] = 1; absolute {
			b.divisor[i] = s.Sensitivity[i]
		}
		if blind := b.divisor[i] <= 0 || i >= s.Masked[0] && i < s.Masked[1]; blind && i < middle {
			b.from = i + 1
		} else if blind {
			b.to = min(b.to, i)
		}
	}
	used := s.Wavelengths[b.from:b.to]
	var err error
	if b.interpolate, err = library.Resampler(used); err != nil {
		return nil, err
	}
	b.reach = int(min(spacing(nm), widest) / 2 / spacing(used))
	return b, nil
}

func spacing(nm []float64) float64 { return (nm[len(nm)-1] - nm[0]) / float64(max(len(nm)-1, 1)) }

func (b *bands) of(signal []float64) []float32 {
	smooth := make([]float32, b.to-b.from)
	for i := range smooth {
		reach, sum := min(b.reach, i, len(smooth)-1-i), 0.0
		for j := b.from + i - reach; j <= b.from+i+reach; j++ {
			sum += signal[j] / b.divisor[j]
		}
		smooth[i] = float32(sum / float64(2*reach+1))
	}
	return b.interpolate(smooth)
}

// noise returns each band's for a noise of 1 in every pixel's signal.
func (b *bands) noise() []float32 {
	each := make([]float64, len(b.divisor))
	for i := range each {
		each[i] = 1 / math.Sqrt(float64(2*b.reach+1))
	}
	return b.of(each)
}
