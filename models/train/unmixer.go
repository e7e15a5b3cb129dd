package train

import (
	"math"
	"math/rand/v2"
)

const (
	hiddenWidth  = 48
	learningRate = 1e-2
	weightDecay  = 0.05
	maxChecks    = 60
)

// fitUnmixer returns the network that did best on heldOut, and its error there
// for each class, after at most the given number of checks. It reorders training.
func fitUnmixer(training, heldOut []example, checks int, rng *rand.Rand) (*mlp, []float64) {
	classes := len(training[0].cover)
	widths := []int{len(training[0].features), hiddenWidth, hiddenWidth, classes}
	net, grad := newMLP(widths), newMLP(widths)
	net.randomize(rng)
	var held batch
	held.fill(heldOut)
	descent{
		params: net.params, grad: grad.params, rate: learningRate, decay: weightDecay,
		slope: func(b *batch) { net.gradient(grad, b) },
		score: func() float64 { return net.divergence(&held) },
	}.run(training, checks, rng)
	return net, classRMSE(net.predict(&held), held.cover, classes)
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
