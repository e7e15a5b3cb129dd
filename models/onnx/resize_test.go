package onnx

import (
	"slices"
	"testing"
)

// The answer is ONNX Runtime's. In float64, 0.7 of 10 places would be 6.
func TestResizeRoundsInFloat32(t *testing.T) {
	g := NewGraph("resize", 10)
	resized := g.Node("Resize", Attributes{"coordinate_transformation_mode": "asymmetric", "nearest_mode": "floor"}, Input, "", g.Floats([]float32{1, 0.7}, 2))
	m, err := Load(g.Encode(resized, []int{7}, nil))
	if err != nil {
		t.Fatal(err)
	}
	got := make([]float32, m.Outputs())
	if err := m.NewSession().Run([]float32{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}, got); err != nil || !slices.Equal(got, []float32{0, 1, 2, 4, 5, 7, 8}) {
		t.Errorf("it gives %v (error %v)", got, err)
	}
}
