package estimator

import (
	"math"

	"reefnode/estimator/gp"
)

// Cover returns each class's share at cells, summing to 1 in each, and the
// variance of the true share about it.
func (m *Map) Cover(cells []int) Moments { return m.cover(at(cells)) }

func (m *Map) cover(predict predictor) Moments {
	var each []Moments
	for _, s := range m.informed() {
		each = append(each, s.decode(gather(s.channels, predict)))
	}
	m.confine(each[len(each)-1], predict.cells)
	return m.fuse(each)
}

// fuse weighs estimates of cover by their precision, and makes the shares sum to 1.
// Two that are [Map.abreast] are no surer than the better of them.
func (m *Map) fuse(each []Moments) Moments {
	widest := each[len(each)-1]
	out := makeRoom(each[0], widest)
	for k, other := range each[1:] {
		alike := k == 0 && m.abreast()
		other = makeRoom(other, widest)
		for i, v := range out.Variance {
			gain := v / (v + other.Variance[i])
			out.Mean[i] += gain * (other.Mean[i] - out.Mean[i])
			if out.Variance[i] = gain * other.Variance[i]; alike {
				out.Variance[i] = min(v, other.Variance[i])
			}
		}
	}
	for first := 0; first < len(out.Mean); first += out.Width {
		shares := out.Mean[first : first+out.Width]
		var sum float32
		for _, share := range shares {
			sum += share + 1e-9
		}
		for j, share := range shares {
			shares[j] = (share + 1e-9) / sum
		}
	}
	return out
}

// HasSpectra reports whether the map can predict spectra.
func (m *Map) HasSpectra() bool { return m.onSpectra() && !m.site.Spectral.StandInDecoder }

func (m *Map) onSpectra() bool { return m.informed()[0].channels[0].ledger == m.spectra }

// Features returns what the map is built on at cells: the spectral features,
// or without spectra the labels' class shares.
func (m *Map) Features(cells []int) Moments {
	if m.onSpectra() {
		return gather(m.features, at(cells))
	}
	return gather(m.informed()[0].channels, at(cells))
}

// Spectra decodes features into spectra, with each band's variance. It needs
// [Map.HasSpectra].
func (m *Map) Spectra(features Moments) Moments { return carry(&m.codec.Decoder, features) }

// MeanSpectra is [Map.Spectra] without the variances, which are most of its cost.
func (m *Map) MeanSpectra(features []float32) []float32 { return m.codec.Decoder.Run(nil, features) }

// Comparable rescales a measured spectrum in place, if the model's predictions
// are not plain reflectance.
func (m *Map) Comparable(spectrum []float32) {
	if m.prepare != nil {
		m.prepare(spectrum)
	}
}

// Uncertainty returns the root mean variance of cover, over a thousand cells
// spread across the site. It is cheap enough to follow every sample.
func (m *Map) Uncertainty() float64 {
	cover := m.cover(predictor{m.probes, func(c *channel) *gp.Prediction {
		if p := c.posterior(); c.watch == nil {
			c.watch = p.Watch(m.probes)
		}
		return c.watch.Predict()
	}})
	sum := 0.0
	for _, v := range cover.Variance {
		sum += float64(v)
	}
	return math.Sqrt(sum / float64(len(cover.Variance)))
}

// Problem is the regression that one process solves, for checking it by other means.
type Problem struct {
	gp.Layout
	Kernel       gp.Kernel
	Observations []gp.Observation
}

// Problems returns those of the processes that cover is decoded from.
func (m *Map) Problems() []Problem {
	var all []Problem
	for _, c := range m.informed()[0].channels {
		all = append(all, Problem{c.layoutFor(len(c.ledger.Cells)), c.kernel(), c.observations(nil)})
	}
	return all
}

// Joint is what a planner knows of one Gaussian process behind the map.
type Joint struct {
	gp.Joint
	Noise float32 // variance of one more sample
}

// Joint says how sampling each candidate cell would bear on each target cell,
// for each process that cover is decoded from.
func (m *Map) Joint(candidates, targets []int) []Joint {
	var all []Joint
	for _, c := range m.guide() {
		all = append(all, Joint{c.posterior().Joint(candidates, targets), gp.NoiseVariance(c.kernel(), 1)})
	}
	return all
}

// Gains returns the information that a sample at each candidate gives about
// the targets, where [gp.Process.AddGains] can find it quickly, and else nil.
func (m *Map) Gains(candidates, targets []int) []float64 {
	gains := make([]float64, len(candidates))
	for _, c := range m.guide() {
		if !c.posterior().AddGains(gains, candidates, targets, gp.NoiseVariance(c.kernel(), 1)) {
			return nil
		}
	}
	return gains
}
