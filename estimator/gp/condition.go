package gp

// Condition lowers covariances to what they will be after some samples P that
// have yet to be taken:
//
//	K(a, b) −= K(a, P)·(K(P, P) + noise)⁻¹·K(P, b)
//
// among is between n candidates, and toTargets from them to the targets. Each
// row of pending is one sample's covariance with P, the candidates and the
// targets, in that order.
func Condition(among, toTargets []float32, n int, pending, noise []float32) {
	p, targets := len(noise), len(toTargets)/n
	var columns, k, white, u, left, right matrix
	columns.transposed(&matrix{p, p + n + targets, pending}, 1)
	whitened := func(first, count int) *matrix {
		k.transposed(&matrix{count, p, columns.data[first*p : (first+count)*p]}, 1)
		u.lowerProduct(&white, &k)
		return &u
	}
	white.whiten(&matrix{p, p, columns.data[:p*p]}, noise)
	right.scaled(whitened(p, n), 1)
	left.transposed(&right, -1)
	(&matrix{n, n, among}).add(&left, &right)
	(&matrix{n, targets, toTargets}).add(&left, whitened(p+n, targets))
}
