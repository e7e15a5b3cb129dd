package onnx

import (
	"math"
	"testing"
)

// Each spelling must give the definition's answer, and all but the near misses
// must take no step besides the layer's.
func TestGatesJoinTheirLayer(t *testing.T) {
	var g *Graph
	op := func(op string, in ...string) string { return g.Node(op, nil, in...) }
	number := func(v float32) string { return g.Floats(floats{v}) }
	relu6 := func(x string) string {
		return op("Clip", op("Add", number(3), x), number(0), number(6))
	}
	swish := activations["HardSwish"]
	for name, c := range map[string]struct {
		spell func(x string) string
		want  func(float64) float64
		joins bool
	}{
		"SiLU": {func(x string) string {
			return op("Mul", op("Sigmoid", x), x)
		}, func(x float64) float64 { return x / (1 + math.Exp(-x)) }, true},
		"SiLU, halved": {func(x string) string {
			return op("Div", op("Mul", x, op("Sigmoid", x)), number(2))
		}, func(x float64) float64 { return x / (1 + math.Exp(-x)) / 2 }, false},
		"divided last": {func(x string) string {
			return op("Div", op("Mul", x, relu6(x)), number(6))
		}, swish, true},
		"scaled first": {func(x string) string {
			return op("Mul", op("Mul", relu6(x), number(1./6)), x)
		}, swish, true},
		"limits as attributes": {func(x string) string {
			return op("Div", op("Mul", x, g.Node("Clip", Attributes{"min": float32(0), "max": float32(6)}, op("Add", x, number(3)))), number(6))
		}, swish, true},
		"negated": {func(x string) string {
			return op("Mul", op("Div", relu6(x), number(-6)), x)
		}, func(x float64) float64 { return -swish(x) }, false},
		"squared": {func(x string) string {
			return op("Mul", op("Mul", op("Div", relu6(x), number(6)), x), x)
		}, func(x float64) float64 { return x * swish(x) }, false},
		"not clipped": {func(x string) string {
			return op("Mul", op("Add", x, number(3)), x)
		}, func(x float64) float64 { return x * (x + 3) }, false},
		"gate read twice": {func(x string) string {
			gate := op("Div", relu6(x), number(6))
			return op("Sub", op("Mul", gate, x), gate)
		}, func(x float64) float64 { return swish(x) / x * (x - 1) }, false},
	} {
		t.Run(name, func(t *testing.T) {
			g = NewGraph("gate", 1)
			y := c.spell(op("MatMul", Input, g.Floats(floats{2}, 1, 1)))
			m, in := mustLoad(t, g.Encode(y, []int{1}, nil)), floats{-2, -1, -0.1, 0.4, 1, 2}
			var want floats
			for _, x := range in {
				want = append(want, float32(c.want(2*float64(x))))
			}
			wantClose(t, run(t, m, in), want)
			if r, builtIn := m.start(1).(*runner); builtIn && c.joins && len(r.program.steps) != 1 {
				t.Errorf("it takes %d steps", len(r.program.steps))
			}
		})
	}
}
