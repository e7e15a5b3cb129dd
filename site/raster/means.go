package raster

import (
	"image"
	"iter"

	"reefnode/internal/vec"
)

// BandMeans returns the mean of each band's valid pixels, or NaN if it has none.
func (f *File) BandMeans() ([]float64, error) {
	if _, apart := f.pixels.(*stack); apart && len(f.Bands) > 1 {
		return f.meansInTurn()
	}
	sums, counts := make([]float64, len(f.Bands)), make([]float64, len(f.Bands))
	s := scanner{file: f, bands: len(f.Bands), limit: f.limit, under: f.bounds().Intersect}
	s.visit = func(_ image.Rectangle, w window) error {
		return share(len(w.bands), func(bands iter.Seq[int]) error {
			for band := range bands {
				sum, count := sumValid(w.bands[band])
				sums[band] += sum
				counts[band] += float64(count)
			}
			return nil
		})
	}
	if err := s.scan(f.bounds()); err != nil {
		return nil, f.fault(err)
	}
	for i := range sums {
		sums[i] /= counts[i]
	}
	return sums, nil
}

// meansInTurn suits bands in files of their own, which are then read in fewer, larger windows.
func (f *File) meansInTurn() (means []float64, err error) {
	for i := range f.Bands {
		band := f.Select([]int{i})
		band.Progress = func(share float64) { f.report((float64(i) + share) / float64(len(f.Bands))) }
		mean, err := band.BandMeans()
		if err != nil {
			return nil, err
		}
		means = append(means, mean[0])
	}
	return means, nil
}

func sumValid(values []float32) (sum float64, count int) {
	for _, v := range values {
		if !vec.IsNaN(v) {
			sum += float64(v)
			count++
		}
	}
	return sum, count
}
