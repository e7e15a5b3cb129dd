// Package onnx runs neural networks from ONNX files, and writes them.
//
// A model is checked in full when it is loaded: one that loads will run, and
// one that cannot be run as written is refused with the name of the operator,
// attribute or tensor at fault. A Model is immutable and may be shared; each
// goroutine runs it through a Session of its own.
//
// A model is a function from one row of float32 to another. It has one input,
// whose first axis is the batch and whose other axes have fixed sizes, and its
// answer is its first output of real numbers. Any number of rows may be run,
// even if the file fixes the batch size, and a row's answer is the same to the
// bit in any batch and on any number of threads. So a graph that mixes the rows
// of a free batch is refused.
//
// Loading goes through these stages: decode.go reads the file, and select.go
// keeps what the answer needs. compile.go lowers each node by the table in
// operators.go, folding constants as it goes, to views (value.go), layers
// (layer.go) and steps of package compute. program.go packs the weights and lays
// out the memory, and runner.go runs it. With the build tag ort, ONNX Runtime
// takes over after select.go. docs/onnx.md lists the operators and the limits.
package onnx
