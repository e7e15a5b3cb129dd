package planner

import (
	"math"
	"math/rand/v2"
	"slices"

	"reefnode/estimator"
	"reefnode/internal/vec"
)

const (
	targetCount    = 400 // cells that stand for the whole map
	candidateCount = 512 // the most stations weighed at a step
)

// infoGain is Candela et al.'s maximum information gain: of the stations within
// a step, it takes the one whose sample would most reduce the map's entropy.
type infoGain struct {
	stepper
	targets []int
}

func newInfoGain(p *Planner, _ int) (strategy, error) { return greedy(p), nil }

func greedy(p *Planner) infoGain {
	return infoGain{newStepper(p), estimator.Thin(p.site.MappedCells(), targetCount)}
}

// draw shuffles up to count of the items to the front, and returns them.
func draw[T any](items []T, count int, seed, stream uint64) []T {
	if len(items) <= count {
		return items
	}
	rng := rand.New(rand.NewPCG(seed, stream))
	for i := range count {
		j := i + rng.IntN(len(items)-i)
		items[i], items[j] = items[j], items[i]
	}
	return slices.Clone(items[:count])
}

func (g infoGain) next(s *search) (stop, error) {
	stops, err := g.nearby(s)
	if err != nil {
		return stop{}, err
	}
	stops = draw(stops, candidateCount, g.seed, uint64(1+len(s.Visited)))
	return highest(stops, g.gains(s, stationsOf(stops))), nil
}

// gains is [Gains], by the map's own quicker way if it has one.
func (g infoGain) gains(s *search, cells []int) []float64 {
	if m, ok := s.belief.(*estimator.Map); ok && len(s.Ahead) == 0 {
		if gains := m.Gains(cells, g.targets); gains != nil {
			return gains
		}
	}
	return Gains(s.foresee(cells, g.targets))
}

// Gains returns, for each candidate c, the information in nats that its sample
// gives about a sample at each target t, summed over targets and processes:
//
//	−½·log(1 − cov(c, t)² / ((var c + noise)·(var t + noise)))
func Gains(joints []estimator.Joint) []float64 {
	gains := make([]float64, len(joints[0].VarianceA))
	n := len(joints[0].VarianceB)
	squares, t := make([]float32, n), newTally(n)
	for _, j := range joints {
		weights := precisions(j.VarianceB, j.Noise)
		for c, variance := range j.VarianceA {
			row := j.Covariance[c*n:][:n]
			clear(squares)
			vec.MulAdd(squares, row, row)
			gains[c] += t.gain(squares, weights, 1/(variance+j.Noise))
		}
	}
	return gains
}

// precisions returns 1/(variance + noise) for each target.
func precisions(variances []float32, noise float32) []float32 {
	weights := make([]float32, len(variances))
	for t, variance := range variances {
		weights[t] = 1 / (variance + noise)
	}
	return weights
}

// tally is scratch space for adding up gains over targets.
type tally struct{ shares, halves []float32 }

func newTally(targets int) tally {
	size := (targets + 7) &^ 7
	return tally{make([]float32, size), make([]float32, size/2)}
}

// gain returns −½·Σ log(1 − scale·explained·weight).
func (t tally) gain(explained, weights []float32, scale float32) float64 {
	clear(t.shares)
	vec.MulAdd(t.shares[:len(weights)], explained, weights)
	vec.Affine(t.shares, t.shares, -scale, 1)
	// One logarithm of a product is far cheaper than many of its factors, and
	// float32 has the range for eight of them.
	factors, products := t.shares, t.halves
	for range 3 {
		half := len(factors) / 2
		products = products[:half]
		clear(products)
		vec.MulAdd(products, factors[:half], factors[half:])
		factors, products = products, factors
	}
	sum, left := 0.0, 1.0
	for _, factor := range factors {
		// Rounding can explain more than all of a variance.
		if !(factor > 1e-24) {
			factor = 1e-24
		}
		if left *= float64(factor); left < 1e-200 {
			sum, left = sum+math.Log(left), 1
		}
	}
	return -(sum + math.Log(left)) / 2
}
