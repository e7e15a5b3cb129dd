// Package site is everything known about a place before the dive: prior
// layers on one metric grid, which cells are mapped, a chart of where a
// vehicle may go, and the spectral models as ONNX bytes.
//
// A Site is written once by prepare and never changed; it is safe to share
// between goroutines. Its file is self-contained, versioned and checksummed:
// Decode returns the site that was encoded or an error, never part of one.
package site
