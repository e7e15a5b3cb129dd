package classify

import (
	"math"
	"math/rand/v2"
	"slices"
)

// fork is a node of a tree. Values up to at go on to the node after it.
type fork struct {
	feature int32
	at      float32
	beyond  int32 // 0 in a leaf
}

// descend returns the leaf that some features lead to.
func descend(forks []fork, node int32, x []float32) (leaf int32) {
	for f := &forks[node]; f.beyond > 0; f = &forks[node] {
		if node++; x[f.feature] > f.at {
			node = f.beyond
		}
	}
	return node
}

func count(holds bool) int32 {
	if holds {
		return 1
	}
	return 0
}

type grower struct {
	forks []fork
	// For each node: its parent or −1, and its examples' weight and mean shares.
	parents        []int32
	weights, means []float32

	// Of the tree that is growing.
	examples []example
	classes  int
	keys     [][]int32   // of each feature, for each example
	weighted [][]float32 // each class's share times the weight, likewise

	rng            *rand.Rand
	order          []int
	below          []float32
	values, picked []int32
}

func newGrower(dims, classes int, rng *rand.Rand) *grower {
	return &grower{
		classes: classes, keys: make([][]int32, dims), weighted: make([][]float32, classes),
		rng: rng, order: rng.Perm(dims), below: make([]float32, classes), values: make([]int32, treeLimit), picked: make([]int32, treeLimit),
	}
}

// plant returns the root of a new tree of the examples.
func (g *grower) plant(examples []example) int32 {
	g.examples = examples
	all := make([]int32, len(examples))
	for i, e := range examples {
		for d, v := range e.x {
			g.keys[d] = append(g.keys[d][:i], key(v))
		}
		for class, share := range e.shares {
			g.weighted[class] = append(g.weighted[class][:i], e.weight*share)
		}
		all[i] = int32(i)
	}
	return g.grow(all, -1)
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

// grow returns the root of a branch of the examples, which it reorders.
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
		low, limit := int32(0), key(at)
		for k, e := range examples {
			picked[low] = e
			low += count(values[k] <= limit)
		}
		var gain float32
		under := g.sum(g.below, picked[:low])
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
