// Package kernel holds the innermost loops of the ONNX executor and of training.
// Everything that decides what they run on is in packages compute and net.
//
// Each loop has a plain Go version and one in assembly. The assembly is written
// once, in the files that kernels.h includes, in macros that
// avx512_amd64.s, avx2_amd64.s and neon_arm64.s define for their processors.
// The build tag purego selects the plain versions.
//
// Nothing allocates. An element's result does not depend on its place in a
// call, so work may be split in any way without changing a bit. Each function
// checks that its slices hold what it will touch, and panics otherwise.
package kernel
