package onnx

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"
)

// A test graph is a list of parts, each one or more fields of a GraphProto. Its
// input is "x" and its output "y".

func input(dims ...int) message {
	return message{}.bytes(graphInput, encodePort("x", float32Type, dims...))
}

func weight(name string, values []float32, dims ...int) message {
	return message{}.bytes(graphInitializer, encodeTensor(name, values, dims...))
}

// op takes a node written as "y = Gemm x w", and more fields for it.
func op(text string, extra ...message) message {
	words := strings.Fields(text)
	n := encodeNode(words[2], words[0], words[3:]...)
	for _, fields := range extra {
		n = append(n, fields...)
	}
	return message{}.bytes(graphNode, n)
}

func attr(name string, holds int, value message) message {
	return message{}.bytes(nodeAttribute, value.string(attributeName, name).int(attributeType, holds))
}

func intAttr(name string, v int) message {
	return attr(name, holdsInt, message{}.int(attributeInt, v))
}

func floatField(number protowire.Number, values ...float32) (m message) {
	for _, v := range values {
		m = protowire.AppendFixed32(protowire.AppendTag(m, number, protowire.Fixed32Type), math.Float32bits(v))
	}
	return m
}

func floatAttr(name string, v float32) message {
	return attr(name, holdsFloat, floatField(attributeFloat, v))
}

func list(name string, values ...int) message {
	t := message{}.string(tensorName, name).int(tensorDims, len(values)).int(tensorDataType, int(int64Type))
	for _, v := range values {
		t = t.int(tensorInt64Data, v)
	}
	return message{}.bytes(graphInitializer, t)
}

func flag(name string, v byte) message {
	t := message{}.string(tensorName, name).int(tensorDataType, int(boolType)).bytes(tensorRawData, []byte{v})
	return message{}.bytes(graphInitializer, t)
}

func build(opset int, parts ...message) []byte {
	var graph message
	for _, p := range parts {
		graph = append(graph, p...)
	}
	return encodeModel(graph.bytes(graphOutput, encodePort("y", float32Type)), opset, nil)
}

func random(n int) []float32 {
	rng := rand.New(rand.NewPCG(1, uint64(n)))
	x := make([]float32, n)
	for i := range x {
		x[i] = 2*rng.Float32() - 1
	}
	return x
}

func mustLoad(t *testing.T, data []byte) *Model {
	t.Helper()
	m, err := Load(data)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func run(t *testing.T, m *Model, in []float32) []float32 {
	t.Helper()
	out := make([]float32, len(in)/m.Inputs()*m.Outputs())
	if err := m.NewSession().Run(in, out); err != nil {
		t.Fatal(err)
	}
	return out
}

func wantClose(t *testing.T, got, want []float32) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("got %d values, want %d", len(got), len(want))
	}
	for i := range got {
		if !(math.Abs(float64(got[i]-want[i])) <= 1e-6*(1+math.Abs(float64(want[i])))) {
			t.Fatalf("element %d is %g, want %g", i, got[i], want[i])
		}
	}
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) || strings.Contains(err.Error(), "\n") {
		t.Errorf("got error %v, want one line with %s", err, text)
	}
}
