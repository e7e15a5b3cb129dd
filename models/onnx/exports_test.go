package onnx

import (
	"encoding/binary"
	"os"
	"reflect"
	"testing"

	"reefnode/internal/need"
)

var exportForms = []string{"dynamo", "legacy", "legacy13"}

func readFloats(tb testing.TB, name string) []float32 {
	tb.Helper()
	data, err := os.ReadFile(need.Data(tb, "onnx-exports", name))
	if err != nil {
		tb.Fatal(err)
	}
	values := make([]float32, len(data)/4)
	if _, err := binary.Decode(data, binary.LittleEndian, values); err != nil {
		tb.Fatal(err)
	}
	return values
}

func openExport(tb testing.TB, name string) *Model {
	tb.Helper()
	m, err := Open(need.Data(tb, "onnx-exports", name+".onnx"))
	if err != nil {
		tb.Fatal(err)
	}
	return m
}

func TestExportsMatchPyTorch(t *testing.T) {
	for _, name := range []string{"vae", "softmax", "conv1d"} {
		for _, form := range exportForms {
			t.Run(name+"."+form, func(t *testing.T) {
				got := run(t, openExport(t, name+"."+form), readFloats(t, name+".in.f32"))
				wantClose(t, got, readFloats(t, name+".out.f32"))
			})
		}
	}
}

func TestDescribeLeavesOutTheUnusedHead(t *testing.T) {
	d := openExport(t, "vae.dynamo").Describe()
	if want := 93*64 + 65*32 + 33*3; d.Parameters != want || d.Opset != 20 || len(d.Outputs) != 2 {
		t.Errorf("got %+v, want %d parameters, opset 20 and 2 outputs", d, want)
	}
	if want := map[string]int{"Gemm": 3, "Relu": 2}; !reflect.DeepEqual(d.Operators, want) {
		t.Errorf("got operators %v, want %v", d.Operators, want)
	}
}

func BenchmarkVAE(b *testing.B) {
	m := openExport(b, "vae.dynamo")
	for name, rows := range map[string]int{"batch=1": 1, "batch=256": 256} {
		b.Run(name, func(b *testing.B) {
			in, out, s := random(rows*m.Inputs()), make([]float32, rows*m.Outputs()), m.NewSession()
			for b.Loop() {
				if err := s.Run(in, out); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
