package estimator

import (
	"math"
	"slices"

	"reefnode/internal/vec"
	"reefnode/site"
)

// scales are the sides of the windows that terrain is measured over, in cells.
var scales = []int{3, 9, 27}

// surface measures the shape of one layer at a time. Every result is in scratch
// space that the next overwrites, so a site of any size needs only three layers.
type surface struct {
	site                 *site.Site
	mapped               []int
	values, mean, result []float32
}

func newSurface(s *site.Site, mapped []int) *surface {
	n := s.Grid.Cells()
	return &surface{s, mapped, make([]float32, n), make([]float32, n), make([]float32, n)}
}

// load takes a layer's value in each mapped cell. The rest play no part.
func (f *surface) load(value func(cell int) float32) {
	for _, cell := range f.mapped {
		f.values[cell] = value(cell)
	}
}

// slope returns the size of the gradient, per cell. At an edge it is one-sided.
func (f *surface) slope() []float32 {
	width := f.site.Grid.Width
	along := func(cell, stride int, before, after bool) float64 {
		from, to := cell, cell
		if before && f.site.Mapped[cell-stride] {
			from -= stride
		}
		if after && f.site.Mapped[cell+stride] {
			to += stride
		}
		return float64(f.values[to]-f.values[from]) / float64(max(1, (to-from)/stride))
	}
	for _, cell := range f.mapped {
		x := cell % width
		f.result[cell] = float32(math.Hypot(along(cell, 1, x > 0, x < width-1), along(cell, width, cell >= width, cell+width < len(f.values))))
	}
	return f.result
}

// window returns each cell's excess over the mean of the square about it, and
// that square's standard deviation. Running sums make the cost the same for any side.
func (f *surface) window(side int) (relative, roughness []float32) {
	g, reach := f.site.Grid, side/2
	type sums struct{ count, sum, squares float64 }
	add := func(to *sums, sign float64, s sums) {
		to.count, to.sum, to.squares = to.count+sign*s.count, to.sum+sign*s.sum, to.squares+sign*s.squares
	}
	columns := make([]sums, g.Width)
	addRow := func(y int, sign float64) {
		for x := 0; x < g.Width && y >= 0 && y < g.Height; x++ {
			if v := float64(f.values[y*g.Width+x]); f.site.Mapped[y*g.Width+x] {
				add(&columns[x], sign, sums{1, v, v * v})
			}
		}
	}
	for y := -reach; y < g.Height; y++ {
		addRow(y+reach, 1)
		addRow(y-reach-1, -1)
		var s sums
		for x := -reach; x < g.Width && y >= 0; x++ {
			if x+reach < g.Width {
				add(&s, 1, columns[x+reach])
			}
			if x > reach {
				add(&s, -1, columns[x-reach-1])
			}
			if cell := y*g.Width + x; x >= 0 && f.site.Mapped[cell] {
				mean := s.sum / s.count
				// Rounding in the sums must not give level ground a texture.
				if variance := s.squares/s.count - mean*mean; variance > 1e-12*(1+mean*mean) {
					f.mean[cell], f.result[cell] = float32(float64(f.values[cell])-mean), float32(math.Sqrt(variance))
				} else {
					f.mean[cell], f.result[cell] = 0, 0
				}
			}
		}
	}
	return f.mean, f.result
}

// rankSD is the standard deviation of the ranks that [ranks] gives.
const rankSD = 73.6

// ranks returns each cell's rank in a layer, from −127 to 127, or nil if all
// are equal. Ranks put slopes, decibels and learned features on one scale, and
// no outlier can stretch it. A gap takes the middle.
func ranks(layer []float32, mapped, sample []int) []int8 {
	sorted := known(layer, sample)
	if slices.Sort(sorted); len(sorted) == 0 || sorted[0] == sorted[len(sorted)-1] {
		return nil
	}
	steps := make([]float32, 254)
	for i := range steps {
		steps[i] = float32(sorted[(i+1)*len(sorted)/255])
	}
	out := make([]int8, len(layer))
	for _, cell := range mapped {
		if v := layer[cell]; !vec.IsNaN(v) {
			below, tied := slices.BinarySearch(steps, v)
			upTo := below
			if tied {
				upTo, _ = slices.BinarySearch(steps, math.Nextafter32(v, math.MaxFloat32))
			}
			out[cell] = int8((below+upTo)/2 - 127)
		}
	}
	return out
}
