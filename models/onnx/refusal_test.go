package onnx

import (
	"math"
	"testing"
)

// refusals maps part of the message to a model that must get it.
var refusals = map[string][]byte{
	`operators ["Atan" "Det"]`:           build(13, pair, op("a = Det x"), op("y = Atan a")),
	`"com.example.Relu"`:                 build(13, pair, op("y = Relu x", message{}.string(nodeDomain, "com.example"))),
	`opset 6`:                            build(6, pair, op("y = Relu x")),
	`attribute "broadcast"`:              build(13, pair, vector, op("y = Add x c", intAttr("broadcast", 1))),
	`attribute "alpha"`:                  build(13, pair, op("y = LeakyRelu x", intAttr("alpha", 1))),
	`cannot take 1 inputs`:               build(13, pair, op("y = Add x")),
	`input "q" is not`:                   build(13, pair, op("y = Add x q")),
	`"a" is defined twice`:               build(13, pair, op("a = Relu x"), op("a = Exp x"), op("y = Relu a")),
	`depends on 0 inputs`:                build(13, pair, vector, op("y = Identity c")),
	`depends on 2 inputs`:                build(13, pair, message{}.bytes(graphInput, encodePort("q", float32Type, batch, 2)), op("y = Add x q")),
	`input "x": is int64`:                build(13, message{}.bytes(graphInput, encodePort("x", int64Type, batch, 2)), op("y = Relu x")),
	`not a batch of rows`:                build(13, input(batch, batch), op("y = Relu x")),
	`must hold between`:                  build(13, input(batch, 1<<20, 1<<20), op("y = Relu x")),
	`declared with shape`:                build(13, pair, op("y = Relu x"), message{}.bytes(graphOutput, encodePort("y", float32Type, batch, 3))),
	`tensor "c": is bool`:                build(13, pair, flag("c", 1), op("y = Add x c")),
	`tensor "c": has 4 bytes`:            build(13, pair, weight("c", floats{1}, 2), op("y = Add x c")),
	`tensor "c": element 0 is NaN`:       build(13, pair, weight("c", floats{float32(math.NaN())}), op("y = Add x c")),
	`shapes [batch 3] and [2 3]`:         build(13, input(batch, 3), matrix, op("y = MatMul x w")),
	`[batch 3] do not broadcast`:         build(13, pair, matrix, op("a = MatMul x w"), op("y = Add x a")),
	`[batch 3] and [2 3] do not`:         build(13, input(batch, 3), matrix, op("y = Add x w")),
	`[batch 2] by [batch 2] would mix`:   build(13, pair, op("y = MatMul x x")),
	`[2 batch] by [2 3] would mix`:       build(13, pair, matrix, op("y = Gemm x w", intAttr("transA", 1))),
	`is not a matrix`:                    build(13, input(batch, 2, 2), matrix, op("y = Gemm x w")),
	`axis 0 does not lie within a row`:   build(13, pair, op("y = Softmax x", intAttr("axis", 0))),
	`Dropout node "y": the model was`:    build(13, pair, vector, flag("on", 1), weight("r", floats{.5}), op("y = Dropout x r on")),
	`training mode`:                      build(15, pair, vector, op("y = BatchNormalization x c c c c", intAttr("training_mode", 1))),
	`cannot give 2 outputs`:              build(13, pair, vector, op("y = BatchNormalization x c c c c", message{}.string(nodeOutput, "mean"))),
	`number of rows in the batch`:        build(13, pair, op("s = Size x"), op("n = Cast s", intAttr("to", 1)), op("y = Div x n")),
	`Slice node "y": the answer would`:   build(15, pair, list("zero", 0), list("one", 1), op("n = Shape x", intAttr("end", 1)), op("y = Slice x zero n one")),
	`would split the rows`:               build(13, input(batch, 3), list("s", 3, -1), op("y = Reshape x s")),
	`does not start with the batch`:      build(13, pair, op("y = Transpose x")),
	`cannot reshape [batch 2] to [1 2]`:  build(13, pair, list("s", 1, 2), op("y = Reshape x s")),
	`index 2 is outside`:                 build(13, pair, list("i", 2), op("y = Gather x i", intAttr("axis", 1))),
	`do not fit shape [batch 3 4]`:       build(13, input(batch, 3, 4), weight("w", floats{1, 2}, 1, 2, 1), op("y = Conv x w")),
	`far more memory`:                    build(13, pair, list("s", 1<<27), op("a = ConstantOfShape s"), op("b = Exp a"), op("c = ReduceSum b"), op("y = Add x c")),
	`computed from the input, not int64`: build(13, pair, op("i = Cast x", intAttr("to", 7)), op("y = Cast i", intAttr("to", 1))),
	`input "a" is not`:                   build(13, pair, op("a = Relu y"), op("y = Add a x")),
	`not an ONNX model`:                  []byte("coral,algae,sand\n"),
}

func TestRefusals(t *testing.T) {
	for want, model := range refusals {
		_, err := Load(model)
		wantError(t, err, want)
	}
}

func TestEveryTruncationIsRefused(t *testing.T) {
	data := EncodeDense("net", randomLayers(3, 4, 2), map[string]string{"classes": "coral,sand"})
	for n := range data {
		_, err := Load(data[:n])
		wantError(t, err, "truncated")
	}
}
