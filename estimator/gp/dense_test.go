package gp

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"
)

// covariance is each kernel's formula, as its comment gives it.
func covariance(in Inputs, kernel Kernel, a, b int) float64 {
	ax, ay := in.place(a)
	bx, by := in.place(b)
	apart := math.Hypot(float64(ax-bx), float64(ay-by))
	var dot, square float64
	for d, v := range in.Look(nil, a) {
		u, w := float64(v), float64(in.Look(nil, b)[d])
		if k, ok := kernel.(*Additive); ok {
			relevance := k.Relevance[min(d, in.Dims-2)]
			u, w = u*relevance, w*relevance
		}
		dot, square = dot+u*w, square+(u-w)*(u-w)
	}
	if k, ok := kernel.(*Product); ok {
		return k.Signal * k.Signal * math.Exp(-apart*apart/(2*k.PlaceLength*k.PlaceLength)-square/(2*k.LookLength*k.LookLength))
	}
	k := kernel.(*Additive)
	matern := func(r float64) float64 { return (1 + math.Sqrt(3)*r) * math.Exp(-math.Sqrt(3)*r) }
	apart /= k.PlaceLength
	return k.Offset*k.Offset + k.Linear*k.Linear*dot +
		k.Look*k.Look*matern(math.Sqrt(square)/k.LookLength) + k.Place*k.Place*matern(apart)
}

// dense is the textbook Gaussian process, in float64.
type dense struct {
	in       Inputs
	kernel   Kernel
	observed []Observation
	factor   mat.Cholesky
}

func newDense(in Inputs, k Kernel, observed []Observation) *dense {
	d := &dense{in: in, kernel: k, observed: observed}
	gram := mat.NewSymDense(len(observed), nil)
	for i, a := range observed {
		for j, b := range observed[:i+1] {
			gram.SetSym(i, j, covariance(in, k, a.Point, b.Point))
		}
		gram.SetSym(i, i, gram.At(i, i)+float64(NoiseVariance(k, a.Noise)))
	}
	if !d.factor.Factorize(gram) {
		panic("the covariance is not positive definite")
	}
	return d
}

// weights returns k(observed, point), and K⁻¹ times it.
func (d *dense) weights(point int) (k, solved *mat.VecDense) {
	k, solved = mat.NewVecDense(len(d.observed), nil), new(mat.VecDense)
	for i, o := range d.observed {
		k.SetVec(i, covariance(d.in, d.kernel, o.Point, point))
	}
	if err := d.factor.SolveVecTo(solved, k); err != nil {
		panic(err)
	}
	return k, solved
}

func (d *dense) mean(point, output int) float64 {
	_, w := d.weights(point)
	sum := 0.0
	for i, o := range d.observed {
		sum += w.AtVec(i) * float64(o.Values[output])
	}
	return sum
}

func (d *dense) between(a, b int) float64 {
	k, _ := d.weights(a)
	_, w := d.weights(b)
	return covariance(d.in, d.kernel, a, b) - mat.Dot(k, w)
}

// lattice returns side × side points 30 apart, whose looks vary smoothly with
// some noise.
func lattice(rng *rand.Rand, side, features int) Inputs {
	in := Inputs{Dims: 2 + features}
	for i := range side * side {
		x, y := float64(i%side), float64(i/side)
		in.Values = append(in.Values, float32(30*x), float32(30*y))
		for d := range features {
			wave := math.Sin(x/float64(2+d) + 3*math.Cos(y/float64(5-d%4)))
			in.Values = append(in.Values, float32(0.6*wave+0.15*rng.NormFloat64()))
		}
	}
	return in
}

// truth is a field that is part look and part place.
func truth(in Inputs, point, output int) float64 {
	x, y := in.place(point)
	v := 0.4 * math.Sin(float64(x)/90+float64(output)) * math.Cos(float64(y)/70)
	for d, u := range in.look(point) {
		v += math.Sin(float64(1+output+d)) * math.Tanh(2*float64(u))
	}
	return v
}

func observe(rng *rand.Rand, in Inputs, count, outputs int, noise float64) []Observation {
	var all []Observation
	for _, point := range rng.Perm(len(in.Values) / in.Dims)[:count] {
		o := Observation{Point: point, Noise: float32(0.5 + rng.Float64())}
		for j := range outputs {
			o.Values = append(o.Values, float32(truth(in, point, j)+noise*rng.NormFloat64()))
		}
		all = append(all, o)
	}
	return all
}

func randomKernel(rng *rand.Rand, features int) Kernel {
	about := func(v float64) float64 { return v * math.Exp(0.6*rng.NormFloat64()) }
	if rng.IntN(4) == 0 {
		return &Product{about(1), about(300), about(1), about(0.2)}
	}
	k := &Additive{about(0.5), about(0.6), about(0.6), about(1.5), about(0.4), about(150), about(0.15), nil}
	for range features {
		k.Relevance = append(k.Relevance, about(1))
	}
	return k
}

func everyPoint(in Inputs) []int {
	points := make([]int, len(in.Values)/in.Dims)
	for i := range points {
		points[i] = i
	}
	return points
}
