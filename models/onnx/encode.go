package onnx

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
)

// Opset 13 and its file format are read by every runtime since 2020.
const writtenOpset, writtenIRVersion = 13, 7

// batch stands for a free first axis in a port that is being written.
const batch = -1

// Layer is y = Activation(x·Weights + Bias).
type Layer struct {
	In, Out    int
	Weights    []float32 // In×Out, row-major
	Bias       []float32 // Out values, or none
	Activation string    // an operator, such as "Relu" or "Softmax"; "" for none
}

// EncodeDense writes a chain of one or more layers as a self-contained model
// with a free batch size. The same arguments give the same bytes. The layers
// are not checked: Load refuses those that do not fit together.
func EncodeDense(name string, layers []Layer, metadata map[string]string) []byte {
	graph := message{}.string(graphName, cmp.Or(name, "dense"))
	x := "input"
	for i, l := range layers {
		label := func(part string) string { return fmt.Sprintf("layer%d.%s", i, part) }
		inputs := []string{x, label("weights")}
		graph = graph.bytes(graphInitializer, encodeTensor(label("weights"), l.Weights, l.In, l.Out))
		if len(l.Bias) > 0 {
			inputs = append(inputs, label("bias"))
			graph = graph.bytes(graphInitializer, encodeTensor(label("bias"), l.Bias, l.Out))
		}
		if x = label("output"); i == len(layers)-1 {
			x = "output"
		}
		if l.Activation == "" {
			graph = graph.bytes(graphNode, encodeNode("Gemm", x, inputs...))
		} else {
			graph = graph.bytes(graphNode, encodeNode("Gemm", label("sum"), inputs...))
			graph = graph.bytes(graphNode, encodeNode(l.Activation, x, label("sum")))
		}
	}
	graph = graph.bytes(graphInput, encodePort("input", float32Type, batch, layers[0].In))
	graph = graph.bytes(graphOutput, encodePort("output", float32Type, batch, layers[len(layers)-1].Out))
	return encodeModel(graph, writtenOpset, metadata)
}

// encodeModel puts the opset last: as it is required, a file cut short
// anywhere is refused.
func encodeModel(graph message, opset int, metadata map[string]string) []byte {
	m := message{}.int(modelIRVersion, writtenIRVersion).string(modelProducerName, "reefnode")
	m = append(m, encodeMetadata(metadata)...)
	return m.bytes(modelGraph, graph).bytes(modelOpsetImport, message{}.int(opsetVersion, opset))
}

func encodeEntry(key, value string) message {
	return message{}.string(entryKey, key).string(entryValue, value)
}

func encodeNode(op, output string, inputs ...string) message {
	var m message
	for _, name := range inputs {
		m = m.string(nodeInput, name)
	}
	return m.string(nodeOutput, output).string(nodeOpType, op)
}

func encodeTensor(name string, values []float32, dims ...int) message {
	var m message
	for _, d := range dims {
		m = m.int(tensorDims, d)
	}
	raw := make([]byte, 0, 4*len(values))
	for _, v := range values {
		raw = binary.LittleEndian.AppendUint32(raw, math.Float32bits(v))
	}
	return m.int(tensorDataType, int(float32Type)).string(tensorName, name).bytes(tensorRawData, raw)
}

func encodePort(name string, elem dataType, dims ...int) message {
	var axes message
	for _, d := range dims {
		if d == batch {
			axes = axes.bytes(shapeDim, message{}.string(dimParam, "batch"))
		} else {
			axes = axes.bytes(shapeDim, message{}.int(dimValue, d))
		}
	}
	tensorType := message{}.int(tensorTypeElem, int(elem)).bytes(tensorTypeShape, axes)
	return message{}.string(valueInfoName, name).bytes(valueInfoType, message{}.bytes(typeTensor, tensorType))
}
