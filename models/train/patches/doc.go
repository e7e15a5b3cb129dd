// Package patches trains an encoder of raster patches without labels, by the
// four learners of Liang et al., and writes it as ONNX.
//
// The autoencoder reconstructs a patch; the location-guided one also draws the
// features of nearby patches together. SimCLR tells two views of one patch from
// the views of others; GeoCLR takes the second view from a nearby patch. With a
// radius of 0 each guided learner is the plain one, bit for bit.
//
// Each step draws from the seed and its own number, so a seed gives the same
// bytes on one build and kind of processor, at any number of threads and
// however often training is stopped and resumed.
package patches
