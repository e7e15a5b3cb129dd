package classify

import (
	"math"
	"slices"

	"reefnode/internal/vec"
	"reefnode/site/geo"
)

const (
	// balance is the power of prevalence that shares are divided by. At 0 the most
	// cells are right, and a rare class is seldom named. At 1 mean recall is best.
	balance = 0.5
	// plausible is the least share for which a class is favoured. Naming a class
	// raises its F1 only where its chance is over half of that F1.
	plausible = 0.15
)

// Balanced picks each cell's class for macro F1, by favouring those that are rare
// among the labelled cells. Shares are left as they are, except that the class
// picked is made to [lead]. Where labels give cover, shares are not chances, and
// the learner is left alone.
func Balanced(g geo.Grid, learn Learner) Learner {
	return func(train []Label) Model {
		model, weights := learn(train), make([]float32, len(train[0].Shares))
		if slices.ContainsFunc(train, func(l Label) bool { return slices.Max(l.Shares) < 1 }) {
			return model
		}
		for _, p := range Pool(g, train) {
			vec.Axpy(1, p.Shares, weights)
		}
		for class, cells := range weights {
			// The added cells keep a class with one label from claiming the site.
			if cells > 0 {
				weights[class] = float32(math.Pow(float64(cells)+2, -balance))
			}
		}
		return func(cells []int) Prediction {
			p, claims, before := model(cells), make([]float32, len(weights)), make([]float32, len(weights))
			for i := range cells {
				shares, variance := p.row(i)
				least := min(plausible, slices.Max(shares))
				for class, share := range shares {
					if claims[class] = 0; share >= least {
						claims[class] = share * weights[class]
					}
				}
				p.Class[i] = Greatest(claims)
				// The truth is no nearer for the move, so the variance about the new share grows.
				copy(before, shares)
				lead(shares, p.Class[i])
				for class, share := range shares {
					variance[class] += (share - before[class]) * (share - before[class])
				}
			}
			return p
		}
	}
}

// lead makes the least change to shares that puts a class just ahead: it is
// levelled with those above it. A map's classes and cover then never disagree.
func lead(shares []float32, class int) {
	if Greatest(shares) == class {
		return
	}
	const hair = 1e-5
	sum, count := shares[class], float32(1)
	for _, share := range slices.Backward(slices.Sorted(slices.Values(shares))) {
		if share > sum/count {
			sum, count = sum+share, count+1
		}
	}
	for i, share := range shares {
		shares[i] = min(share, sum/count)
	}
	shares[class] = sum/count + hair
	normalise(shares)
}
