package gp

import (
	"math"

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
//
// Except for the product kernel, ∂K is taken by central differences.
func (e *evidence) cost(batch []Observation, gradient []float64) float64 {
	e.load(batch)
	n := len(batch)
	vec.Affine(e.z.data, e.z.data, 1/sqrt(float32(e.z.cols)), 0)
	cost := float64(vec.Dot(e.z.data, e.z.data)) / 2
	for i := range n {
		cost -= math.Log(float64(e.white.row(i)[i]))
	}
	e.t.transposed(&e.white, 1)
	e.pull.product(&e.t, &e.white)
	e.a.product(&e.t, &e.z)
	e.t.transposed(&e.a, -1)
	e.pull.add(&e.a, &e.t)

	if k, ok := e.kernel.(*Product); ok {
		e.productGradient(k, batch, gradient)
		return e.freedom * cost
	}
	const step = 0.05
	for i, p := range e.params {
		centre := *p
		for _, sign := range []float64{1, -1} {
			*p = centre * math.Exp(sign*step)
			gradient[i] += sign * e.freedom / 2 * e.pulled(batch) / (2 * step)
		}
		*p = centre
	}
	return e.freedom * cost
}

// pulled returns Σ pull∘K for the kernel as it now is. Both are symmetric, so it
// visits only the bands of rows up to the diagonal.
func (e *evidence) pulled(batch []Observation) float64 {
	const band = 48
	sum := 0.0
	for top := 0; top < len(batch); top += band {
		end := min(top+band, len(batch))
		e.pairs.cross(&e.k, e.kernel, e.points[top:end], e.points[:end])
		for r := top; r < end; r++ {
			pull, k := e.pull.row(r), e.k.row(r-top)
			sum += 2*float64(vec.Dot(pull[:top], k[:top])) + float64(vec.Dot(pull[top:end], k[top:]))
			sum += float64(pull[r] * NoiseVariance(e.kernel, batch[r].Noise))
		}
	}
	return sum
}

// productGradient adds Σ pull∘∂K in closed form, from the K that load left. By
// the logarithm of the signal ∂k = 2k, and of a length, k·distance²/length².
func (e *evidence) productGradient(k *Product, batch []Observation, gradient []float64) {
	in := e.pairs.in
	var signal, place, look, noise float64
	for i, a := range e.points {
		pull, cov := e.pull.row(i), e.k.row(i)
		signal, noise = signal+float64(pull[i]*cov[i]), noise+float64(pull[i]*batch[i].Noise)
		x, y := in.place(a)
		for j, b := range e.points[:i] {
			var apart float32
			other := in.look(b)
			for d, v := range in.look(a) {
				apart += (v - other[d]) * (v - other[d])
			}
			bx, by := in.place(b)
			both := 2 * float64(pull[j]*cov[j])
			signal, place, look = signal+both, place+both*float64((x-bx)*(x-bx)+(y-by)*(y-by)), look+both*float64(apart)
		}
	}
	for i, sum := range []float64{2 * signal, place / (k.PlaceLength * k.PlaceLength), look / (k.LookLength * k.LookLength), 2 * k.Noise * k.Noise * noise} {
		gradient[i] += e.freedom / 2 * sum
	}
}
