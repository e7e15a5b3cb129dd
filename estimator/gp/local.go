package gp

import (
	"slices"
)

// local is the residual process conditioned on one neighbourhood N. With Φ the
// neighbours' φ as columns, and W whitening their residual and noise,
//
//	WᵀW = (K − ΦᵀΦ + noise)⁻¹,  G = WΦᵀ,  z = Wy
//
// a point x has v = W·k(N, x) − Gφ, and then
//
//	mean     = zᵀv + φ̃ᵀ·E[w]
//	variance = k(x, x) − |φ|² − |v|² + φ̃ᵀ·cov(w)·φ̃,  φ̃ = φ − Gᵀv
//
// It is also one goroutine's scratch space.
type local struct {
	p     *Process
	pairs pairs
	// entered is the leaf that it is conditioned on, as of a version, or nil.
	entered *tile
	version int

	points                []int
	noise                 []float32
	white, g, z           matrix
	minusG, minusGT, zT   matrix
	k, phi, phiT, y, v, t matrix
}

// features sets l.phi to φ, a column for each point.
func (l *local) features(points []int) {
	if len(l.p.inducing) == 0 {
		l.phi.shape(0, len(points))
		return
	}
	l.pairs.global(&l.k, l.p.kernel, l.p.inducing, points)
	l.phi.lowerProduct(&l.p.basis, &l.k)
}

// condition sets W, G and z for observed points.
func (l *local) condition(points []int) {
	p := l.p
	l.entered = nil
	l.points = append(l.points[:0], points...)
	l.noise = l.noise[:0]
	l.y.shape(len(points), p.outputs)
	for i, point := range l.points {
		row := p.row(point)
		l.noise = append(l.noise, row[0])
		copy(l.y.row(i), row[1:])
	}
	l.features(l.points)
	l.phiT.transposed(&l.phi, 1)
	l.t.scaled(&l.phi, -1)
	l.pairs.cross(&l.k, p.kernel, l.points, l.points)
	l.k.add(&l.phiT, &l.t)
	l.white.whiten(&l.k, l.noise)
	l.g.lowerProduct(&l.white, &l.phiT)
	l.z.lowerProduct(&l.white, &l.y)
}

// enter conditions on a leaf's neighbourhood, ready for evaluate.
func (l *local) enter(leaf *tile) {
	if leaf == l.entered && leaf.version == l.version {
		return
	}
	l.points = l.points[:0]
	for _, n := range leaf.near {
		l.points = append(l.points, n.point())
	}
	l.condition(l.points)
	l.minusG.scaled(&l.g, -1)
	l.minusGT.transposed(&l.g, -1)
	l.zT.transposed(&l.z, 1)
	l.entered, l.version = leaf, leaf.version
}

// stripWidth is how many points are evaluated together.
const stripWidth = 96

// strip holds what a neighbourhood says about some points, a column for each.
// It stays true until that neighbourhood changes.
type strip struct {
	reduced  matrix    // φ̃
	mean     matrix    // zᵀv
	variance []float32 // of the residual; complete adds the global part's
}

// evaluate fills a strip, leaving φ in l.phi and v in l.v.
func (l *local) evaluate(s *strip, points []int) {
	l.features(points)
	l.pairs.cross(&l.k, l.p.kernel, l.points, points)
	l.v.lowerProduct(&l.white, &l.k)
	l.v.add(&l.minusG, &l.phi)
	s.reduced.scaled(&l.phi, 1)
	s.reduced.add(&l.minusGT, &l.v)
	s.mean.product(&l.zT, &l.v)

	s.variance = slices.Grow(s.variance[:0], len(points))[:len(points)]
	clear(s.variance)
	l.phi.addSquares(s.variance)
	l.v.addSquares(s.variance)
	for i, point := range points {
		s.variance[i] = max(l.p.kernel.variance(l.pairs.look(point))-s.variance[i], 0)
	}
}

// complete adds the global part to a strip, and stores the result at slots.
func (l *local) complete(s *strip, slots []int32, into *Prediction) {
	w := &l.p.weights
	l.y.scaled(&s.mean, 1)
	l.y.add(&w.mean, &s.reduced)
	l.t.lowerProduct(&w.root, &s.reduced)
	l.t.addSquares(s.variance)
	into.store(slots, l.y.data, s.variance)
}
