// Package spectra trains spectral models on a library and writes them as ONNX
// files, with the paper's comparisons of methods if they are asked for.
package spectra
