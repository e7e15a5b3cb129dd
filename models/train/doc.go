// Package train fits models to a spectral library and writes them as ONNX.
//
// The encoder is PCA or a variational autoencoder, and the unmixer a network or
// least squares; [Fit] can pick among them by validation error.
//
// A seed gives the same bytes on one build and kind of processor. Training is
// bounded by a count of steps, so a large library costs only the passes that
// read it.
//
// The unmixer's reported error is measured on rows that it was not trained on,
// but that did choose when to stop. A class with fewer than five rows has none
// to spare, and is scored on fresh mixtures of the rows it was trained on: that
// figure says how well linear mixing was learnt, not how the class varies in
// the field.
package train
