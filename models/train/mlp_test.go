package train

import (
	"math"
	"math/rand/v2"
	"testing"

	"reefnode/models/internal/layer"
)

func TestGradientMatchesFiniteDifferences(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	widths := []int{4, 7, 5, 3}
	net, grad := newMLP(widths), newMLP(widths)
	for i := range net.params {
		net.params[i] = rng.Float32() - 0.4
	}
	var b batch
	b.fill(mixtures([][]example{
		{{[]float32{2, -1, 0, 1}, []float32{1, 0, 0}}},
		{{[]float32{-2, 1, 2, 0}, []float32{0, 1, 0}}},
		{{[]float32{0, -2, -1, -2}, []float32{0, 0, 1}}},
	}, 7, rng))
	net.gradient(grad, &b)
	const h = 1e-3
	for i, w := range net.params {
		net.params[i] = w + h
		above := net.divergence(&b)
		net.params[i] = w - h
		want := (above - net.divergence(&b)) / (2 * h)
		net.params[i] = w
		if got := float64(grad.params[i]); !(math.Abs(got-want) <= 2e-4) {
			t.Errorf("parameter %d: got %g, want %g", i, got, want)
		}
	}
}

func TestAdamMatchesItsEquations(t *testing.T) {
	const rate, decay = 0.01, 0.1
	rng := rand.New(rand.NewPCG(2, 2))
	optimiser, params := layer.NewAdam(2, decay), []float32{1, 0}
	w, m, v := 1.0, 0.0, 0.0
	for step := 1.0; step <= 50; step++ {
		g := rng.NormFloat64()
		optimiser.Step(params, []float32{float32(g), 0}, rate)
		m, v = 0.9*m+0.1*g, 0.999*v+0.001*g*g
		w -= rate * (m/(1-math.Pow(0.9, step))/math.Sqrt(v/(1-math.Pow(0.999, step))) + decay*w)
	}
	if !(math.Abs(float64(params[0])-w) < 1e-5 && math.Abs(float64(params[1])) < 1e-9) {
		t.Errorf("got %v, want [%g 0]", params, w)
	}
}
