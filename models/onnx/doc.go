// Package onnx runs dense neural networks from ONNX files, and writes them.
//
// A model is checked in full when it is loaded: one that loads will run, and
// one that cannot be run exactly as written is refused with the name of the
// operator, attribute or tensor at fault. A Model is immutable and may be
// shared; each goroutine runs it through a Session of its own.
//
// A model is a function from one row of float32 to another. It has one input,
// whose first axis is the batch and whose other axes have fixed sizes, and its
// answer is its first output: nodes that only serve other outputs are dropped.
// Any number of rows may be run, even if the file fixes the batch size, and a
// row's answer is the same to the bit in any batch. So a graph that mixes rows
// is refused, as is one that leaves arithmetic on constants alone unfolded.
//
// The operators are Add, BatchNormalization, Constant, Div, Dropout, Exp,
// Flatten, Gemm, Identity, LeakyRelu, MatMul, Mul, Relu, Sigmoid, Softmax, Sub
// and Tanh, in opsets 9 to 26. ONNX has no checksum: a flipped bit in a weight
// goes unnoticed.
package onnx
