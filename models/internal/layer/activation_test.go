package layer

import (
	"math"
	"testing"
)

func TestReluPassesNaN(t *testing.T) {
	x := []float32{0, 1e-9, -1e-9, 3, -3, float32(math.Inf(1)), float32(math.Inf(-1)), float32(math.NaN())}
	y := make([]float32, len(x))
	Relu(y, x)
	for i, v := range x {
		if want := max(v, 0); y[i] != want && !(math.IsNaN(float64(want)) && math.IsNaN(float64(y[i]))) {
			t.Errorf("Relu(%g) = %g", v, y[i])
		}
	}
}

func TestTranspose(t *testing.T) {
	const rows, cols = 7, 3
	x := make([]float32, rows*cols)
	for i := range x {
		x[i] = float32(i)
	}
	for i, v := range Transpose(make([]float32, len(x)), x, cols) {
		if v != x[i%rows*cols+i/rows] {
			t.Fatalf("element %d is %g", i, v)
		}
	}
}
