package train

import (
	"math"
	"math/rand/v2"
	"slices"

	"reefnode/internal/vec"
	"reefnode/models/internal/layer"
)

const (
	batchRows = 60
	// What is scored and kept is a running mean of the weights over about this
	// many steps, which takes out the jitter that a constant rate leaves.
	averagedSteps = 100
	stepsPerCheck = 100
	patience      = 10 // checks without a better held-out score
)

// descent is Adam with early stopping.
type descent struct {
	params, grad []float32
	rate, decay  float64
	slope        func(*batch)   // writes grad
	score        func() float64 // of params, on held-out rows
}

// run leaves params at their best score, after at most the given number of
// checks. It reorders training.
func (d descent) run(training []example, checks int, rng *rand.Rand) {
	optimiser := layer.NewAdam(len(d.params), d.decay)
	mean, best, latest := make([]float32, len(d.params)), slices.Clone(d.params), slices.Clone(d.params)
	var b batch
	var unseen []example
	lowest, bestCheck := math.Inf(1), 0
	for check := 0; check < checks && check-bestCheck <= patience; check++ {
		copy(d.params, latest)
		for range stepsPerCheck {
			if len(unseen) < batchRows {
				shuffle(training, rng)
				unseen = training
			}
			b.fill(unseen[:min(batchRows, len(unseen))])
			unseen = unseen[b.rows:]
			d.slope(&b)
			optimiser.Step(d.params, d.grad, d.rate)
			share := 1 / float32(min(optimiser.Steps, averagedSteps))
			vec.Affine(mean, mean, 1-share, 0)
			vec.Axpy(share, d.params, mean)
		}
		copy(latest, d.params)
		copy(d.params, mean)
		if score := d.score(); score < lowest {
			lowest, bestCheck = score, check
			copy(best, mean)
		}
	}
	copy(d.params, best)
}
