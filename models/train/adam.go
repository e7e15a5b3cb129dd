package train

import (
	"math"

	"reefnode/internal/vec"
)

// adam is the optimiser of Kingma and Ba, with decoupled weight decay:
//
//	m ← β₁m + (1−β₁)g,   v ← β₂v + (1−β₂)g²,
//	w ← w − rate·(m̂/√v̂ + decay·w),   m̂ = m/(1−β₁ᵗ),   v̂ = v/(1−β₂ᵗ).
type adam struct {
	decay      float64
	steps      int
	m, v, work []float32
}

func newAdam(params int, decay float64) *adam {
	return &adam{decay: decay, m: make([]float32, params), v: make([]float32, params), work: make([]float32, params)}
}

func (a *adam) step(params, grad []float32, rate float64) {
	const beta1, beta2 = 0.9, 0.999
	// Trickles into both moments stand in for ε, and keep those of a dead unit
	// from decaying into denormals, which are slow.
	const trickle1, trickle2 = 1e-24, (1 - beta2) * 1e-16
	a.steps++
	vec.Affine(a.m, a.m, beta1, trickle1)
	vec.Axpy(1-beta1, grad, a.m)
	vec.Affine(a.v, a.v, beta2, trickle2)
	vec.Affine(a.work, grad, 1-beta2, 0)
	vec.MulAdd(a.v, a.work, grad)
	vec.Sqrt(a.work, a.v)

	t := float64(a.steps)
	size := float32(rate * math.Sqrt(1-math.Pow(beta2, t)) / (1 - math.Pow(beta1, t)))
	keep := float32(1 - rate*a.decay)
	for i, w := range params {
		params[i] = keep*w - size*a.m[i]/a.work[i]
	}
}
