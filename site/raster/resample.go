package raster

import (
	"cmp"
	"fmt"
	"image"
	"iter"
	"math"

	"reefnode/internal/vec"
	"reefnode/site/geo"
)

const (
	// maxGridValues bounds cells × bands of a result: 2 GB.
	maxGridValues = 1 << 29

	// runLength is how many overlaps are listed before they are applied; they
	// then stay in the processor's cache from band to band.
	runLength = 4096
)

// Mean returns each band on g, which must be in a UTM system. A cell takes the
// mean of the valid pixels under it, weighted by the area they share, so one
// that lies within a pixel takes that pixel's value. It is NaN if less than half
// of it has data.
func (f *File) Mean(g geo.Grid) ([][]float32, error) {
	f = f.placed()
	m, out, err := f.prepare(g, len(f.Bands))
	if err != nil {
		return nil, f.fault(err)
	}
	if origin, ok := m.shift(); ok {
		err = f.copyOnto(out, g, origin)
	} else {
		err = f.resample(g, m, len(out), 0, func(o *overlaps, w *window, cell int) {
			for band, values := range w.bands {
				o.mean(out[band][cell:], values)
			}
		})
	}
	if err != nil {
		return nil, f.fault(err)
	}
	return out, nil
}

// Range returns the least and greatest first-band value among all the pixels
// that overlap each cell of g, however little; sharing an edge does not count.
// Where g is in another system, pixels within a centimetre of the cell count too.
// Both are NaN if any of the pixels has no data or the cell is partly off the
// raster.
func (f *File) Range(g geo.Grid) (lo, hi []float32, err error) {
	f = f.placed()
	m, out, err := f.prepare(g, 2)
	if err == nil {
		err = f.resample(g, m, 1, m.doubt, func(o *overlaps, w *window, cell int) {
			o.extremes(out[0][cell:], out[1][cell:], w.bands[0])
		})
	}
	if err != nil {
		return nil, nil, f.fault(err)
	}
	return out[0], out[1], nil
}

// prepare maps g onto f and makes the result's layers, all NaN.
func (f *File) prepare(g geo.Grid, layers int) (*mesh, [][]float32, error) {
	if err := checkGrid(g, layers); err != nil {
		return nil, nil, err
	}
	m, err := f.newMesh(g)
	if err != nil {
		return nil, nil, err
	}
	out := make([][]float32, layers)
	return m, out, share(layers, func(jobs iter.Seq[int]) error {
		for i := range jobs {
			out[i] = make([]float32, g.Cells())
			fill(out[i], nan)
		}
		return nil
	})
}

func checkGrid(g geo.Grid, layers int) error {
	if g.Width < 1 || g.Height < 1 || !(g.Cell > 0) || math.IsNaN(0*(g.West+g.North+g.Cell)) {
		return fmt.Errorf("the grid %+v is empty or not finite", g)
	}
	if g.Width > maxSide || g.Height > maxSide || g.Cells() > maxGridValues/layers {
		return fmt.Errorf("%d bands on %d x %d cells is beyond the limit of %d values: use larger cells or a smaller area",
			layers, g.Width, g.Height, maxGridValues)
	}
	return nil
}

// copyOnto reads straight into a grid whose first cell is the pixel at origin.
func (f *File) copyOnto(out [][]float32, g geo.Grid, origin image.Point) error {
	whole := window{Rectangle: image.Rect(0, 0, g.Width, g.Height).Add(origin), stride: g.Width}
	area, block := whole.Intersect(f.bounds()), f.pixels.grain().Y
	if area.Empty() {
		return nil
	}
	rows := block * max(1, f.limit/len(out)/area.Dx()/block)
	for y := area.Min.Y / block * block; y < area.Max.Y; y += rows {
		w := window{Rectangle: area.Intersect(image.Rect(area.Min.X, y, area.Max.X, y+rows)), stride: g.Width}
		for _, band := range out {
			w.bands = append(w.bands, band[whole.offset(w.Min.X, w.Min.Y):])
		}
		f.report(float64(w.Min.Y-area.Min.Y) / float64(area.Dy()))
		if err := cmp.Or(f.ctx.Err(), f.pixels.read(w)); err != nil {
			return err
		}
	}
	return nil
}

// resample calls apply, on all cores, with the overlaps of runs of cells and the
// index of the first. Each cell is grown by margin cells on every side.
func (f *File) resample(g geo.Grid, m *mesh, bands int, margin float64, apply func(o *overlaps, w *window, cell int)) error {
	s := scanner{file: f, bands: bands, limit: f.limit}
	s.under = func(cells image.Rectangle) image.Rectangle { return m.under(cells, margin) }
	s.visit = func(cells image.Rectangle, w window) error {
		var columns []side
		var widths []float64
		for x := cells.Min.X; m.upright && x < cells.Max.X; x++ {
			columns = append(columns, newSpan(m.at(float64(x), 0).X, m.at(float64(x+1), 0).X, w.Min.X, w.Max.X).measured(&widths))
		}
		return share(cells.Dy(), func(jobs iter.Seq[int]) error {
			var o overlaps
			for job := range jobs {
				y := cells.Min.Y + job
				top, bottom := float64(y)-margin, float64(y+1)+margin
				var rows side
				if m.upright {
					rows = newSpan(m.at(0, top).Y, m.at(0, bottom).Y, w.Min.Y, w.Max.Y).measured(new([]float64))
				}
				for x := cells.Min.X; x < cells.Max.X; x++ {
					if m.upright {
						o.addBox(&w, &columns[x-cells.Min.X], &rows)
					} else {
						left, right := float64(x)-margin, float64(x+1)+margin
						o.addQuad(&w, [4]geo.XY{m.at(left, top), m.at(right, top), m.at(right, bottom), m.at(left, bottom)})
					}
					if len(o.pixels) >= runLength || x+1 == cells.Max.X {
						apply(&o, &w, y*g.Width+x+1-len(o.cells))
						o.cells, o.pixels = o.cells[:0], o.pixels[:0]
					}
				}
			}
			return nil
		})
	}
	return s.scan(image.Rect(0, 0, g.Width, g.Height))
}

func (o *overlaps) mean(dst, values []float32) {
	start := 0
	for i, cell := range o.cells {
		var sum, area float64
		for _, p := range o.pixels[start:cell.end] {
			if v := values[p.index]; !vec.IsNaN(v) {
				sum += p.area * float64(v)
				area += p.area
			}
		}
		if area >= (0.5-touching)*cell.area {
			dst[i] = float32(sum / area)
		}
		start = cell.end
	}
}

func (o *overlaps) extremes(lo, hi, values []float32) {
	start := 0
	for i, cell := range o.cells {
		if pixels := o.pixels[start:cell.end]; cell.inside && len(pixels) > 0 {
			least, greatest := values[pixels[0].index], values[pixels[0].index]
			for _, p := range pixels[1:] {
				least, greatest = min(least, values[p.index]), max(greatest, values[p.index]) // both keep a NaN
			}
			lo[i], hi[i] = least, greatest
		}
		start = cell.end
	}
}
