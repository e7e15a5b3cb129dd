// Package vec holds the float32 loops in which the Gaussian processes and the
// networks spend their time.
//
// Each has one plain Go version, and assembly for AVX2 with FMA (chosen at run
// time) and for NEON. [BellProducts] has AVX-512 too. The build tag purego
// selects the plain version.
//
// Nothing allocates or keeps state, so everything is safe for concurrent use.
// An element's result does not depend on its place in the slice or on
// alignment, and a row of a matrix product does not depend on the other rows,
// so work may be split in any way without changing a bit. Results do differ in
// their last bits from one kind of processor to another.
//
// Slices of unequal length are a bug in the caller, and panic. An output may be
// the very same slice as an input only where a function says so; it may never
// overlap one in part.
package vec
