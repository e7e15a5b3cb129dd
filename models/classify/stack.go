package classify

import (
	"slices"

	"reefnode/internal/vec"
	"reefnode/site/geo"
)

const (
	stackFolds  = 4
	stackEnough = 600 // held-out cells, after which no more folds are fitted
	// stackPull draws the weights toward equal: it is what a squared step away
	// from that must save in squared error.
	stackPull = 8
)

// Stack averages learners' shares, with the weights that best predict held-out
// blocks of its own training labels. The variance is that of the mixture, so it
// grows where they disagree.
func Stack(g geo.Grid, seed uint64, learners ...Learner) Learner {
	return func(train []Label) Model {
		weights, models := weigh(misses(g, seed, learners, train)), make([]Model, len(learners))
		for i, learn := range learners {
			if weights[i] > 0 {
				models[i] = learn(train)
			}
		}
		return func(cells []int) Prediction {
			p := newPrediction(len(cells), len(train[0].Shares))
			for i, model := range models {
				if model != nil {
					q := model(cells)
					vec.MulAdd(q.Variance, q.Shares, q.Shares)
					vec.Axpy(weights[i], q.Shares, p.Shares)
					vec.Axpy(weights[i], q.Variance, p.Variance)
				}
			}
			p.centre()
			return p
		}
	}
}

// misses returns each learner's errors in the shares of held-out cells.
func misses(g geo.Grid, seed uint64, learners []Learner, labels []Label) [][]float32 {
	// In order of place, so that the folds do not depend on that of a table's rows.
	labels = slices.SortedStableFunc(slices.Values(labels), func(a, b Label) int { return slices.Compare([]float64{a.At.X, a.At.Y}, []float64{b.At.X, b.At.Y}) })
	all, folds := make([][]float32, len(learners)), BlockFolds(g, labels, stackFolds, BlockSize(g, labels), seed)
	for fold, held := 0, 0; fold < stackFolds && held < stackEnough; fold++ {
		train, test := split(labels, folds, fold)
		if train == nil || test == nil {
			continue
		}
		patches := Pool(g, test)
		held += len(patches)
		for i, learn := range learners {
			p := learn(train)(cellsOf(patches))
			for j, patch := range patches {
				shares, _ := p.row(j)
				vec.Axpy(-1, patch.Shares, shares)
			}
			all[i] = append(all[i], p.Shares...)
		}
	}
	return all
}

// weigh minimises |Σ wᵢ·missesᵢ|² + pull·|w|², for w ≥ 0 that sum to 1, by moving
// weight between each pair in turn.
func weigh(misses [][]float32) []float32 {
	n := len(misses)
	w, gram := slices.Repeat([]float32{1 / float32(n)}, n), make([][]float32, n)
	for i := range gram {
		for _, other := range misses {
			gram[i] = append(gram[i], vec.Dot(misses[i], other))
		}
		gram[i][i] += stackPull
	}
	for step := range 50 * n * n {
		if i, j := step%n, step/n%n; i != j {
			move := (vec.Dot(gram[j], w) - vec.Dot(gram[i], w)) / (gram[i][i] + gram[j][j] - 2*gram[i][j])
			move = max(-w[i], min(move, w[j]))
			w[i], w[j] = w[i]+move, w[j]-move
		}
	}
	return w
}
