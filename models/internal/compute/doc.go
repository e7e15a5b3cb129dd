// Package compute holds the algorithms of the ONNX executor: how weights are
// packed, and how products, convolutions and pooling are cut into calls of
// package kernel. They are the same on every processor.
//
// Each function here prepares a [Step] when a model is loaded. A step keeps no
// state and allocates nothing. Images have their channels last. A row's result
// depends neither on the other rows of its batch nor on the number of threads.
package compute
