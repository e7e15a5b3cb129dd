package main

import (
	"math"
	"math/rand/v2"

	"reefnode/models/onnx"
)

// network writes a published architecture with random weights, as PyTorch's
// exporter would: batch norm is already folded into the convolutions.
type network struct {
	*onnx.Graph
	rng *rand.Rand
}

// tensor is a value's name, and its channels.
type tensor struct {
	name     string
	channels int
}

func newNetwork(shape ...int) (network, tensor) {
	return network{onnx.NewGraph("bench", shape...), rand.New(rand.NewPCG(6, 6))}, tensor{onnx.Input, shape[0]}
}

func (n network) encode(y tensor) []byte { return n.Encode(y.name, []int{y.channels}, nil) }

// random keeps the spread of a sum of so many terms as it was.
func (n network) random(terms int, shape ...int) string {
	size := 1
	for _, s := range shape {
		size *= s
	}
	values, bound := make([]float32, size), float32(math.Sqrt(3/float64(terms)))
	for i := range values {
		values[i] = bound * (2*n.rng.Float32() - 1)
	}
	return n.Floats(values, shape...)
}

func (n network) apply(op string, x tensor, more ...string) tensor {
	switch op {
	case "":
		return x
	case "SiLU":
		return n.apply("Mul", x, n.apply("Sigmoid", x).name)
	case "HardSwish":
		return n.apply("Mul", x, n.apply("HardSigmoid", x).name)
	case "HardSigmoid":
		return tensor{n.Node(op, onnx.Attributes{"alpha": float32(1. / 6)}, x.name), x.channels}
	}
	return tensor{n.Node(op, nil, append([]string{x.name}, more...)...), x.channels}
}

func (n network) dense(x tensor, out int, activation string) tensor {
	y := n.Node("Gemm", onnx.Attributes{"transB": 1}, x.name, n.random(x.channels, out, x.channels), n.random(10, out))
	return n.apply(activation, tensor{y, out})
}

func window(size, stride, pad int) onnx.Attributes {
	return onnx.Attributes{"kernel_shape": []int{size, size}, "strides": []int{stride, stride}, "pads": []int{pad, pad, pad, pad}}
}

func (n network) conv(x tensor, out, size, stride, groups int, activation string) tensor {
	attributes, each := window(size, stride, size/2), x.channels/groups
	if attributes["group"] = groups; size == 11 {
		attributes = window(size, stride, 2) // AlexNet's first
	}
	y := n.Node("Conv", attributes, x.name, n.random(each*size*size, out, each, size, size), n.random(10, out))
	return n.apply(activation, tensor{y, out})
}

func (n network) pool(x tensor, pad int) tensor {
	return tensor{n.Node("MaxPool", window(3, 2, pad), x.name), x.channels}
}

func (n network) features(x tensor) tensor {
	return n.apply("Flatten", n.apply("GlobalAveragePool", x))
}

// inverted is the block of MobileNetV3 and EfficientNet; squeezed is 0 for no gate.
func (n network) inverted(x tensor, size, wide, out, stride, squeezed int, activation, inner, gate string) tensor {
	y := x
	if wide != x.channels {
		y = n.conv(y, wide, 1, 1, 1, activation)
	}
	if y = n.conv(y, wide, size, stride, wide, activation); squeezed > 0 {
		y = n.apply("Mul", y, n.conv(n.conv(n.apply("GlobalAveragePool", y), squeezed, 1, 1, 1, inner), wide, 1, 1, 1, gate).name)
	}
	if y = n.conv(y, out, 1, 1, 1, ""); stride == 1 && out == x.channels {
		y = n.apply("Add", y, x.name)
	}
	return y
}

func denseEncoder() []byte {
	n, x := newNetwork(92)
	return n.encode(n.dense(n.dense(n.dense(x, 64, "Relu"), 32, "Relu"), 3, ""))
}

func resNet18() []byte {
	n, x := newNetwork(3, 224, 224)
	x = n.pool(n.conv(x, 64, 7, 2, 1, "Relu"), 1)
	for _, out := range []int{64, 64, 128, 128, 256, 256, 512, 512} {
		stride := out / x.channels
		y := n.conv(n.conv(x, out, 3, stride, 1, "Relu"), out, 3, 1, 1, "")
		if stride > 1 {
			x = n.conv(x, out, 1, stride, 1, "")
		}
		x = n.apply("Relu", n.apply("Add", y, x.name))
	}
	return n.encode(n.dense(n.features(x), 1000, ""))
}

func alexNet() []byte {
	n, x := newNetwork(3, 224, 224)
	x = n.pool(n.conv(n.pool(n.conv(x, 64, 11, 4, 1, "Relu"), 0), 192, 5, 1, 1, "Relu"), 0)
	for _, out := range []int{384, 256, 256} {
		x = n.conv(x, out, 3, 1, 1, "Relu")
	}
	x = tensor{n.apply("Flatten", n.pool(x, 0)).name, 256 * 6 * 6}
	return n.encode(n.dense(n.dense(n.dense(x, 4096, "Relu"), 4096, "Relu"), 1000, ""))
}

func mobileNetV3Small() []byte {
	n, x := newNetwork(3, 224, 224)
	x = n.conv(x, 16, 3, 2, 1, "HardSwish")
	for i, b := range [][5]int{
		{3, 16, 16, 2, 8}, {3, 72, 24, 2, 0}, {3, 88, 24, 1, 0}, {5, 96, 40, 2, 24}, {5, 240, 40, 1, 64}, {5, 240, 40, 1, 64},
		{5, 120, 48, 1, 32}, {5, 144, 48, 1, 40}, {5, 288, 96, 2, 72}, {5, 576, 96, 1, 144}, {5, 576, 96, 1, 144},
	} {
		activation := "HardSwish"
		if i < 3 {
			activation = "Relu"
		}
		x = n.inverted(x, b[0], b[1], b[2], b[3], b[4], activation, "Relu", "HardSigmoid")
	}
	return n.encode(n.dense(n.dense(n.features(n.conv(x, 576, 1, 1, 1, "HardSwish")), 1024, "HardSwish"), 1000, ""))
}

func efficientNetB0() []byte {
	n, x := newNetwork(3, 224, 224)
	x = n.conv(x, 32, 3, 2, 1, "SiLU")
	for _, s := range []struct{ widening, size, stride, out, blocks int }{
		{1, 3, 1, 16, 1}, {6, 3, 2, 24, 2}, {6, 5, 2, 40, 2}, {6, 3, 2, 80, 3}, {6, 5, 1, 112, 3}, {6, 5, 2, 192, 4}, {6, 3, 1, 320, 1},
	} {
		for range s.blocks {
			x, s.stride = n.inverted(x, s.size, s.widening*x.channels, s.out, s.stride, x.channels/4, "SiLU", "SiLU", "Sigmoid"), 1
		}
	}
	return n.encode(n.dense(n.features(n.conv(x, 1280, 1, 1, 1, "SiLU")), 1000, ""))
}
