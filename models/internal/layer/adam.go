package layer

import (
	"math"

	"reefnode/internal/vec"
)

// Adam is the optimiser of Kingma and Ba, with decoupled weight decay:
//
//	m ← β₁m + (1−β₁)g,   v ← β₂v + (1−β₂)g²,
//	w ← w − rate·(m̂/√v̂ + decay·w),   m̂ = m/(1−β₁ᵗ),   v̂ = v/(1−β₂ᵗ).
type Adam struct {
	// These three are all that a checkpoint needs of it.
	Steps int
	M, V  []float32

	decay float64
	work  []float32
}

// NewAdam returns an optimiser of so many weights.
func NewAdam(params int, decay float64) *Adam {
	return &Adam{decay: decay, M: make([]float32, params), V: make([]float32, params), work: make([]float32, params)}
}

// Step moves params down their gradient.
func (a *Adam) Step(params, grad []float32, rate float64) {
	const beta1, beta2 = 0.9, 0.999
	// Trickles into both moments stand in for ε, and keep those of a dead unit
	// from decaying into denormals, which are slow.
	const trickle1, trickle2 = 1e-24, (1 - beta2) * 1e-16
	a.Steps++
	vec.Affine(a.M, a.M, beta1, trickle1)
	vec.Axpy(1-beta1, grad, a.M)
	vec.Affine(a.V, a.V, beta2, trickle2)
	vec.Affine(a.work, grad, 1-beta2, 0)
	vec.MulAdd(a.V, a.work, grad)
	vec.Sqrt(a.work, a.V)

	t := float64(a.Steps)
	size := float32(rate * math.Sqrt(1-math.Pow(beta2, t)) / (1 - math.Pow(beta1, t)))
	keep := float32(1 - rate*a.decay)
	for i, w := range params {
		params[i] = keep*w - size*a.M[i]/a.work[i]
	}
}
