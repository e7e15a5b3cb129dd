// Package gp is Gaussian-process regression over a fixed set of points, at a
// cost per observation that does not grow with their number.
//
// A [Process] has several outputs that share one kernel. It splits the field
// into a global part, carried by the weights w of a few inducing points, and a
// residual, which keeps whatever covariance they miss:
//
//	f(x) = φ(x)ᵀw + r(x),  w ~ N(0, I),  cov r = k(x, x′) − φ(x)ᵀφ(x′)
//
// The residual is exact within a neighbourhood and ignored beyond it. So with
// no more observations than one neighbourhood holds, the result is the exact
// posterior; with more, every observation still informs w, and each point is
// conditioned on those around it.
//
// The posterior depends on what was observed, never on the order. Arithmetic
// is float32, and values should be scaled to a variance near 1. A Process is
// not safe for concurrent use.
package gp
