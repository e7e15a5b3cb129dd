// Package estimator is the live habitat map.
//
// Each sample is encoded and merged into a summary of its cell. A channel is a
// Gaussian process over position and the prior's features that reads those
// summaries: one for spectral features, one for the cover unmixed from them,
// one for cover in photos, one for cover that was labelled.
// Cover is decoded from each channel that has any, and fused by precision.
// Photos and labels also see each cell's terrain, or its learned features, which
// [Map.Classifier] offers to other classifiers too.
//
// The map is a function of the site, the summaries and the last [Tuning],
// whatever order the samples came in. Adding a sample only updates its
// summary; the posterior catches up when it is next read, and cells are
// predicted only when asked for. A Map is not safe for concurrent use.
package estimator
