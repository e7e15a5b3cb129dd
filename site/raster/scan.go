package raster

import (
	"fmt"
	"image"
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
	file        *File
	bands       int
	limit       int                                         // values in a window
	under       func(cells image.Rectangle) image.Rectangle // the pixels that cells need
	visit       func(cells image.Rectangle, w window) error // not called for cells off the raster
	storage     []float32
	done, total float64 // cells
}

func (s *scanner) scan(cells image.Rectangle) error {
	area := float64(cells.Dx()) * float64(cells.Dy())
	s.total = max(s.total, area)
	pixels := s.pixels(cells)
	if pixels.Empty() {
		s.done += area
		return s.file.ctx.Err()
	}
	switch steps, held := s.steps(cells, pixels); {
	case steps != nil:
		return s.sweep(steps, held, pixels)
	case float64(pixels.Dx())*float64(pixels.Dy()) <= float64(s.limit/s.bands):
		if err := s.begin(cells); err != nil {
			return err
		}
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

// begin reports progress before some cells are visited, unless the reading is to stop.
func (s *scanner) begin(cells image.Rectangle) error {
	if err := s.file.ctx.Err(); err != nil {
		return err
	}
	s.file.report(s.done / s.total)
	s.done += float64(cells.Dx()) * float64(cells.Dy())
	return nil
}

func (s *scanner) pixels(cells image.Rectangle) image.Rectangle {
	pixels := s.under(cells).Intersect(s.file.bounds())
	if l, ok := s.file.pixels.(lattice); ok {
		return l.occupied(pixels)
	}
	return pixels
}

func (f *File) report(share float64) {
	if f.Progress != nil {
		f.Progress(share)
	}
}

// cost is the number of blocks decoded for cells, so that cuts follow the
// file's strips or tiles.
func (s *scanner) cost(cells image.Rectangle) int {
	p, grain := s.pixels(cells), s.file.pixels.grain()
	return (ceilDiv(p.Max.X, grain.X) - p.Min.X/grain.X) * (ceilDiv(p.Max.Y, grain.Y) - p.Min.Y/grain.Y)
}
