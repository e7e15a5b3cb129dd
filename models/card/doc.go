// Package card is what a model says about itself in its ONNX metadata: how to
// feed it, what its outputs mean, and one answer that it is known to give.
//
// ONNX has no checksum, and exporters have written wrong graphs without a word.
// So every load runs the reference input and compares the output.
package card
