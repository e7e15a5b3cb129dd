package estimator

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"reefnode/estimator/gp"
	"reefnode/internal/vec"
	"reefnode/site"
)

// ground is what a process is defined on.
type ground struct {
	gp.Inputs
	inducing []int
}

func groundOf(in gp.Inputs, mapped []int) ground {
	return ground{in, gp.Spread(in, Thin(mapped, 2000), inducingPoints)}
}

// patchWeight is how much a cell's surroundings count before any fit, beside its
// own look.
const patchWeight = 0.7

// withPatches adds to the cells' looks what their surroundings are like: the
// site's learned features, or else its terrain. Each takes a byte a cell.
func withPatches(in gp.Inputs, s *site.Site, mapped []int) gp.Inputs {
	sample := Thin(mapped, statCells)
	add := func(layers ...[]float32) {
		for _, layer := range layers {
			if r := ranks(layer, mapped, sample); r != nil {
				in.Coarse = append(in.Coarse, r)
			}
		}
	}
	for _, band := range s.Learned {
		add(band.Values)
	}
	if s.Learned == nil {
		terrain(in, s, mapped, add)
	}
	in.Step = float32(patchWeight / rankSD / math.Sqrt(float64(max(1, len(in.Coarse)))))
	return in
}

// fewBands is how many bands are each measured as they are. More are a colour,
// and only its first component is.
const fewBands = 3

// terrain measures the seabed's relief at every scale, and the texture of the
// prior's other layers at the middle one. With no depth, the first is the relief.
func terrain(in gp.Inputs, s *site.Site, mapped []int, add func(...[]float32)) {
	sample := Thin(mapped, statCells)
	var layers []func(cell int) float32
	raw := func(values []float32) {
		if mean, sd := stat.PopMeanStdDev(known(values, sample), nil); sd > 0 {
			layers = append(layers, func(cell int) float32 {
				if vec.IsNaN(values[cell]) {
					return 0
				}
				return float32((float64(values[cell]) - mean) / sd)
			})
		}
	}
	if s.Depth != nil {
		raw(s.Depth)
	}
	if bands := besidesDepth(s, sample); len(bands) <= fewBands {
		for _, band := range bands {
			raw(band.Values)
		}
	} else if in.Dims > 2 {
		layers = append(layers, func(cell int) float32 { return in.Values[cell*in.Dims+2] })
	}
	f := newSurface(s, mapped)
	for i, layer := range layers {
		f.load(layer)
		if add(f.values); i > 0 {
			add(f.window(scales[1]))
			continue
		}
		add(f.slope())
		for _, side := range scales {
			add(f.window(side))
		}
	}
}

// besidesDepth leaves out a band that is the depth raster, given twice.
func besidesDepth(s *site.Site, sample []int) []site.Band {
	return slices.DeleteFunc(slices.Clone(s.Prior), func(b site.Band) bool {
		if s.Depth == nil {
			return false
		}
		values, depths := known(b.Values, sample), known(s.Depth, sample)
		return len(values) == len(depths) && math.Abs(stat.Correlation(values, depths, nil)) > 1-1e-6
	})
}
