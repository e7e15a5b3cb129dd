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
		g := newGrower(examples, rng)
		roots, tests := make([]int32, forestTrees), examples[:min(len(examples), testLimit)]
		reached := make([][]int32, len(tests))
		order, drawn := rng.Perm(len(examples)), make([]int32, min(len(examples)-len(examples)/4, treeLimit))
		for i := range roots {
			// Leaving some out of each tree keeps one odd label from owning its surroundings.
			// They are drawn without regard to class, which would inflate the rare ones' cover.
			var taught [testLimit]bool
			for j := range drawn {
				k := j + rng.IntN(len(order)-j)
				order[j], order[k] = order[k], order[j]
				if drawn[j] = int32(order[j]); order[j] < testLimit {
					taught[order[j]] = true
				}
			}
			roots[i] = g.grow(drawn, -1)
			for j, e := range tests {
				if !taught[j] {
					reached[j] = append(reached[j], g.descend(roots[i], e.x))
				}
			}
		}
		forks, values := g.forks, g.smoothest(tests, reached)
		vec.Affine(values, values, 1.0/forestTrees, 0)
		return s.model(classes, func(x [][]float32, into Prediction) {
			for _, root := range roots {
				for i, features := range x {
					shares, _ := into.row(i)
					for class, share := range values[int(forks.descend(root, features))*classes:][:classes] {
						shares[class] += share
					}
				}
			}
			into.classify()
		})
	}
}

// fork is a node of a tree. Values up to at go on to the node after it.
type fork struct {
	feature int32
	at      float32
	beyond  int32 // 0 in a leaf
}

type forks []fork

func (all forks) descend(node int32, x []float32) (leaf int32) {
	for f := all[node]; f.beyond > 0; f = all[node] {
		if node++; x[f.feature] > f.at {
			node = f.beyond
		}
	}
	return node
}

type grower struct {
	forks
	// For each node: its parent or −1, and its examples' weight and mean shares.
	parents        []int32
	weights, means []float32

	examples []example
	classes  int
	keys     [][]int32   // of each feature, for each example
	weighted [][]float32 // each class's share times the weight, likewise

	rng            *rand.Rand
	order          []int
	below          []float32
	values, picked []int32
}

func newGrower(examples []example, rng *rand.Rand) *grower {
	dims, classes := len(examples[0].x), len(examples[0].shares)
	g := &grower{
		examples: examples, classes: classes, keys: make([][]int32, dims), weighted: make([][]float32, classes),
		rng: rng, order: rng.Perm(dims), below: make([]float32, classes), values: make([]int32, treeLimit), picked: make([]int32, treeLimit),
	}
	for _, e := range examples {
		for d, v := range e.x {
			g.keys[d] = append(g.keys[d], key(v))
		}
		for class, share := range e.shares {
			g.weighted[class] = append(g.weighted[class], e.weight*share)
		}
	}
	return g
}

// key maps numbers to integers in the same order, and unkey maps them back.
func key(v float32) int32 {
	bits := int32(math.Float32bits(v + 0)) // −0 + 0 is 0
	return bits ^ bits>>31&math.MaxInt32
}

func unkey(k int32) float32 { return math.Float32frombits(uint32(k ^ k>>31&math.MaxInt32)) }

// sum sets sums to some examples' weighted shares, and returns their weight.
func (g *grower) sum(sums []float32, examples []int32) (weight float32) {
	for class, weighted := range g.weighted {
		var sum float32
		for _, e := range examples {
			sum += weighted[e]
		}
		sums[class], weight = sum, weight+sum
	}
	return weight
}

// grow returns the root of a tree of the examples, which it reorders.
func (g *grower) grow(examples []int32, parent int32) int32 {
	node := int32(len(g.forks))
	g.means = append(g.means, make([]float32, g.classes)...)
	sums := g.means[int(node)*g.classes:]
	weight := g.sum(sums, examples)
	f, found := fork{}, false
	if slices.ContainsFunc(examples, func(e int32) bool { return !slices.Equal(g.examples[e].shares, g.examples[examples[0]].shares) }) {
		f, found = g.choose(examples, sums, weight)
	}
	normalise(sums)
	g.forks, g.parents, g.weights = append(g.forks, f), append(g.parents, parent), append(g.weights, weight)
	if !found {
		return node
	}
	below := 0
	for i, e := range examples {
		if g.keys[f.feature][e] <= key(f.at) {
			examples[i], examples[below] = examples[below], e
			below++
		}
	}
	g.grow(examples[:below], node)
	beyond := g.grow(examples[below:], node)
	g.forks[node].beyond = beyond
	return node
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

// choose cuts half of the features, each at random, and keeps the cut that leaves
// the least squared error in the shares. sums are the shares, times their weight.
func (g *grower) choose(examples []int32, sums []float32, weight float32) (best fork, found bool) {
	var most float32
	tries, values, picked := (len(g.order)+1)/2, g.values[:len(examples)], g.picked[:len(examples)]
	for i := range g.order {
		j := i + g.rng.IntN(len(g.order)-i)
		g.order[i], g.order[j] = g.order[j], g.order[i]
		feature := g.order[i]
		// A feature's order is that of its keys, which are compared without a branch.
		keys, lo, hi := g.keys[feature], int32(math.MaxInt32), int32(math.MinInt32)
		for k, e := range examples {
			v := keys[e]
			values[k], lo, hi = v, min(lo, v), max(hi, v)
		}
		at := unkey(lo) + g.rng.Float32()*(unkey(hi)-unkey(lo))
		if !(at < unkey(hi)) {
			continue
		}
		count, limit := 0, key(at)
		for k, e := range examples {
			if picked[count] = e; values[k] <= limit {
				count++
			}
		}
		var gain float32
		under := g.sum(g.below, picked[:count])
		for class, sum := range g.below {
			rest := sums[class] - sum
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
