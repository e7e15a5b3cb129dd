package raster

import "image"

// stepShare is about how much of a window's limit a step of a sweep is visited
// with: little enough to stay in the processor's cache.
const stepShare = 1. / 16

// step is some rows of cells, and the rows of pixels under them.
type step struct {
	cells       image.Rectangle
	top, bottom int
}

// steps divides cells for [scanner.sweep], and says how many rows of pixels that
// will hold. It returns none if the raster is not compressed here, if its rows do
// not follow the cells' downward, or if a row of its blocks is too large.
func (s *scanner) steps(cells, pixels image.Rectangle) (steps []step, held int) {
	b, ok := s.file.pixels.(*blocks)
	if !ok || b.compression == uncompressed {
		return nil, 0
	}
	rows := int(max(1, stepShare*float64(s.limit/s.bands)/float64(pixels.Dx())*float64(cells.Dy())/float64(pixels.Dy())))
	for y := cells.Min.Y; y < cells.Max.Y; y += rows {
		some := image.Rect(cells.Min.X, y, cells.Max.X, min(y+rows, cells.Max.Y))
		under := s.pixels(some)
		if under.Empty() {
			continue
		} else if n := len(steps); n > 0 && under.Min.Y < steps[n-1].top {
			return nil, 0
		}
		steps, held = append(steps, step{some, under.Min.Y, under.Max.Y}), max(held, min(under.Dy()+b.size.Y-1, pixels.Dy()))
	}
	if held > s.limit/s.bands/pixels.Dx() {
		return nil, 0
	}
	return steps, held
}

// sweep visits the steps from the top down. It reads to the foot of a row of
// blocks and keeps what the next step needs, so that no block is decoded twice.
func (s *scanner) sweep(steps []step, held int, pixels image.Rectangle) error {
	store := newWindow(image.Rect(0, 0, pixels.Dx(), held), s.bands, &s.storage)
	top, bottom, block := 0, 0, s.file.pixels.grain().Y // the store has the rows from top to bottom
	rows := func(from, to int) window {
		w := window{Rectangle: image.Rect(pixels.Min.X, from, pixels.Max.X, to), stride: store.stride}
		for _, band := range store.bands {
			w.bands = append(w.bands, band[(from-top)*w.stride:(to-top)*w.stride])
		}
		return w
	}
	for _, next := range steps {
		if err := s.begin(next.cells); err != nil {
			return err
		}
		if next.bottom > bottom {
			if next.top < bottom {
				for i, kept := range rows(next.top, bottom).bands {
					copy(store.bands[i], kept)
				}
			}
			from := max(next.top, bottom)
			top, bottom = next.top, min(ceilDiv(next.bottom, block)*block, pixels.Max.Y)
			if err := s.file.pixels.read(rows(from, bottom)); err != nil {
				return err
			}
		}
		if err := s.visit(next.cells, rows(next.top, next.bottom)); err != nil {
			return err
		}
	}
	return nil
}
