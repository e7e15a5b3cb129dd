package onnx

import (
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

type floats = []float32

func each(x floats, f func(float64) float64) floats {
	y := make(floats, len(x))
	for i, v := range x {
		y[i] = float32(f(float64(v)))
	}
	return y
}

var (
	pair    = input(batch, 2)
	twoRows = floats{1, -2, 3, 4}
	matrix  = weight("w", floats{1, 2, 3, 4, 5, 6}, 2, 3)
	vector  = weight("c", floats{2, 4}, 2)
	ln3     = float32(math.Log(3))
)

// Every case is given twoRows, unless it says otherwise.
var operatorCases = []struct {
	name     string
	model    []byte
	in, want floats
}{
	{name: "MatMul", model: build(13, pair, matrix, op("y = MatMul x w")), want: floats{-7, -8, -9, 19, 26, 33}},
	{name: "MatMul on the last of three axes", model: build(13, input(batch, 2, 2), matrix, op("y = MatMul x w")), want: floats{-7, -8, -9, 19, 26, 33}},
	{name: "Gemm with a fixed batch and no bias", model: build(13, input(1, 2), matrix, op("y = Gemm x w", message{}.string(nodeInput, ""))), want: floats{-7, -8, -9, 19, 26, 33}},
	{name: "Gemm with all its attributes", model: build(13, input(batch, 3), matrix, vector,
		op("y = Gemm x w c", intAttr("transB", 1), floatAttr("alpha", 2), floatAttr("beta", 0.5))),
		in: floats{1, 0, -1}, want: floats{-3, -2}},
	{name: "Gemm with a scalar bias", model: build(13, pair, matrix, weight("c", floats{7}), op("y = Gemm x w c")), want: floats{0, -1, -2, 26, 33, 40}},
	{name: "Add", model: build(13, pair, weight("c", floats{2, 4}, 1, 2), op("y = Add x c")), want: floats{3, 2, 5, 8}},
	{name: "Sub from a constant", model: build(13, pair, vector, op("y = Sub c x")), want: floats{1, 6, -1, 0}},
	{name: "Div", model: build(13, pair, vector, op("y = Div x c")), want: floats{0.5, -0.5, 1.5, 1}},
	{name: "Mul by a column", model: build(13, input(batch, 2, 2), weight("c", floats{2, 4}, 2, 1), op("y = Mul x c")), want: floats{2, -4, 12, 16}},
	{name: "a value that outlives several steps", model: build(13, pair, op("a = Mul x x"), op("b = Add a a"), op("d = Add b x"), op("e = Relu d"), op("y = Sub e a")), want: floats{2, 2, 12, 20}},
	{name: "LeakyRelu", model: build(13, pair, op("y = LeakyRelu x", floatAttr("alpha", 0.5))), want: floats{1, -1, 3, 4}},
	{name: "Sigmoid", model: build(13, pair, op("y = Sigmoid x")), want: each(twoRows, func(v float64) float64 { return 1 / (1 + math.Exp(-v)) })},
	{name: "Tanh", model: build(13, pair, op("y = Tanh x")), want: each(twoRows, math.Tanh)},
	{name: "Exp", model: build(13, pair, op("y = Exp x")), want: each(twoRows, math.Exp)},
	{name: "Softmax", model: build(13, input(batch, 2, 2), op("y = Softmax x")), in: floats{0, ln3, 900, 900}, want: floats{.25, .75, .5, .5}},
	{name: "Softmax before opset 13", model: build(11, input(batch, 2, 2), op("y = Softmax x")), in: floats{0, ln3, 0, ln3}, want: floats{.125, .375, .125, .375}},
	{name: "BatchNormalization", model: build(13, input(batch, 2, 2), vector, weight("b", floats{0, 1}, 2), weight("v", floats{3, 15}, 2),
		op("y = BatchNormalization x c b c v", floatAttr("epsilon", 1))), want: floats{-1, -4, 0, 1}},
	{name: "no steps at all", model: build(13, input(batch, 1, 2), flag("off", 0), weight("r", floats{.5}),
		op("a = Flatten x"), op("b = Dropout a r off", message{}.string(nodeOutput, "mask")), op("y = Identity b")), want: twoRows},
	{name: "Constant", model: build(13, pair,
		op("a = Constant", attr("value", holdsTensor, message{}.bytes(attributeTensor,
			floatField(tensorFloatData, 1, 2).int(tensorDims, 2).int(tensorDataType, int(float32Type))))),
		op("b = Constant", floatAttr("value_float", 2)),
		op("c = Constant", attr("value_floats", holdsFloats, floatField(attributeFloats, 0, 1))),
		op("d = Identity a"), op("e = Add x d"), op("f = Mul e b"), op("y = Sub f c")), want: floats{4, -1, 8, 11}},
	{name: "float64 in, and float16 weights", model: build(13, message{}.bytes(graphInput, encodePort("x", float64Type, batch, 2)),
		message{}.bytes(graphInitializer, message{}.string(tensorName, "h").int(tensorDims, 2).int(tensorDataType, int(float16Type)).bytes(tensorRawData, []byte{0, 0x3c, 0, 0xc1})),
		op("a = Cast x", intAttr("to", 1)), op("c = Cast h", intAttr("to", 1)), op("y = Mul a c")), want: floats{1, 5, 3, -10}},
	{name: "Add of a reversed value", model: build(13, input(batch, 2, 2), list("last", -1), list("end", -9), list("one", 1),
		op("r = Slice x last end one last"), op("y = Sub x r")), want: floats{-2, -6, 2, 6}},
	{name: "a sequence", model: build(13, pair, message{}.bytes(graphInitializer, message{}.string(tensorName, "i").int(tensorDataType, int(int64Type)).int(tensorInt64Data, 1)),
		op("s = SplitToSequence x", intAttr("axis", 1)), op("y = SequenceAt s i")), want: floats{-2, 4}},
	{name: "nodes out of order", model: build(13, pair, op("y = Add a x"), op("a = Relu x")), want: floats{2, -2, 6, 8}},
	{name: "an unused node of any kind", model: build(13, pair, op("z = Sinh x"), op("y = Relu x")), want: floats{1, 0, 3, 4}},
}

func TestOperators(t *testing.T) {
	for _, c := range operatorCases {
		t.Run(c.name, func(t *testing.T) {
			if c.in == nil {
				c.in = twoRows
			}
			const copies = 301 // several blocks, and several periods of a constant
			wantClose(t, run(t, mustLoad(t, c.model), slices.Repeat(c.in, copies)), slices.Repeat(c.want, copies))
		})
	}
}

func TestTheManualListsTheOperators(t *testing.T) {
	manual, err := os.ReadFile(filepath.Join("..", "..", "docs", "onnx.md"))
	if err != nil {
		t.Fatal(err)
	}
	for name := range operators {
		if !regexp.MustCompile(`[|,] ` + strings.TrimPrefix(name, "ai.onnx.ml.") + `[, ]`).Match(manual) {
			t.Errorf("%s is not listed", name)
		}
	}
}
