package estimator

import (
	"math"
	"slices"

	"reefnode/internal/vec"
)

// Z90 is the half-width of a 90% interval, in standard deviations.
const Z90 = 1.645

// TotalSD returns the standard deviation of each class's share of an area, given
// as mapped cells. Errors in different cells are correlated, so this is far more
// than the cells' own deviations would average down to.
//
// Decoding is linearised about each cell's estimate. With slopes g and the
// posterior covariance Σ, the variance of the mean is gᵀΣg/N², taken over a
// spread of cells. To that is added the unmixer's bias, which no number of
// samples removes.
func (m *Map) TotalSD(area []int) []float64 {
	cells := Thin(area, 1024)
	n, classes := float64(len(cells)), len(m.site.Classes)
	sources := m.informed()
	latents := make([]Moments, len(sources))
	for i, s := range sources {
		latents[i] = gather(s.channels, at(cells))
	}
	// moved is the cover with one output of one source moved by sign deviations.
	moved := func(which, output int, sign float32) []float32 {
		each := make([]Moments, len(sources))
		for i, x := range latents {
			if i == which {
				x.Mean = slices.Clone(x.Mean)
				for k := output; k < len(x.Mean); k += x.Width {
					x.Mean[k] += sign * vec.Root(x.Variance[k])
				}
			}
			each[i] = sources[i].decode(x)
		}
		return m.fuse(each).Mean
	}

	variances := make([]float64, classes)
	slopes := make([]float32, len(cells))
	for which, s := range sources {
		output, earlier := 0, slices.Clone(variances)
		for _, c := range s.channels {
			joint := c.posterior().Joint(cells, cells)
			for j := range c.layout.Outputs {
				up, down := moved(which, output, 1), moved(which, output, -1)
				for class := range classes {
					for i := range slopes {
						// The move, in the units of the process's covariance.
						step := vec.Root(latents[which].Variance[i*latents[which].Width+output] / c.gain(j))
						slopes[i] = (up[i*classes+class] - down[i*classes+class]) / (2*step + 1e-9)
					}
					var own, between float64
					for i, g := range slopes {
						row := joint.Covariance[i*len(cells) : (i+1)*len(cells)]
						own += float64(g * g * row[i])
						between += float64(g * (vec.Dot(row, slopes) - g*row[i]))
					}
					// The spread stands in for all N cells, whose own share is smaller.
					all := float64(len(area))
					variance := own/n/all + max(between, 0)/max(n*(n-1), 1)*(1-1/all)
					// Tied outputs move together, not one at a time as here.
					variances[class] += variance * float64(c.layout.Outputs) / c.prior.Freedom
				}
				output++
			}
		}
		// Errors that go together add as deviations, not as variances.
		for class := 0; class < classes && which == 1 && m.abreast(); class++ {
			variances[class] += 2 * math.Sqrt(earlier[class]*(variances[class]-earlier[class]))
		}
	}
	sd := make([]float64, classes)
	for class, variance := range variances {
		bias := 0.0
		if class < len(sources[0].bias) {
			bias = biasShare * sources[0].bias[class]
		}
		sd[class] = math.Sqrt(variance + bias*bias)
	}
	return sd
}

// biasShare is how much of the unmixer's error on the library is taken to be
// the same all over a site, whose corals and algae are only some of the library's.
const biasShare = 0.4
