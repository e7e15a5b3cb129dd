package gp

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/optimize"

	"reefnode/internal/vec"
)

// Hyperprior is a log-normal belief about a kernel's parameters.
type Hyperprior struct {
	Median Kernel
	// Width is the standard deviation of each parameter's logarithm.
	Width float64
	// Freedom is how many independent outputs an observation is worth: fewer
	// than there are if they are tied, as shares that sum to 1 are.
	Freedom float64
	// Steps bounds the evaluations of the likelihood.
	Steps int
}

// Fit returns the most probable kernel given observations, which it reads in
// the order of their points. Its cost is bounded: from a large set it takes a
// scattered sample, for the long lengths, and some clusters, for the short.
func Fit(in Inputs, prior Hyperprior, observations []Observation) Kernel {
	k, params := prior.Median.free()
	if len(observations) == 0 {
		return k
	}
	median := make([]float64, len(params))
	for i, p := range params {
		median[i] = math.Log(*p)
	}
	e := evidence{pairs: pairs{in: in}, kernel: k, params: params, freedom: prior.Freedom}
	batches := batches(in, observations)

	best, least := slices.Clone(median), math.Inf(1)
	gradient := make([]float64, len(params))
	var last []float64
	set := func(logs []float64) {
		for i, p := range params {
			// Far outside the prior the float32 arithmetic would overflow.
			*p = math.Exp(max(median[i]-7, min(logs[i], median[i]+7)))
		}
	}
	cost := 0.0
	visit := func(logs []float64) {
		if slices.Equal(logs, last) {
			return
		}
		last, cost = slices.Clone(logs), 0
		set(logs)
		for i, v := range logs {
			z := (v - median[i]) / prior.Width
			cost += z * z / 2
			gradient[i] = z / prior.Width
		}
		for _, batch := range batches {
			cost += e.cost(batch, gradient)
		}
		if cost < least {
			best, least = last, cost
		}
	}
	// Near the optimum, rounding ends the line search with an error; the best
	// point visited stands either way.
	_, _ = optimize.Minimize(optimize.Problem{
		Func: func(logs []float64) float64 { visit(logs); return cost },
		Grad: func(dst, logs []float64) { visit(logs); copy(dst, gradient) },
	}, median, &optimize.Settings{FuncEvaluations: prior.Steps, GradientThreshold: 0.3}, &optimize.LBFGS{})
	set(best)
	return k
}

// batches picks the groups of observations whose likelihoods are multiplied.
func batches(in Inputs, observations []Observation) [][]Observation {
	const whole, clusters, clusterSize = 320, 4, 96
	rest := slices.SortedFunc(slices.Values(observations), func(a, b Observation) int { return a.Point - b.Point })
	if len(rest) <= whole {
		return [][]Observation{rest}
	}
	rand.New(rand.NewPCG(2, 2)).Shuffle(len(rest), func(i, j int) { rest[i], rest[j] = rest[j], rest[i] })
	picked := [][]Observation{rest[:whole]}
	rest = rest[whole:]
	for len(picked) <= clusters && len(rest) >= clusterSize {
		x0, y0 := in.place(rest[len(rest)/2].Point)
		distance := func(o Observation) float32 {
			x, y := in.place(o.Point)
			return (x-x0)*(x-x0) + (y-y0)*(y-y0)
		}
		slices.SortFunc(rest, func(a, b Observation) int { return cmp.Compare(distance(a), distance(b)) })
		picked, rest = append(picked, rest[:clusterSize]), rest[clusterSize:]
	}
	return picked
}

// evidence computes the marginal likelihood of one batch.
type evidence struct {
	pairs   pairs
	kernel  Kernel
	params  []*float64
	freedom float64

	k, white, y, z, a, t, pull matrix
}

// cost returns the negative log likelihood, and adds its gradient by the
// parameters' logarithms. For C outputs Y, worth F:
//
//	cost  = F·(½·log|K| + tr(YᵀK⁻¹Y)/2C)
//	∂cost = Σ pull∘∂K,  pull = ½F·(K⁻¹ − K⁻¹YYᵀK⁻¹/C)
//
// ∂K is taken by central differences, so a kernel needs no derivatives.
func (e *evidence) cost(batch []Observation, gradient []float64) float64 {
	n, outputs := len(batch), len(batch[0].Values)
	points, noise := make([]int, n), make([]float32, n)
	e.y.shape(n, outputs)
	for i, o := range batch {
		points[i] = o.Point
		vec.Affine(e.y.row(i), o.Values, 1/sqrt(float32(outputs)), 0)
	}
	build := func() {
		e.pairs.cross(&e.k, e.kernel, points, points)
		for i, o := range batch {
			noise[i] = NoiseVariance(e.kernel, o.Noise)
		}
	}
	build()
	e.white.whiten(&e.k, noise)
	e.z.lowerProduct(&e.white, &e.y)
	cost := float64(vec.Dot(e.z.data, e.z.data)) / 2
	for i := range n {
		cost -= math.Log(float64(e.white.row(i)[i]))
	}
	e.t.transposed(&e.white, 1)
	e.pull.product(&e.t, &e.white)
	e.a.product(&e.t, &e.z)
	e.t.transposed(&e.a, -1)
	e.pull.add(&e.a, &e.t)

	const step = 0.05
	for i, p := range e.params {
		centre := *p
		for _, sign := range []float64{1, -1} {
			*p = centre * math.Exp(sign*step)
			build()
			sum := 0.0
			for r := range n {
				sum += float64(vec.Dot(e.pull.row(r), e.k.row(r))) + float64(e.pull.row(r)[r]*noise[r])
			}
			gradient[i] += sign * e.freedom / 2 * sum / (2 * step)
		}
		*p = centre
	}
	return e.freedom * cost
}
