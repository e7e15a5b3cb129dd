package classify

import (
	"math"
	"math/rand/v2"

	"reefnode/internal/vec"
)

const (
	forestTrees = 128
	treeLimit   = 3750 // examples
	testLimit   = 2000 // examples that the smoothing is chosen on
	// bearings is how many directions position may be split along. Habitats run
	// along a shore or a ridge, and seldom along the grid.
	bearings = 8
)

// Forest is extremely randomised trees (Geurts et al.) on the shares, smoothed as
// far as the labels are noisy. It gives no variance.
func Forest(s Space, seed uint64) Learner {
	return func(train []Label) Model {
		rng := rand.New(rand.NewPCG(seed, 0x74726565))
		s := s.fitted(train, bearings)
		examples, classes := s.examples(train, len(train), rng), len(train[0].Shares)
		rng.Shuffle(len(examples), func(a, b int) { examples[a], examples[b] = examples[b], examples[a] })
		g := newGrower(s.Dims, classes, rng)
		roots, tests := make([]int32, forestTrees), examples[:min(len(examples), testLimit)]
		reached := make([][]int32, len(tests))
		order, drawn := rng.Perm(len(examples)), make([]example, min(len(examples)-len(examples)/4, treeLimit))
		for i := range roots {
			// Leaving some out of each tree keeps one odd label from owning its surroundings.
			// They are drawn without regard to class, which would inflate the rare ones' cover.
			var taught [testLimit]bool
			for j := range drawn {
				k := j + rng.IntN(len(order)-j)
				order[j], order[k] = order[k], order[j]
				if drawn[j] = examples[order[j]]; order[j] < testLimit {
					taught[order[j]] = true
				}
			}
			roots[i] = g.plant(drawn)
			for j, e := range tests {
				if !taught[j] {
					reached[j] = append(reached[j], descend(g.forks, roots[i], e.x))
				}
			}
		}
		forks, values := g.forks, g.smoothest(tests, reached)
		vec.Affine(values, values, 1.0/forestTrees, 0)
		return s.model(classes, func(x [][]float32, into Prediction) {
			for _, root := range roots {
				for i, features := range x {
					for class, share := range values[int(descend(forks, root, features))*classes:][:classes] {
						into.Shares[i*classes+class] += share
					}
				}
			}
			into.classify()
		})
	}
}

// smoothest returns each node's shares by hierarchical shrinkage: the step from a
// parent of weight n counts for n/(n + λ). λ is the one that best predicts the
// tests, from the leaves that they reached in trees that were not taught them.
func (g *grower) smoothest(tests []example, reached [][]int32) []float32 {
	values, miss := make([]float32, len(g.means)), make([]float32, g.classes)
	best, least := float32(0), float32(math.Inf(1))
	for _, lambda := range []float32{0, 2, 6, 16, 40, 100, 250} {
		g.shrink(values, lambda)
		var cost float32
		for i, leaves := range reached {
			clear(miss)
			for _, leaf := range leaves {
				for class, share := range tests[i].shares {
					miss[class] += (values[int(leaf)*g.classes+class] - share) / float32(len(leaves))
				}
			}
			cost += vec.Dot(miss, miss)
		}
		if cost >= least {
			break
		}
		best, least = lambda, cost
	}
	g.shrink(values, best)
	// Steps that count for under a quarter are not worth the time to take.
	for node, weight := range g.weights {
		if 3*weight < best {
			g.forks[node].beyond = 0
		}
	}
	return values
}

func (g *grower) shrink(values []float32, lambda float32) {
	copy(values, g.means)
	for node, parent := range g.parents {
		if parent < 0 {
			continue
		}
		kept := g.weights[parent] / (g.weights[parent] + lambda)
		for class := range g.classes {
			own, above := node*g.classes+class, int(parent)*g.classes+class
			values[own] = values[above] + kept*(g.means[own]-g.means[above])
		}
	}
}
