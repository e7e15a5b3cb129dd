package gp

import (
	"slices"

	"reefnode/internal/vec"
)

// Design says how much any set S of readings would reduce the weighted sum of
// the targets' variances, before they are taken:
//
//	gain(S) = tr((K + noise)⁻¹·M) over S,  M = C·diag(weights)·Cᵀ
//
// K is the covariance among the candidates, and C that from them to the targets.
// Many sets that differ a little are scored by [Design.Fix] on what they share,
// then [Design.Extra] on the rest of each.
type Design struct {
	k, m matrix

	// Of the fixed readings F: W, with WᵀW = (K + noise)⁻¹, and −½·W·M·Wᵀ.
	fixed          []int32
	whiteT, minusG matrix

	slot               []int32 // a candidate's place in points, or −1
	points             []int32
	noise              []float32
	kx, mx, white      matrix
	u, z, a, b, km, mm matrix
}

// Reading is a sample that might be taken at a candidate.
type Reading struct {
	Candidate int32
	Precision float32 // one over the variance of its own noise
}

// Reset starts on n new candidates. among is their covariance, and toTargets
// that to each target, already times the root of its weight. The design keeps
// among, whose diagonal should hold any error that a candidate's readings share.
func (d *Design) Reset(among, toTargets []float32, n int) {
	d.k = matrix{n, n, among}
	c := matrix{n, len(toTargets) / n, toTargets}
	d.m.zero(n, n)
	// M is symmetric, so half of it is multiplied out and half copied.
	const band = 96
	for left := 0; left < n; left += band {
		right := min(left+band, n)
		d.a.transposed(&matrix{right - left, c.cols, c.data[left*c.cols : right*c.cols]}, 1)
		vec.Gemm(n-left, right-left, c.cols, c.data[left*c.cols:], c.cols, d.a.data, d.a.cols, d.m.data[left*n+left:], n)
		for i := right; i < n; i++ {
			for j, v := range d.m.row(i)[left:right] {
				d.m.data[(left+j)*n+i] = v
			}
		}
	}
	d.slot = slices.Repeat([]int32{-1}, n)
	d.Fix(nil)
}

// pick sets m to a's entries at some rows and columns.
func (m *matrix) pick(a *matrix, rows, cols []int32) {
	m.shape(len(rows), len(cols))
	for i, r := range rows {
		from, to := a.row(int(r)), m.row(i)
		for j, c := range cols {
			to[j] = from[c]
		}
	}
}

// pool lists the candidates of some readings once each, with the noise of all
// their readings together.
func (d *Design) pool(candidates []int32, readings []Reading) []int32 {
	candidates, d.noise = candidates[:0], d.noise[:0]
	for _, r := range readings {
		if i := slices.Index(candidates, r.Candidate); i >= 0 {
			d.noise[i] += r.Precision
		} else {
			candidates, d.noise = append(candidates, r.Candidate), append(d.noise, r.Precision)
		}
	}
	for i, precision := range d.noise {
		d.noise[i] = 1 / precision
	}
	return candidates
}

// gain returns tr(W·M·Wᵀ) over pooled candidates, leaving W in d.white and W·M in d.a.
func (d *Design) gain(k, m *matrix, candidates []int32) float64 {
	d.kx.pick(k, candidates, candidates)
	d.mx.pick(m, candidates, candidates)
	d.white.whiten(&d.kx, d.noise)
	d.a.lowerProduct(&d.white, &d.mx)
	return float64(vec.Dot(d.a.data, d.white.data))
}

// Alone returns the gain of one reading, given no others.
func (d *Design) Alone(r Reading) float32 {
	return d.m.row(int(r.Candidate))[r.Candidate] / (d.k.row(int(r.Candidate))[r.Candidate] + 1/r.Precision)
}

// Fix returns the gain of some readings, and takes them as given from here on,
// in place of any fixed before.
func (d *Design) Fix(readings []Reading) float64 {
	d.fixed = d.pool(d.fixed, readings)
	gain := d.gain(&d.k, &d.m, d.fixed)
	d.whiteT.transposed(&d.white, 1)
	d.b.scaled(&d.a, -0.5)
	d.minusG.product(&d.b, &d.whiteT)
	return gain
}

// Extra adds to each of gains what that set gives beyond the fixed readings.
//
// With u = K(x, F)·Wᵀ and z = M(x, F)·Wᵀ − ½·u·W·M·Wᵀ, conditioning on F leaves
//
//	K′(x, y) = K(x, y) − u(x)·u(y),  M′(x, y) = M(x, y) − u(x)·z(y) − z(x)·u(y)
func (d *Design) Extra(sets [][]Reading, gains []float64) {
	d.points = d.points[:0]
	for _, set := range sets {
		for _, r := range set {
			if d.slot[r.Candidate] < 0 {
				d.slot[r.Candidate], d.points = int32(len(d.points)), append(d.points, r.Candidate)
			}
		}
	}
	d.a.pick(&d.k, d.points, d.fixed)
	d.u.product(&d.a, &d.whiteT)
	d.a.pick(&d.m, d.points, d.fixed)
	d.z.product(&d.a, &d.whiteT)
	d.z.add(&d.u, &d.minusG)
	d.km.pick(&d.k, d.points, d.points)
	d.mm.pick(&d.m, d.points, d.points)
	d.a.transposed(&d.u, -1)
	d.km.add(&d.u, &d.a)
	d.mm.add(&d.z, &d.a)
	d.a.transposed(&d.z, -1)
	d.mm.add(&d.u, &d.a)
	var own []int32
	for i, set := range sets {
		own = d.pool(own, set)
		for j, candidate := range own {
			own[j] = d.slot[candidate]
		}
		gains[i] += d.gain(&d.km, &d.mm, own)
	}
	for _, candidate := range d.points {
		d.slot[candidate] = -1
	}
}
