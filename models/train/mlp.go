package train

import (
	"math"
	"math/rand/v2"
	"slices"

	"reefnode/internal/vec"
	"reefnode/models/internal/layer"
	"reefnode/models/onnx"
)

// mlp is a chain of dense layers with Relu between them and Softmax at the end.
// A gradient has the same form.
type mlp struct {
	params []float32    // every weight and bias, as one vector for the optimiser
	layers []onnx.Layer // views of params

	outputs           [][]float32 // of each layer, for the last batch
	delta, transposed []float32   // scratch
}

// newMLP takes the width of the input, then of each layer. All is zero.
func newMLP(widths []int) *mlp {
	count := 0
	for i, out := range widths[1:] {
		count += (widths[i] + 1) * out
	}
	m := &mlp{params: make([]float32, count), outputs: make([][]float32, len(widths)-1)}
	rest := m.params
	for i, out := range widths[1:] {
		size := widths[i] * out
		m.layers = append(m.layers, onnx.Layer{
			In: widths[i], Out: out, Weights: rest[:size], Bias: rest[size : size+out], Activation: "Relu",
		})
		rest = rest[size+out:]
	}
	m.layers[len(m.layers)-1].Activation = "Softmax"
	return m
}

// randomize draws weights uniformly from ±√(6/(in + out)), Glorot's range.
func (m *mlp) randomize(rng *rand.Rand) {
	for _, l := range m.layers {
		limit := float32(math.Sqrt(6 / float64(l.In+l.Out)))
		for i := range l.Weights {
			l.Weights[i] = limit * (2*rng.Float32() - 1)
		}
	}
}

// predict returns class fractions, which are valid until the next call.
func (m *mlp) predict(b *batch) []float32 {
	x := b.features
	for i, l := range m.layers {
		y := resize(&m.outputs[i], b.rows*l.Out)
		layer.Dense(y, x, l.Weights, l.Bias)
		if i < len(m.layers)-1 {
			layer.Relu(y, y)
		} else {
			layer.Softmax(y, y, l.Out)
		}
		x = y
	}
	return x
}

// divergence returns the mean over the rows of Σ t·ln(t/p), for true fractions
// t and predicted fractions p.
func (m *mlp) divergence(b *batch) float64 {
	var sum float64
	for i, p := range m.predict(b) {
		if t := float64(b.cover[i]); t > 0 {
			sum += t * math.Log(t/max(float64(p), 1e-30))
		}
	}
	return sum / float64(b.rows)
}

// gradient writes the derivatives of divergence into grad. With δ the
// derivative by a layer's sums, and x that layer's input,
//
//	δ = (p − t)/rows at the top,   ∂W = xᵀ·δ,   ∂b = Σ δ,
//	δ of the layer below = δ·Wᵀ where x > 0, else 0.
//
// Each δ takes the place of its layer's output, which is no longer needed.
func (m *mlp) gradient(grad *mlp, b *batch) {
	clear(grad.params)
	delta := m.predict(b)
	vec.Axpy(-1, b.cover, delta)
	vec.Affine(delta, delta, 1/float32(b.rows), 0)
	for i, l := range slices.Backward(m.layers) {
		x, g := b.features, grad.layers[i]
		if i > 0 {
			x = m.outputs[i-1]
		}
		vec.Gemm(l.In, l.Out, b.rows, m.transpose(x, l.In), b.rows, delta, l.Out, g.Weights, l.Out)
		for row := range slices.Chunk(delta, l.Out) {
			vec.Axpy(1, row, g.Bias)
		}
		if i == 0 {
			return
		}
		below := resize(&m.delta, len(x))
		clear(below)
		vec.Gemm(b.rows, l.In, l.Out, delta, l.Out, m.transpose(l.Weights, l.Out), l.In, below, l.In)
		layer.ReluGradient(x, x, below)
		delta = x
	}
}

func (m *mlp) transpose(x []float32, cols int) []float32 {
	return layer.Transpose(resize(&m.transposed, len(x)), x, cols)
}

func resize(buffer *[]float32, n int) []float32 {
	*buffer = slices.Grow((*buffer)[:0], n)[:n]
	return *buffer
}
