package estimator

import (
	"math"
	"testing"

	"reefnode/models/card"
	"reefnode/models/chain"
	"reefnode/models/onnx"
)

func TestFromArcsineMatchesQuadrature(t *testing.T) {
	for _, m := range []float32{0, 0.3, 0.8, 1.5} {
		for _, v := range []float32{1e-4, 0.02, 0.5} {
			var mean, square float64
			for z := -8.0; z < 8; z += 0.01 {
				weight := 0.01 * math.Exp(-z*z/2) / math.Sqrt(2*math.Pi)
				share := math.Pow(math.Sin(float64(m)+z*math.Sqrt(float64(v))), 2)
				mean, square = mean+weight*share, square+weight*share*share
			}
			got := fromArcsine(Moments{1, []float32{m}, []float32{v}})
			if math.Abs(float64(got.Mean[0])-mean) > 1e-6 || math.Abs(float64(got.Variance[0])-(square-mean*mean)) > 1e-6 {
				t.Errorf("N(%g, %g) gives %v, want %g and %g", m, v, got, mean, square-mean*mean)
			}
		}
	}
}

func TestCarryIsExactForALinearNetwork(t *testing.T) {
	file := onnx.EncodeDense("sum", []onnx.Layer{{In: 2, Out: 1, Weights: []float32{3, -2}, Bias: []float32{1}}}, nil)
	model, err := card.Load(file)
	if err != nil {
		t.Fatal(err)
	}
	n, err := chain.RawEncoder(model)
	if err != nil {
		t.Fatal(err)
	}
	got := carry(n, Moments{2, []float32{1, 1}, []float32{4, 0.25}})
	if got.Mean[0] != 2 || got.Variance[0] != 9*4+4*0.25 {
		t.Errorf("got %v", got)
	}
}
