package raster

import "image"

// lattice reads a swath as an ordinary north-up raster.
type lattice struct {
	*swath
	file *File // on its own pixels
}

func (s *swath) rectify(f *File) *File {
	own, v := f.view(), f.view()
	own.Progress = nil
	v.swath, v.pixels = nil, lattice{s, own}
	v.Width, v.Height, v.Transform, v.Georeferenced = s.grid.Width, s.grid.Height, s.grid.Transform(), true
	v.setSystem(s.grid.EPSG)
	return v
}

func (lattice) grain() image.Point { return image.Pt(64, 64) }

// occupied trims r to where the swath is, which spares reading the empty corners around a slanting one.
func (l lattice) occupied(r image.Rectangle) (part image.Rectangle) {
	for _, t := range l.tiles {
		part = part.Union(t.reached.Intersect(r))
	}
	return part
}

func (l lattice) read(w window) error {
	taken, block := l.nearest(w.Rectangle)
	for _, values := range w.bands {
		for y := range w.Dy() {
			fill(values[y*w.stride:][:w.Dx()], nan)
		}
	}
	s := scanner{file: l.file, bands: len(w.bands), limit: l.file.limit, under: block.Intersect}
	s.visit = func(_ image.Rectangle, from window) error {
		var pairs [][2]int32
		for at, i := range taken {
			if p := image.Pt(int(i)%l.width, int(i)/l.width); i >= 0 && p.In(from.Rectangle) {
				pairs = append(pairs, [2]int32{int32(at/w.Dx()*w.stride + at%w.Dx()), int32(from.offset(p.X, p.Y))})
			}
		}
		for band, values := range w.bands {
			for _, pair := range pairs {
				values[pair[0]] = from.bands[band][pair[1]]
			}
		}
		return nil
	}
	return s.scan(block)
}

// Swath reports whether each pixel has a position of its own, in place of a transform.
func (f *File) Swath() bool { return f.swath != nil }
