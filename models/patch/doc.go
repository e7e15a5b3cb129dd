// Package patch cuts georeferenced patches from rasters of any resolutions, and
// turns them into features with an ONNX encoder, after Liang et al.
//
// Resampling is of zero order: a pixel is constant over its footprint, and a
// patch's sample is the mean over its own square. A gap takes the mean of the
// rest of its channel in that patch, so that a coast or the edge of a swath is
// no cliff. A channel with no data in a patch takes its mean over the site.
package patch
