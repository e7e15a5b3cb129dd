package layer

import (
	"math"

	"reefnode/internal/vec"
	"reefnode/models/internal/kernel"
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
}

// NewAdam returns an optimiser of so many weights.
func NewAdam(params int, decay float64) *Adam {
	return &Adam{decay: decay, M: make([]float32, params), V: make([]float32, params)}
}

// Step moves params down their gradient.
func (a *Adam) Step(params, grad []float32, rate float64) {
	a.Steps++
	a.Move(params, grad, rate, 0, len(params))
}

// Move does a step for the weights from one up to another, so that threads can
// share it. Steps must already count that step.
func (a *Adam) Move(params, grad []float32, rate float64, from, to int) {
	const beta1, beta2 = 0.9, 0.999
	// Trickles into both moments stand in for ε, and keep those of a dead unit
	// from decaying into denormals, which are slow.
	const trickle1, trickle2 = 1e-24, (1 - beta2) * 1e-16
	t := float64(a.Steps)
	size := float32(rate * math.Sqrt(1-math.Pow(beta2, t)) / (1 - math.Pow(beta1, t)))
	// Every pass over a run finds it in the first-level cache.
	var room [2][1024]float32
	for n := 0; from < to; from += n {
		n = min(to-from, len(room[0]))
		w, g, m, v, root, move := params[from:][:n], grad[from:][:n], a.M[from:][:n], a.V[from:][:n], room[0][:n], room[1][:n]
		vec.Affine(m, m, beta1, trickle1)
		vec.Axpy(1-beta1, g, m)
		vec.Affine(v, v, beta2, trickle2)
		vec.Affine(root, g, 1-beta2, 0)
		vec.MulAdd(v, root, g)
		vec.Sqrt(root, v)
		vec.Affine(move, m, size, 0)
		kernel.Divide.Rows(move, move, root)
		vec.Affine(w, w, float32(1-rate*a.decay), 0)
		vec.Axpy(-1, move, w)
	}
}
