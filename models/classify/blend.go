package classify

import (
	"cmp"
	"slices"

	"reefnode/site/geo"
)

const (
	blendFolds = 4
	// No more folds are fitted after blendEnough held-out cells, and at most
	// blendMost are read of one fold.
	blendEnough, blendMost = 350, 2000
	// blendLimit is the most labels that the weight is chosen on.
	blendLimit = 20_000
	// The other learner's weight is drawn toward blendPrior. A step of 1 away from
	// that must save blendPull times the mean squared error of one share.
	blendPrior, blendPull = 0.2, 20
)

// Blend moves one learner's shares toward another's, by the weight that best
// predicts held-out blocks of its own training labels. The variance is the
// first's, and grows where the two disagree.
func Blend(g geo.Grid, seed uint64, first, other Learner) Learner {
	return func(train []Label) Model {
		w, model := weigh(g, seed, first, other, train), first(train)
		if w == 0 {
			return model
		}
		second := other(train)
		return func(cells []int) Prediction {
			p := model(cells)
			for i, share := range second(cells).Shares {
				apart := share - p.Shares[i]
				p.Shares[i] += w * apart
				p.Variance[i] = min(p.Variance[i]+w*(1-w)*apart*apart, 0.25)
			}
			p.classify()
			return p
		}
	}
}

// weigh minimises |(1 − w)·a + w·b|² + pull·(w − prior)² for w from 0 to 1, where a
// and b are the two learners' errors in the shares of held-out cells.
func weigh(g geo.Grid, seed uint64, first, other Learner, labels []Label) float32 {
	// In order of place, so that the folds do not depend on that of a table's rows.
	labels = slices.Clone(labels)
	slices.SortStableFunc(labels, func(a, b Label) int { return cmp.Or(cmp.Compare(a.At.X, b.At.X), cmp.Compare(a.At.Y, b.At.Y)) })
	labels = evenly(labels, blendLimit)
	folds := BlockFolds(g, labels, blendFolds, BlockSize(g, labels), seed)
	var aa, ab, bb, count float64
	for fold, held := 0, 0; fold < blendFolds && held < blendEnough; fold++ {
		train, test := split(labels, folds, fold)
		if train == nil || test == nil {
			continue
		}
		patches := evenly(Pool(g, test), blendMost)
		held += len(patches)
		p, q := first(train)(cellsOf(patches)), other(train)(cellsOf(patches))
		for i, patch := range patches {
			for class, share := range patch.Shares {
				a, b := float64(p.Shares[i*p.Classes+class]-share), float64(q.Shares[i*p.Classes+class]-share)
				aa, ab, bb, count = aa+a*a, ab+a*b, bb+b*b, count+1
			}
		}
	}
	pull := blendPull*min(aa, bb)/max(count, 1) + 1e-9
	return float32(max(0, min((aa-ab+pull*blendPrior)/(aa-2*ab+bb+pull), 1)))
}

// evenly returns at most limit of some items, evenly spaced among them.
func evenly[T any](all []T, limit int) []T {
	some := make([]T, min(len(all), limit))
	for i := range some {
		some[i] = all[i*len(all)/len(some)]
	}
	return some
}
