package layer

import (
	"math"
	"testing"
)

func TestActivationsKeepTheirPrecisionAtAnyScale(t *testing.T) {
	x := []float32{0, float32(math.Inf(1)), float32(math.Inf(-1)), float32(math.NaN())}
	for v := float32(1e-9); v < 1e4; v *= 1.01 {
		x = append(x, v, -v)
	}
	for name, c := range map[string]struct {
		fast  func(dst, x []float32)
		plain func(float64) float64
	}{
		"Relu":    {Relu, func(v float64) float64 { return max(v, 0) }},
		"Sigmoid": {Sigmoid, func(v float64) float64 { return 1 / (1 + math.Exp(-v)) }},
		"Tanh":    {Tanh, math.Tanh},
	} {
		y := make([]float32, len(x))
		c.fast(y, x)
		for i, v := range x {
			got, want := float64(y[i]), c.plain(float64(v))
			if math.IsNaN(got) != math.IsNaN(want) || math.Abs(got-want) > 1e-6*math.Abs(want)+1e-37 {
				t.Fatalf("%s(%g) = %g, want %g", name, v, got, want)
			}
		}
	}
}
