package classify

import (
	"math"
	"math/rand/v2"
	"slices"

	"reefnode/internal/vec"
)

const (
	forestTrees = 128
	treeLimit   = 3750 // examples
	// bearings is how many directions position may be split along. Habitats run
	// along a shore or a ridge, and seldom along the grid.
	bearings = 8
)

// Forest is extremely randomised trees (Geurts et al.) on the shares. Its
// variance is that among the trees.
func Forest(s Space, seed uint64) Learner {
	return func(train []Label) Model {
		rng := rand.New(rand.NewPCG(seed, 0x74726565))
		s := s.fitted(train, bearings)
		examples, classes := s.examples(train, len(train), rng), len(train[0].Shares)
		g := grower{rng: rng, order: rng.Perm(s.Dims), all: make([]float32, classes), below: make([]float32, classes)}
		roots := make([]int32, forestTrees)
		for i := range roots {
			// Leaving some out of each tree keeps one odd label from owning its surroundings.
			// They are drawn without regard to class, which would inflate the rare ones' cover.
			rng.Shuffle(len(examples), func(a, b int) { examples[a], examples[b] = examples[b], examples[a] })
			roots[i] = g.grow(examples[max(len(examples)/4, len(examples)-treeLimit):])
		}
		return s.model(classes, func(x [][]float32, into Prediction) {
			for _, root := range roots {
				for i, features := range x {
					shares, squares := into.row(i)
					for class, share := range g.leaves[g.descend(root, features)] {
						shares[class] += share / forestTrees
						squares[class] += share * share / forestTrees
					}
				}
			}
			into.centre()
		})
	}
}

// fork is a node of a tree. A branch is another's index, or ^index of a leaf.
type fork struct {
	feature  int32
	at       float32
	branches [2]int32 // up to at, and beyond
}

type grower struct {
	forks  []fork
	leaves [][]float32

	rng        *rand.Rand
	order      []int
	all, below []float32
}

func (g *grower) descend(node int32, x []float32) (leaf int32) {
	for node >= 0 {
		f, side := &g.forks[node], 0
		if x[f.feature] > f.at {
			side = 1
		}
		node = f.branches[side]
	}
	return ^node
}

// grow returns the root of a tree of the examples, which it reorders.
func (g *grower) grow(examples []example) int32 {
	if !slices.ContainsFunc(examples, func(e example) bool { return !slices.Equal(e.shares, examples[0].shares) }) {
		return g.leaf(examples[0].shares)
	}
	f, found := g.choose(examples)
	if !found {
		mean := slices.Clone(g.all)
		normalise(mean)
		return g.leaf(mean)
	}
	below := 0
	for i, e := range examples {
		if e.x[f.feature] <= f.at {
			examples[i], examples[below] = examples[below], e
			below++
		}
	}
	f.branches = [2]int32{g.grow(examples[:below]), g.grow(examples[below:])}
	g.forks = append(g.forks, f)
	return int32(len(g.forks) - 1)
}

func (g *grower) leaf(shares []float32) int32 {
	g.leaves = append(g.leaves, shares)
	return ^int32(len(g.leaves) - 1)
}

// choose cuts half of the features, each at random, and keeps the cut that leaves
// the least squared error in the shares. It leaves their weighted sums in g.all.
func (g *grower) choose(examples []example) (best fork, found bool) {
	var weight, most float32
	clear(g.all)
	for _, e := range examples {
		vec.Axpy(e.weight, e.shares, g.all)
		weight += e.weight
	}
	g.rng.Shuffle(len(g.order), func(i, j int) { g.order[i], g.order[j] = g.order[j], g.order[i] })
	tries := (len(g.order) + 1) / 2
	for _, feature := range g.order {
		lo, hi := float32(math.Inf(1)), float32(math.Inf(-1))
		for _, e := range examples {
			lo, hi = min(lo, e.x[feature]), max(hi, e.x[feature])
		}
		at := lo + g.rng.Float32()*(hi-lo)
		if !(at < hi) {
			continue
		}
		var under, gain float32
		clear(g.below)
		for _, e := range examples {
			if e.x[feature] <= at {
				under += e.weight
				for class, share := range e.shares {
					g.below[class] += e.weight * share
				}
			}
		}
		for class, sum := range g.below {
			rest := g.all[class] - sum
			gain += sum*sum/under + rest*rest/(weight-under)
		}
		if !found || gain > most {
			best, most, found = fork{feature: int32(feature), at: at}, gain, true
		}
		if tries--; tries == 0 {
			break
		}
	}
	return best, found
}
