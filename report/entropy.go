package report

import "math"

// Entropy is that of one cell's independent Gaussian features, in nats:
//
//	H = Σ ½·log(2πe·variance)
func Entropy(variances []float32) float64 {
	volume := 1.0
	for _, v := range variances {
		volume *= 2 * math.Pi * math.E * max(float64(v), 1e-4)
	}
	return math.Log(volume) / 2
}
