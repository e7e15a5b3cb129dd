package classify

import (
	"math"
	"slices"

	"reefnode/internal/vec"
	"reefnode/site/geo"
)

// Mean averages two learners' shares. The variance is that of an even mixture,
// so it grows where they disagree. It leaves Class to [Balanced].
func Mean(a, b Learner) Learner {
	return func(train []Label) Model {
		first, second := a(train), b(train)
		return func(cells []int) Prediction {
			p, q := first(cells), second(cells)
			for i, share := range q.Shares {
				half := (share - p.Shares[i]) / 2
				p.Shares[i] += half
				p.Variance[i] = min((p.Variance[i]+q.Variance[i])/2+half*half, 0.25)
			}
			return p
		}
	}
}

// Balanced picks the class with the greatest share/√prevalence, by its prevalence
// among the labelled cells. The plain greatest gets the most cells right, and
// seldom names a rare class. Over prevalence itself it has the best mean recall,
// and names rare classes far too often. F1 weighs recall and precision alike.
//
// Shares are left as they are, except that the class picked is made to [lead].
func Balanced(g geo.Grid, learn Learner) Learner {
	return func(train []Label) Model {
		model, weights := learn(train), make([]float32, len(train[0].Shares))
		for _, p := range Pool(g, train) {
			vec.Axpy(1, p.Shares, weights)
		}
		for class, cells := range weights {
			// The added cells keep a class with one label from claiming the site.
			if cells > 0 {
				weights[class] = float32(1 / math.Sqrt(float64(cells)+2))
			}
		}
		return func(cells []int) Prediction {
			p, claims := model(cells), make([]float32, len(weights))
			for i := range cells {
				shares, _ := p.row(i)
				clear(claims)
				vec.MulAdd(claims, shares, weights)
				p.Class[i] = Greatest(claims)
				lead(shares, p.Class[i])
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
