// Package layer holds the arithmetic of the dense layers that are trained here,
// and the optimiser.
//
// Matrices are row-major, with a row for each member of a batch. Results go
// into the caller's storage, nothing allocates, and a NaN is passed on. The
// caller sees to it that the sizes agree.
package layer
