package gp

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"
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

// limit returns how far the logarithm of a parameter may be from its median's: eight
// widths, within reason. Well beyond that, float32 can no longer solve the process.
func (h Hyperprior) limit() float64 { return max(4, min(8*h.Width, 7)) }

// Allows reports whether a kernel is one that [Fit] could return, give or take
// its rounding on a link.
func (h Hyperprior) Allows(k Kernel) bool {
	_, medians := h.Median.free()
	_, params := k.free()
	return slices.EqualFunc(params, medians, func(p, median *float64) bool { return math.Abs(math.Log(*p / *median)) < h.limit()+0.1 })
}

// Fit returns the most probable kernel given some [Batches] of observations.
func Fit(in Inputs, prior Hyperprior, batches ...[]Observation) Kernel {
	k, params := prior.Median.free()
	if len(batches) == 0 {
		return k
	}
	median := make([]float64, len(params))
	for i, p := range params {
		median[i] = math.Log(*p)
	}
	e := evidence{pairs: pairs{in: in}, kernel: k, params: params, freedom: prior.Freedom}

	set := func(logs []float64) {
		for i, p := range params {
			*p = math.Exp(max(median[i]-prior.limit(), min(logs[i], median[i]+prior.limit())))
		}
	}
	set(minimise(median, prior.Steps, func(logs, gradient []float64) (cost float64) {
		set(logs)
		for i, v := range logs {
			z := (v - median[i]) / prior.Width
			cost += z * z / 2
			gradient[i] = z / prior.Width
		}
		for _, batch := range batches {
			cost += e.cost(batch, gradient)
		}
		return cost
	}))
	return k
}

// minimise returns the best of the points that L-BFGS visits. It steps the line
// search itself: the goroutines of optimize.Minimize cost more than a small fit.
func minimise(start []float64, steps int, cost func(x, gradient []float64) float64) []float64 {
	const flat = 0.3 // of the steepest slope
	at := optimize.Location{X: slices.Clone(start), Gradient: make([]float64, len(start))}
	at.F = cost(at.X, at.Gradient)
	best, least, last := slices.Clone(start), at.F, slices.Clone(start)
	search := optimize.LinesearchMethod{NextDirectioner: &optimize.LBFGS{Store: 15}, Linesearcher: &optimize.Bisection{}}
	if !(floats.Norm(at.Gradient, math.Inf(1)) >= flat) {
		return best
	}
	// Near the optimum, rounding ends the line search with an error; the best
	// point visited stands either way.
	for op, err := search.Init(&at); err == nil && steps > 1; op, err = search.Iterate(&at) {
		if op == optimize.MajorIteration && !(floats.Norm(at.Gradient, math.Inf(1)) >= flat) {
			break
		}
		if !slices.Equal(at.X, last) {
			copy(last, at.X)
			steps--
			if at.F = cost(at.X, at.Gradient); at.F < least {
				least = at.F
				copy(best, at.X)
			}
		}
	}
	return best
}

// Gram returns YᵀK⁻¹Y for the observations' values Y, row by row, summed over
// some [Batches]. It is what generalised least squares
// between the columns of Y needs.
func Gram(in Inputs, k Kernel, batches [][]Observation) []float32 {
	e := evidence{pairs: pairs{in: in}, kernel: k}
	var gram matrix
	gram.zero(len(batches[0][0].Values), len(batches[0][0].Values))
	for _, batch := range batches {
		e.load(batch)
		e.t.transposed(&e.z, 1)
		gram.add(&e.t, &e.z)
	}
	return gram.data
}

// Batches picks the groups of observations whose likelihoods are multiplied, whatever
// their order. That bounds the cost of a fit: from a large set it takes a scattered
// sample, for the long lengths, and some clusters, for the short.
func Batches(in Inputs, observations []Observation) [][]Observation {
	const whole, clusters, clusterSize = 320, 4, 96
	rest := slices.Clone(observations)
	slices.SortFunc(rest, func(a, b Observation) int { return a.Point - b.Point })
	if len(rest) <= whole {
		return slices.Collect(slices.Chunk(rest, whole))
	}
	rand.New(rand.NewPCG(2, 2)).Shuffle(len(rest), func(i, j int) { rest[i], rest[j] = rest[j], rest[i] })
	picked := [][]Observation{rest[:whole]}
	rest = rest[whole:]
	keys, spare := make([]uint64, len(rest)), make([]Observation, len(rest))
	for len(picked) <= clusters && len(rest) >= clusterSize {
		x0, y0 := in.place(rest[len(rest)/2].Point)
		// Each key is a distance, whose bits are in the same order, and then an index.
		keys = keys[:len(rest)]
		for i, o := range rest {
			x, y := in.place(o.Point)
			keys[i] = uint64(math.Float32bits((x-x0)*(x-x0)+(y-y0)*(y-y0)))<<32 | uint64(i)
		}
		slices.Sort(keys)
		for i, key := range keys {
			spare[i] = rest[uint32(key)]
		}
		copy(rest, spare)
		picked, rest = append(picked, rest[:clusterSize]), rest[clusterSize:]
	}
	return picked
}
