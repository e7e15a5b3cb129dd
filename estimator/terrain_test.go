package estimator

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"reefnode/site"
	"reefnode/site/geo"
)

// ragged is a site with holes in it, whose depth is a function of the cell.
func ragged(width, height int, depth func(x, y int) float32) *site.Site {
	rng := rand.New(rand.NewPCG(1, 1))
	s := &site.Site{Grid: geo.Grid{Cell: 10, Width: width, Height: height}}
	for cell := range width * height {
		s.Mapped, s.Depth = append(s.Mapped, cell == 0 || rng.IntN(8) > 0), append(s.Depth, depth(cell%width, cell/width))
	}
	return s
}

func surfaceOf(s *site.Site) *surface {
	f := newSurface(s, s.MappedCells())
	f.load(func(cell int) float32 { return s.Depth[cell] })
	return f
}

func TestWindowsMatchPlainSums(t *testing.T) {
	for _, size := range [][2]int{{1, 1}, {2, 30}, {31, 17}} {
		s := ragged(size[0], size[1], func(x, y int) float32 { return float32(math.Sin(float64(x*x + 3*y))) })
		f := surfaceOf(s)
		for _, side := range scales {
			relative, roughness := f.window(side)
			for _, cell := range f.mapped {
				var near []float64
				for _, other := range f.mapped {
					if dx, dy := other%size[0]-cell%size[0], other/size[0]-cell/size[0]; max(dx, -dx, dy, -dy) <= side/2 {
						near = append(near, float64(s.Depth[other]))
					}
				}
				mean, sd := stat.PopMeanStdDev(near, nil)
				if math.Abs(float64(s.Depth[cell]-relative[cell])-mean) > 1e-5 || math.Abs(float64(roughness[cell])-sd) > 1e-5 {
					t.Fatalf("%v, side %d, cell %d: %g and %g; the mean is %g, the deviation %g", size, side, cell, relative[cell], roughness[cell], mean, sd)
				}
			}
		}
	}
}

func TestSlopeOfAPlaneReachesItsEdges(t *testing.T) {
	s := ragged(9, 7, func(x, y int) float32 { return float32(3*x - 4*y) })
	s.Mapped = slices.Repeat([]bool{true}, 63)
	s.Mapped[31] = false
	f := surfaceOf(s)
	slope := f.slope()
	for _, cell := range f.mapped {
		if slope[cell] != 5 {
			t.Errorf("cell %d slopes by %g", cell, slope[cell])
		}
	}
}

func TestRanksIgnoreScaleAndShareTies(t *testing.T) {
	cells, layer := everyIndex(1000), make([]float32, 1000)
	for i := range 500 {
		layer[500+i] = float32(math.Exp(float64(i) / 10))
	}
	layer[0] = float32(math.NaN())
	r := ranks(layer, cells, cells)
	if r[0] != 0 || r[1] != r[499] || r[1] < -65 || r[1] > -62 || r[750] < 62 || r[750] > 65 || r[999] != 127 || !slices.IsSorted(r[1:]) {
		t.Error(r)
	}
	if ranks(layer, cells, cells[:400]) != nil {
		t.Error("a level layer has ranks")
	}
}
