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
// among the labelled cells. Shares are left as they are, so the class picked need
// not have the greatest. Where labels give cover, shares are not chances, and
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
			p, claims := model(cells), make([]float32, len(weights))
			for i := range cells {
				shares, _ := p.row(i)
				least := min(plausible, slices.Max(shares))
				for class, share := range shares {
					if claims[class] = 0; share >= least {
						claims[class] = share * weights[class]
					}
				}
				p.Class[i] = Greatest(claims)
			}
			return p
		}
	}
}
