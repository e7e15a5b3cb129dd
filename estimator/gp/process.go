package gp

import (
	"slices"
)

// Layout is what stays fixed about a process as its kernel is refitted.
type Layout struct {
	Inputs  Inputs
	Outputs int
	// Inducing lists the points that carry the kernel's global part; see
	// [Spread]. It may be empty.
	Inducing []int
	// Neighbours is the size of a neighbourhood. Time per point goes with
	// its square, and up to this many observations the posterior is exact.
	Neighbours int
}

// Observation is a noisy reading of every output at one point.
type Observation struct {
	Point  int
	Values []float32
	// Noise is the reading's variance as a multiple of the kernel's noise.
	Noise float32
}

// Process is a posterior: zero mean and the kernel's covariance at first, and
// then conditioned on what is observed.
type Process struct {
	in       Inputs
	kernel   Kernel
	outputs  int
	inducing []int
	capacity int
	basis    matrix // whitens the inducing points: φ(x) = basis·k(inducing, x)

	index   map[int32]int32 // from a point to its row
	points  []int           // of the rows
	rows    []float32       // for each observation, its variance and values
	root    tile
	weights weights
	locals  []*local
}

// New returns a process with no observations.
func New(layout Layout, k Kernel) *Process {
	p := &Process{
		in: layout.Inputs, kernel: k, outputs: layout.Outputs,
		inducing: layout.Inducing, capacity: layout.Neighbours,
		index: map[int32]int32{},
	}
	if p.in.hi == [2]float32{} {
		p.in = p.in.Measured()
	}
	p.root.lo, p.root.hi = p.in.lo, p.in.hi
	m := len(p.inducing)
	l := p.local(0)
	l.pairs.global(&l.k, k, p.inducing, p.inducing)
	// Jitter only moves a little covariance from the global part to the residual.
	jitter := make([]float32, m)
	for i := range jitter {
		jitter[i] = 1e-3*l.k.row(i)[i] + 1e-6
	}
	p.basis.whiten(&l.k, jitter)
	p.weights = weights{precision: make([]float64, m*m), shift: make([]float64, m*p.outputs), stale: true}
	p.weights.root.zero(m, m)
	p.weights.mean.zero(p.outputs, m)
	return p
}

// local returns the scratch space of worker i.
func (p *Process) local(i int) *local {
	for len(p.locals) <= i {
		p.locals = append(p.locals, &local{p: p, pairs: pairs{in: p.in}})
	}
	return p.locals[i]
}

func (p *Process) row(point int) []float32 {
	at := int(p.index[int32(point)]) * (1 + p.outputs)
	return p.rows[at : at+1+p.outputs]
}

// Observe conditions on observations, each of which replaces any earlier one
// at its point. It refactors only the blocks that they fall in, once each.
func (p *Process) Observe(observations ...Observation) {
	l := p.local(0)
	p.points, p.rows = slices.Grow(p.points, len(observations)), slices.Grow(p.rows, len(observations)*(1+p.outputs))
	var touched []*tile
	seen := map[*tile]bool{}
	for _, o := range observations {
		block := p.root.block(p.in, o.Point)
		if !seen[block] {
			seen[block] = true
			touched = append(touched, block)
			p.weights.count(l, block, -1)
		}
		if _, known := p.index[int32(o.Point)]; !known {
			p.index[int32(o.Point)] = int32(len(p.index))
			p.points = append(p.points, o.Point)
			p.rows = append(p.rows, make([]float32, 1+p.outputs)...)
			block.own = append(block.own, o.Point)
		}
		row := p.row(o.Point)
		row[0] = NoiseVariance(p.kernel, o.Noise)
		copy(row[1:], o.Values)
		p.root.notice(p.in, o.Point, p.capacity)
	}
	for _, t := range touched {
		slices.Sort(t.own)
		t.settle(p.in, p.capacity, func(block *tile) { p.weights.count(l, block, 1) })
	}
}

// Surprise reports, for each observation, how far each output lies from what
// all the others predict, and the variance expected of that difference.
//
// With P the inverse of the observations' covariance, these are (Py)ᵢ/Pᵢᵢ and
// 1/Pᵢᵢ. Within a block, Py = Wᵀ(z − G·E[w]) and P = WᵀW − WᵀG·cov(w)·GᵀW.
func (p *Process) Surprise(visit func(point int, residuals []float32, variance float32)) {
	p.weights.solve()
	l := p.local(0)
	var whiteT, minusMean, py, spread matrix
	minusMean.transposed(&p.weights.mean, -1)
	p.root.blocks(func(block *tile) {
		l.condition(block.own)
		whiteT.transposed(&l.white, 1)
		l.z.add(&l.g, &minusMean)
		py.product(&whiteT, &l.z)
		l.minusGT.transposed(&l.g, -1)
		l.t.product(&l.minusGT, &l.white)
		spread.lowerProduct(&p.weights.root, &l.t)
		own, shared := make([]float32, len(block.own)), make([]float32, len(block.own))
		l.white.addSquares(own)
		spread.addSquares(shared)
		for i, point := range block.own {
			variance := 1 / max(own[i]-shared[i], 1e-4*own[i])
			residuals := py.row(i)
			for j := range residuals {
				residuals[j] *= variance
			}
			visit(point, residuals, variance)
		}
	})
}
