package train

import (
	"math"
	"math/rand/v2"

	"reefnode/internal/vec"
)

const (
	hiddenWidth  = 48
	batchRows    = 60
	learningRate = 1e-2
	weightDecay  = 0.05
	// What is scored and kept is a running mean of the weights over about this
	// many steps, which takes out the jitter that a constant rate leaves.
	averagedSteps = 100

	stepsPerCheck = 100
	maxChecks     = 60
	patience      = 10 // checks without a better held-out divergence
)

// fitUnmixer returns the network that did best on heldOut, and its error there
// for each class, after at most the given number of checks. It reorders training.
func fitUnmixer(training, heldOut []example, checks int, rng *rand.Rand) (*mlp, []float64) {
	classes := len(training[0].cover)
	widths := []int{len(training[0].features), hiddenWidth, hiddenWidth, classes}
	net, grad, mean, best := newMLP(widths), newMLP(widths), newMLP(widths), newMLP(widths)
	net.randomize(rng)
	optimiser := newAdam(len(net.params), weightDecay)
	var b, held batch
	held.fill(heldOut)

	var unseen []example
	lowest, bestCheck := math.Inf(1), 0
	for check := 0; check < checks && check-bestCheck <= patience; check++ {
		for range stepsPerCheck {
			if len(unseen) < batchRows {
				shuffle(training, rng)
				unseen = training
			}
			b.fill(unseen[:min(batchRows, len(unseen))])
			unseen = unseen[b.rows:]
			net.gradient(grad, &b)
			optimiser.step(net.params, grad.params, learningRate)
			share := 1 / float32(min(optimiser.steps, averagedSteps))
			vec.Affine(mean.params, mean.params, 1-share, 0)
			vec.Axpy(share, net.params, mean.params)
		}
		if d := mean.divergence(&held); d < lowest {
			lowest, bestCheck = d, check
			copy(best.params, mean.params)
		}
	}
	return best, classRMSE(best.predict(&held), held.cover, classes)
}

func classRMSE(got, want []float32, classes int) []float64 {
	rmse := make([]float64, classes)
	for i := range got {
		d := float64(got[i] - want[i])
		rmse[i%classes] += d * d
	}
	for i, sum := range rmse {
		rmse[i] = math.Sqrt(sum / float64(len(got)/classes))
	}
	return rmse
}
