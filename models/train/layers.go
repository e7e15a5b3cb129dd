package train

import (
	"math"
	"slices"

	"reefnode/internal/vec"
	"reefnode/models/internal/layer"
	"reefnode/models/onnx"
)

// layers is a finished network. Whatever affine steps it was trained between
// are folded into its ends.
type layers []onnx.Layer

func (ls layers) stage() stage {
	return (&mlp{layers: ls, outputs: make([][]float32, len(ls))}).forward
}

// after returns the network with an affine layer done first.
func (ls layers) after(first onnx.Layer) layers {
	return slices.Concat(layers{compose(first, ls[0])}, ls[1:])
}

// then returns the network, whose top has no activation, with an affine layer done last.
func (ls layers) then(last onnx.Layer) layers {
	top := len(ls) - 1
	return slices.Concat(ls[:top], layers{compose(ls[top], last)})
}

// compose is b(a(x)) = x·(Wa·Wb) + (ba·Wb + bb).
func compose(a, b onnx.Layer) onnx.Layer {
	c := onnx.Layer{In: a.In, Out: b.Out, Weights: make([]float32, a.In*b.Out), Bias: make([]float32, b.Out), Activation: b.Activation}
	vec.Gemm(a.In, b.Out, a.Out, a.Weights, a.Out, b.Weights, b.Out, c.Weights, b.Out)
	layer.Dense(c.Bias, a.Bias, b.Weights, b.Bias)
	return c
}

// diagonal is y[i] = scale[i]·x[i] + shift[i]; inputs beyond those are dropped.
func diagonal(in int, scale, shift []float32) onnx.Layer {
	l := onnx.Layer{In: in, Out: len(scale), Weights: make([]float32, in*len(scale)), Bias: shift}
	for i, v := range scale {
		l.Weights[i*l.Out+i] = v
	}
	return l
}

// spread is each feature's mean and standard deviation.
type spread struct{ mean, sd []float32 }

// spreadOf gives an sd of 0 to a feature that varies only by rounding.
func spreadOf(examples []example) spread {
	var s spread
	for j := range examples[0].features {
		var mean, square float64
		for i, e := range examples {
			d := float64(e.features[j]) - mean
			mean += d / float64(i+1)
			square += d * (float64(e.features[j]) - mean)
		}
		sd := math.Sqrt(square / float64(len(examples)))
		if sd < meanFloor*math.Abs(mean)+1e-20 {
			sd = 0
		}
		s.mean, s.sd = append(s.mean, float32(mean)), append(s.sd, float32(sd))
	}
	return s
}

// standardiser is z = (x − mean)/sd, on the first of its in inputs.
func (s spread) standardiser(in int) onnx.Layer {
	scale, shift := make([]float32, len(s.sd)), make([]float32, len(s.sd))
	for j, sd := range s.sd {
		scale[j], shift[j] = 1/sd, -s.mean[j]/sd
	}
	return diagonal(in, scale, shift)
}

// restorer is the inverse of standardiser.
func (s spread) restorer() onnx.Layer { return diagonal(len(s.sd), s.sd, s.mean) }

// squaredErrors returns the mean squared difference in each row of some width.
func squaredErrors(got, want []float32, width int) []float64 {
	errors := make([]float64, len(want)/width)
	for i, v := range want {
		d := float64(got[i] - v)
		errors[i/width] += d * d / float64(width)
	}
	return errors
}

// rootMean is the root of the mean of some squares.
func rootMean(squares []float64) float64 {
	sum := 0.0
	for _, v := range squares {
		sum += v
	}
	return math.Sqrt(sum / float64(len(squares)))
}
