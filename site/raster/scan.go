package raster

import (
	"fmt"
	"image"
	"iter"
)

// windowValues is the most values, over all bands, that are read at once.
const windowValues = 8 << 20

// newWindow lays a window out in *storage, which it grows if need be.
func newWindow(r image.Rectangle, bands int, storage *[]float32) window {
	n := r.Dx() * r.Dy()
	*storage = resize(*storage, n*bands)
	w := window{Rectangle: r, stride: r.Dx(), bands: make([][]float32, bands)}
	for i := range w.bands {
		w.bands[i] = (*storage)[i*n:][:n]
	}
	return w
}

// scanner walks a block of cells in parts whose pixels fit in memory.
type scanner struct {
	file    *File
	bands   int
	limit   int                                         // values in a window
	under   func(cells image.Rectangle) image.Rectangle // the pixels that cells need
	visit   func(cells image.Rectangle, w window) error // not called for cells off the raster
	storage []float32
}

func (s *scanner) scan(cells image.Rectangle) error {
	pixels := s.pixels(cells)
	switch {
	case pixels.Empty():
		return nil
	case pixels.Dx()*pixels.Dy() <= s.limit/s.bands:
		w := newWindow(pixels, s.bands, &s.storage)
		if err := s.file.pixels.read(w); err != nil {
			return err
		}
		return s.visit(cells, w)
	case cells.Dx() == 1 && cells.Dy() == 1:
		return fmt.Errorf("one cell spans %d x %d pixels of %d bands, beyond the limit of %d values: use smaller cells",
			pixels.Dx(), pixels.Dy(), s.bands, s.limit)
	}
	top, bottom, left, right := cells, cells, cells, cells
	top.Max.Y = cells.Min.Y + cells.Dy()/2
	left.Max.X = cells.Min.X + cells.Dx()/2
	bottom.Min.Y, right.Min.X = top.Max.Y, left.Max.X
	first, second := top, bottom
	if top.Empty() || !left.Empty() && s.cost(left)+s.cost(right) < s.cost(top)+s.cost(bottom) {
		first, second = left, right
	}
	if err := s.scan(first); err != nil {
		return err
	}
	return s.scan(second)
}

func (s *scanner) pixels(cells image.Rectangle) image.Rectangle {
	return s.under(cells).Intersect(s.file.bounds())
}

// cost is the number of blocks decoded for cells, so that cuts follow the
// file's strips or tiles.
func (s *scanner) cost(cells image.Rectangle) int {
	p, grain := s.pixels(cells), s.file.pixels.grain()
	return (ceilDiv(p.Max.X, grain.X) - p.Min.X/grain.X) * (ceilDiv(p.Max.Y, grain.Y) - p.Min.Y/grain.Y)
}

// BandMeans returns the mean of each band's valid pixels, or NaN if it has none.
func (f *File) BandMeans() ([]float64, error) {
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

func sumValid(values []float32) (sum float64, count int) {
	for _, v := range values {
		if !isNaN(v) {
			sum += float64(v)
			count++
		}
	}
	return sum, count
}

func isNaN(v float32) bool { return v != v } //nolint:gocritic,staticcheck // spares a conversion in the hot loops
