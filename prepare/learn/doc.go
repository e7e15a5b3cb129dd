// Package learn is the `train patches` job: rasters to a patch encoder, and the
// grid of experiments of Liang et al. It reads the rasters as package prepare
// does, so an encoder meets in a site exactly what it was trained on.
package learn
