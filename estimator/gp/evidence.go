package gp

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"reefnode/internal/vec"
)

// evidence computes the marginal likelihood of one batch.
type evidence struct {
	pairs   pairs
	kernel  Kernel
	params  []*float64
	freedom float64

	points                     []int
	noise                      []float32
	k, white, y, z, a, t, pull matrix
}

// load sets white to L⁻¹ and z to L⁻¹Y.
func (e *evidence) load(batch []Observation) {
	e.y.shape(len(batch), len(batch[0].Values))
	for i, o := range batch {
		copy(e.y.row(i), o.Values)
	}
	e.points, e.noise = e.points[:0], e.noise[:0]
	for _, o := range batch {
		e.points, e.noise = append(e.points, o.Point), append(e.noise, NoiseVariance(e.kernel, o.Noise))
	}
	e.pairs.cross(&e.k, e.kernel, e.points, e.points)
	e.white.whiten(&e.k, e.noise)
	e.z.lowerProduct(&e.white, &e.y)
}

// cost returns the negative log likelihood, and adds its gradient by the
// parameters' logarithms. For C outputs Y, worth F:
//
//	cost  = F·(½·log|K| + tr(YᵀK⁻¹Y)/2C)
//	∂cost = Σ pull∘∂K,  pull = ½F·(K⁻¹ − K⁻¹YYᵀK⁻¹/C)
func (e *evidence) cost(batch []Observation, gradient []float64) float64 {
	e.load(batch)
	n := len(batch)
	vec.Affine(e.z.data, e.z.data, 1/vec.Root(float32(e.z.cols)), 0)
	cost := float64(vec.Dot(e.z.data, e.z.data)) / 2
	for i := range n {
		cost -= math.Log(float64(e.white.row(i)[i]))
	}
	e.t.transposed(&e.white, 1)
	e.pull.zero(n, n)
	for top := 0; top < n; top += 48 { // skipping most of the zeros of both triangles
		rows := min(48, n-top)
		vec.Gemm(top+rows, top+rows, rows, e.t.data[top:], n, e.white.data[top*n:], n, e.pull.data, n)
	}
	e.a.product(&e.t, &e.z)
	e.t.transposed(&e.a, -1)
	e.pull.add(&e.a, &e.t)

	slopes := e.kernel.slopes(e)
	noise := slices.Index(e.params, e.kernel.noise())
	for i, o := range batch {
		slopes[noise] += 2 * *e.params[noise] * *e.params[noise] * float64(e.pull.row(i)[i]*o.Noise)
	}
	floats.AddScaled(gradient, e.freedom/2, slopes)
	return e.freedom * cost
}
