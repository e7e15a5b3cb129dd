package planner

import (
	"math"

	"reefnode/estimator"
)

// maxEntropy is Candela et al.'s maximum entropy sampling: of the stations
// within a step, it takes the one whose sample is least certain.
type maxEntropy struct{ stepper }

func newMaxEntropy(p *Planner, _ int) (strategy, error) { return maxEntropy{newStepper(p)}, nil }

func (m maxEntropy) next(s *search) (stop, error) {
	stops, err := m.nearby(s)
	if err != nil {
		return stop{}, err
	}
	return highest(stops, entropies(s.foresee(stationsOf(stops), nil))), nil
}

// entropies returns the entropy in nats of a sample at each candidate, above
// that of its noise: ½·log(1 + var/noise), summed over processes.
func entropies(joints []estimator.Joint) []float64 {
	sums := make([]float64, len(joints[0].VarianceA))
	for _, j := range joints {
		for c, variance := range j.VarianceA {
			sums[c] += math.Log1p(float64(variance/j.Noise)) / 2
		}
	}
	return sums
}
