package train

import (
	"math"
	"math/rand/v2"
	"slices"

	"reefnode/internal/vec"
	"reefnode/models/internal/layer"
	"reefnode/models/onnx"
)

// mlp is a chain of dense layers with Relu between them. A gradient has the
// same form.
type mlp struct {
	params []float32    // every weight and bias, as one vector for the optimiser
	layers []onnx.Layer // views of params

	outputs           [][]float32 // of each layer, for the last batch
	delta, transposed []float32   // scratch
}

// newMLP takes the width of the input, then of each layer. It ends in Softmax,
// and all is zero.
func newMLP(widths []int) *mlp {
	return layOut(make([]float32, countParams(widths)), widths, "Softmax")
}

func countParams(widths []int) (count int) {
	for i, out := range widths[1:] {
		count += (widths[i] + 1) * out
	}
	return count
}

// layOut makes a network of params; top is "Softmax" or nothing.
func layOut(params []float32, widths []int, top string) *mlp {
	m := &mlp{params: params, outputs: make([][]float32, len(widths)-1)}
	for i, out := range widths[1:] {
		size := widths[i] * out
		m.layers = append(m.layers, onnx.Layer{
			In: widths[i], Out: out, Weights: params[:size], Bias: params[size : size+out], Activation: "Relu",
		})
		params = params[size+out:]
	}
	m.layers[len(m.layers)-1].Activation = top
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

// forward returns the outputs for some rows, which are valid until the next call.
func (m *mlp) forward(x []float32) []float32 {
	for i, l := range m.layers {
		y := resize(&m.outputs[i], len(x)/l.In*l.Out)
		layer.Dense(y, x, l.Weights, l.Bias)
		switch l.Activation {
		case "Relu":
			layer.Relu(y, y)
		case "Softmax":
			layer.Softmax(y, y, l.Out)
		}
		x = y
	}
	return x
}

// predict returns class fractions, which are valid until the next call.
func (m *mlp) predict(b *batch) []float32 { return m.forward(b.features) }

// divergence returns the mean over the rows of Σ t·ln(t/p), for true fractions
// t and predicted fractions p.
func (m *mlp) divergence(b *batch) float64 {
	return divergence(m.predict(b), b.cover, 1e-30) / float64(b.rows)
}

// divergence returns Σ t·ln(t/p), with each p taken as at least floor.
func divergence(predicted, truth []float32, floor float64) (sum float64) {
	for i, p := range predicted {
		if t := float64(truth[i]); t > 0 {
			sum += t * math.Log(t/max(float64(p), floor))
		}
	}
	return sum
}

// gradient writes the derivatives of divergence into grad. By the sums of the
// top layer they are (p − t)/rows.
func (m *mlp) gradient(grad *mlp, b *batch) {
	delta := m.predict(b)
	vec.Axpy(-1, b.cover, delta)
	vec.Affine(delta, delta, 1/float32(b.rows), 0)
	m.backward(grad, b.features, delta)
}

// backward follows forward(input). With δ the derivative of a loss by a layer's
// sums, given for the top, and x that layer's input, it writes into grad
//
//	∂W = xᵀ·δ,   ∂b = Σ δ,   with δ of the layer below = δ·Wᵀ where x > 0, else 0,
//
// and returns the first layer's δ. Each δ takes the place of its layer's output.
func (m *mlp) backward(grad *mlp, input, delta []float32) []float32 {
	clear(grad.params)
	for i, l := range slices.Backward(m.layers) {
		x, g, rows := input, grad.layers[i], len(delta)/l.Out
		if i > 0 {
			x = m.outputs[i-1]
		}
		vec.Gemm(l.In, l.Out, rows, m.transpose(x, l.In), rows, delta, l.Out, g.Weights, l.Out)
		for row := range slices.Chunk(delta, l.Out) {
			vec.Axpy(1, row, g.Bias)
		}
		if i > 0 {
			layer.ReluGradient(x, x, m.byInput(l, delta))
			delta = x
		}
	}
	return delta
}

// byInput returns δ·Wᵀ, the derivative by a layer's input, until the next call.
func (m *mlp) byInput(l onnx.Layer, delta []float32) []float32 {
	rows := len(delta) / l.Out
	below := resize(&m.delta, rows*l.In)
	clear(below)
	vec.Gemm(rows, l.In, l.Out, delta, l.Out, m.transpose(l.Weights, l.Out), l.In, below, l.In)
	return below
}

func (m *mlp) transpose(x []float32, cols int) []float32 {
	return layer.Transpose(resize(&m.transposed, len(x)), x, cols)
}

func resize(buffer *[]float32, n int) []float32 {
	*buffer = slices.Grow((*buffer)[:0], n)[:n]
	return *buffer
}
