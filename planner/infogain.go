package planner

import (
	"math"
	"math/rand/v2"
	"slices"

	"reefnode/estimator"
)

const (
	targetCount    = 400 // cells that stand for the whole map
	candidateCount = 160 // stations weighed at each step
)

// infoGain is Candela et al.'s maximum information gain: of the stations within
// a step, it takes the one whose sample would most reduce the map's entropy.
// The step is measured by water, and doubles while it holds no new station.
type infoGain struct {
	belief  Belief
	step    float64
	seed    uint64
	targets []int
}

func newInfoGain(p *Planner, _ int) (strategy, error) {
	s, o := p.site, p.options
	return &infoGain{p.belief, max(o.Step, 1.5*s.Grid.Cell), o.Seed, draw(s.MappedCells(), targetCount, o.Seed, 0)}, nil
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

func (g *infoGain) next(s *search) (stop, error) {
	visited := make(map[int]bool, len(s.Visited))
	for _, station := range s.Visited {
		visited[station] = true
	}
	for radius := g.step; ; radius *= 2 {
		more := s.around.grow(func(d float32) bool { return float64(d) <= radius })
		fresh := slices.DeleteFunc(s.stops(s.around.settled), func(c stop) bool { return visited[c.station] })
		exhausted := len(fresh) == 0 && !more
		fresh = slices.DeleteFunc(fresh, func(c stop) bool { return !s.affords(c.berth) })
		if len(fresh) > 0 {
			return g.best(draw(fresh, candidateCount, g.seed, uint64(1+len(s.Visited)))), nil
		}
		if exhausted {
			return stop{}, errExhausted
		}
		if !more || radius >= s.reach(s.Left) {
			return stop{}, errBudget
		}
	}
}

func (g *infoGain) best(candidates []stop) stop {
	cells := make([]int, len(candidates))
	for i, c := range candidates {
		cells[i] = c.station
	}
	gains := Gains(g.belief.Joint(cells, g.targets))
	return candidates[slices.Index(gains, slices.Max(gains))]
}

// Gains returns, for each candidate c, the information in nats that its sample
// gives about a sample at each target t, summed over targets and processes:
//
//	−½·log(1 − cov(c, t)² / ((var c + noise)·(var t + noise)))
func Gains(joints []estimator.Joint) []float64 {
	gains := make([]float64, len(joints[0].VarianceA))
	for _, j := range joints {
		for c, variance := range j.VarianceA {
			// One logarithm of a product is far cheaper than many of its factors.
			left := 1.0
			for t, cov := range j.Covariance[c*len(j.VarianceB) : (c+1)*len(j.VarianceB)] {
				left *= float64(max(1-cov*cov/((variance+j.Noise)*(j.VarianceB[t]+j.Noise)), 1e-3))
				if left < 1e-200 {
					gains[c], left = gains[c]-math.Log(left)/2, 1
				}
			}
			gains[c] -= math.Log(left) / 2
		}
	}
	return gains
}
