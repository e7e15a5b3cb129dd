package gp

import (
	"slices"

	"reefnode/internal/vec"
)

// chain is a [Watch] on a process that is exact. It conditions on one observation
// after another, each of which adds a row to W, to z = W·y and to V = W·k(N, points):
//
//	mean = zᵀV,  variance = k(x, x) − Σ V²
//
// One that is replaced is taken off with those after it, and put back last. It is
// nearly always among the latest.
type chain struct {
	across, among pairs // to the watched points, and to the observed

	order, observed []int     // the process's rows in the order taken, and their points
	rows            []float32 // of the process, as they were when they were taken
	white, z, v     matrix
	prior           []float32
	mean            matrix // a row per output
	explained       []float32
	k, minusLead    matrix
}

func newChain(p *Process, points []int) *chain {
	c := &chain{across: pairs{in: p.in, kept: true}, among: pairs{in: p.in}, explained: make([]float32, len(points))}
	for _, point := range points {
		c.prior = append(c.prior, p.kernel.variance(c.among.look(point)))
	}
	c.white.cols, c.z.cols, c.v.cols = p.capacity, p.outputs, len(points)
	c.mean.zero(p.outputs, len(points))
	return c
}

// predict catches up with the process, and stores its posterior at the points.
func (c *chain) predict(p *Process, points []int, into *Prediction) {
	width, valid := 1+p.outputs, 0
	stands := func(i int) bool { return slices.Equal(c.rows[i*width:][:width], p.rows[c.order[i]*width:][:width]) }
	for valid < len(c.order) && stands(valid) {
		valid++
	}
	var again, changed []int
	for i := valid; i < len(c.order); i++ {
		if stands(i) {
			again = append(again, c.order[i])
		} else {
			changed = append(changed, c.order[i])
		}
	}
	for row := len(c.order); row < len(p.points); row++ {
		changed = append(changed, row)
	}
	if valid < len(c.order) {
		c.cut(valid, width)
	}
	for _, row := range append(again, changed...) {
		c.extend(p, row, points)
	}
	variances := into.Variance[:len(c.prior)]
	for i, explained := range c.explained[:len(variances)] {
		if variances[i] = c.prior[i] - explained; variances[i] < 0 {
			variances[i] = 0
		}
	}
	for j := range p.outputs {
		means, at := into.Mean, j
		for _, mean := range c.mean.row(j) {
			means[at], at = mean, at+p.outputs
		}
	}
}

// cut keeps the first n observations. The sums start afresh, so that no rounding builds up.
func (c *chain) cut(n, width int) {
	c.order, c.observed, c.rows = c.order[:n], c.observed[:n], c.rows[:n*width]
	for _, m := range []*matrix{&c.white, &c.z, &c.v} {
		m.shape(n, m.cols)
	}
	c.k.transposed(&c.z, 1)
	c.mean.product(&c.k, &c.v)
	clear(c.explained)
	c.v.addSquares(c.explained)
}

// extend conditions on one more observation. With l = W·k(N, point), its row of z is
// (y − lᵀz)/d and that of V is (k − lᵀV)/d, for the d of [matrix.whitenRow].
func (c *chain) extend(p *Process, index int, points []int) {
	n, row := len(c.order), p.row(p.points[index])
	c.order, c.observed, c.rows = append(c.order, index), append(c.observed, p.points[index]), append(c.rows, row...)
	c.among.cross(&c.k, p.kernel, c.observed[n:], c.observed)
	c.minusLead.shape(1, n)
	c.white.grow()
	scale := c.white.whitenRow(0, n, c.k.data, row[0], c.minusLead.data)
	solve := func(m *matrix, given []float32) []float32 {
		last := m.grow()
		copy(last, given)
		vec.Gemm(1, m.cols, n, c.minusLead.data, n, m.data, m.cols, last, m.cols)
		vec.Affine(last, last, scale, 0)
		return last
	}
	c.across.cross(&c.k, p.kernel, c.observed[n:], points)
	v := solve(&c.v, c.k.data)
	vec.MulAdd(c.explained, v, v)
	for j, z := range solve(&c.z, row[1:]) {
		vec.Axpy(z, v, c.mean.row(j))
	}
}
