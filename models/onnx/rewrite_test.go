package onnx

import (
	"maps"
	"slices"
	"testing"

	"reefnode/internal/need"
)

func TestReadFileBringsTheWeightsIn(t *testing.T) {
	data, err := ReadFile(need.Data(t, "onnx-exports", "vae.dynamo.onnx"))
	if err != nil {
		t.Fatal(err)
	}
	wantClose(t, run(t, mustLoad(t, data), readFloats(t, "vae.in.f32")), readFloats(t, "vae.out.f32"))
}

func TestMetadataIsAddedAndReplaced(t *testing.T) {
	g := NewGraph("net", 1, 2)
	y := g.Node("LeakyRelu", Attributes{"alpha": float32(0.5)}, g.Node("Sub", nil, Input, g.Floats(floats{1, 2}, 2)))
	data, err := WithMetadata(g.Encode(y, []int{1, 2}, map[string]string{"a": "1", "b": "2"}), map[string]string{"b": "3", "c": "4"})
	if err != nil {
		t.Fatal(err)
	}
	m := mustLoad(t, data)
	if !maps.Equal(m.Metadata(), map[string]string{"a": "1", "b": "3", "c": "4"}) || !slices.Equal(m.InputShape(), []int{1, 2}) {
		t.Errorf("got metadata %v and shape %v", m.Metadata(), m.InputShape())
	}
	wantClose(t, run(t, m, twoRows), floats{0, -2, 2, 2})
}
