package raster

import (
	"errors"
	"fmt"
	"image"
	"math"

	"reefnode/internal/vec"
)

// stack reads a product's files as the bands of one raster. Each is opened when
// it is first needed.
type stack struct {
	*recipe
	whole  *File
	blocks image.Point
	open   map[string]*File
	coarse []float32
}

// KeepClouds has a product read without its cloud mask.
func (f *File) KeepClouds() {
	pixels := f.pixels
	if some, ok := pixels.(selection); ok {
		pixels = some.source
	}
	if s, ok := pixels.(*stack); ok {
		s.mask, f.Caveat = member{}, ""
	}
}

func (s *stack) grain() image.Point { return s.blocks }

func (s *stack) file(m member) (*File, error) {
	if f := s.open[m.name]; f != nil {
		return f, nil
	}
	f := &File{Path: m.name, ctx: s.whole.ctx, limit: windowValues}
	at, err := m.locate()
	if err != nil {
		return nil, f.fault(fmt.Errorf("truncated or damaged: %w", err))
	}
	if m.size == 0 {
		return nil, f.fault(errEmpty)
	}
	f.dataPath, f.within = at.path, at
	if f, err = f.opened(f.openFile()); err != nil {
		return nil, err
	}
	s.open[m.name], s.whole.owned = f, append(s.whole.owned, f)
	return f, nil
}

func (s *stack) read(w window) error {
	var hidden []float32
	if s.mask.name != "" {
		mask := newWindow(w.Rectangle, 1, &hidden)
		if _, err := s.readOnto(mask, mask.bands[0], s.mask); err != nil {
			return err
		}
		for i, v := range hidden {
			if hidden[i] = 0; vec.IsNaN(v) || s.hidden(v) {
				hidden[i] = nan
			}
		}
	}
	for i, values := range w.bands {
		if values == nil {
			continue
		}
		b := s.bands[i]
		f, err := s.readOnto(w, values, b.file)
		if err != nil {
			return err
		}
		for y := range w.Dy() {
			row := values[y*w.stride:][:w.Dx()]
			for x, v := range row {
				switch {
				case hidden != nil && vec.IsNaN(hidden[y*w.Dx()+x]) || f.counts && v == 0:
					row[x] = nan
				case f.counts: // a file that scales itself is left alone
					row[x] = float32(float64(v)*b.scale + b.offset)
				}
			}
		}
	}
	return nil
}

// readOnto gives each pixel of w the value of the member's pixel under its centre.
func (s *stack) readOnto(w window, values []float32, m member) (*File, error) {
	f, err := s.file(m)
	if err != nil {
		return nil, err
	}
	from, to := s.whole.Transform, f.Transform
	if from == to && w.In(f.bounds()) {
		return f, f.fault(f.pixels.read(window{w.Rectangle, w.stride, [][]float32{values}}))
	}
	if f.EPSG != s.whole.EPSG || f.checkPlaced() != nil || [4]float64{from[2], from[4], to[2], to[4]} != [4]float64{} {
		return nil, f.fault(errors.New("it is not on the grid of the product's other files"))
	}
	column := func(x int) int { return int(math.Floor((from[0] + (float64(x)+0.5)*from[1] - to[0]) / to[1])) }
	row := func(y int) int { return int(math.Floor((from[3] + (float64(y)+0.5)*from[5] - to[3]) / to[5])) }
	need := image.Rect(column(w.Min.X), row(w.Min.Y), column(w.Max.X-1), row(w.Max.Y-1))
	need.Max = need.Max.Add(image.Pt(1, 1))
	if need = need.Intersect(f.bounds()); need.Dx()*need.Dy() > 4*windowValues {
		return nil, f.fault(errors.New("its pixels are far finer than those of the product's other files"))
	}
	coarse := newWindow(need, 1, &s.coarse)
	if !need.Empty() {
		if err := f.pixels.read(coarse); err != nil {
			return nil, f.fault(err)
		}
	}
	columns := make([]int, w.Dx())
	for x := range columns {
		columns[x] = column(w.Min.X + x)
	}
	for y := range w.Dy() {
		out, line := values[y*w.stride:], row(w.Min.Y+y)
		for x, at := range columns {
			if out[x] = nan; image.Pt(at, line).In(need) {
				out[x] = coarse.bands[0][coarse.offset(at, line)]
			}
		}
	}
	return f, nil
}
