package gp

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
)

// denseCost is the negative log marginal likelihood, less its constant.
func denseCost(in Inputs, k Kernel, observed []Observation) float64 {
	d := newDense(in, k, observed)
	y, solved := mat.NewVecDense(len(observed), nil), new(mat.VecDense)
	for i, o := range observed {
		y.SetVec(i, float64(o.Values[0]))
	}
	if err := d.factor.SolveVecTo(solved, y); err != nil {
		panic(err)
	}
	return (d.factor.LogDet() + mat.Dot(y, solved)) / 2
}

func TestEvidenceAndItsGradient(t *testing.T) {
	for seed := range uint64(8) {
		rng := rand.New(rand.NewPCG(seed, 5))
		in := lattice(rng, 12, 3)
		observed := observe(rng, in, 70, 1, 0.2)
		k, params := randomKernel(rng, 3).free()
		e := evidence{pairs: pairs{in: in}, kernel: k, params: params, freedom: 1}
		gradient := make([]float64, len(params))
		cost := e.cost(observed, gradient)
		near(t, "cost", float32(cost), denseCost(in, k, observed), 0.02+1e-3*math.Abs(cost))
		for i, p := range params {
			const h = 1e-5
			before := denseCost(in, k, observed)
			*p *= math.Exp(h)
			want := (denseCost(in, k, observed) - before) / h
			*p /= math.Exp(h)
			near(t, "gradient", float32(gradient[i]), want, 0.03+0.005*math.Abs(want))
		}
	}
}

func TestFitFindsTheNoiseAndTheFeatureThatMatters(t *testing.T) {
	rng := rand.New(rand.NewPCG(6, 0))
	in := lattice(rng, 25, 2)
	observed := observe(rng, in, 150, 1, 0)
	for i, o := range observed {
		observed[i].Noise = 1
		o.Values[0] = float32(math.Sin(3*float64(in.look(o.Point)[0])) + 0.4*rng.NormFloat64())
	}
	k := Fit(in, Hyperprior{typical(2), 0.5, 1, 20}, observed).(*Additive)
	near(t, "noise", float32(k.Noise), 0.4, 0.08)
	if k.Relevance[0] < 2*k.Relevance[1] {
		t.Errorf("relevance %v does not single out the first feature", k.Relevance)
	}
}

func TestFitOnFiveSamplesStaysNearItsPrior(t *testing.T) {
	for seed := range uint64(20) {
		rng := rand.New(rand.NewPCG(seed, 7))
		in := lattice(rng, 10, 3)
		_, medians := typical(3).free()
		_, fitted := Fit(in, Hyperprior{typical(3), 0.5, 2, 20}, observe(rng, in, 5, 3, 0.15)).free()
		for i, p := range fitted {
			near(t, "log of a parameter over its median", float32(math.Log(*p / *medians[i])), 0, 1.1)
		}
	}
}

func TestBatchesAreBoundedDisjointAndIgnoreOrder(t *testing.T) {
	rng := rand.New(rand.NewPCG(8, 0))
	in := lattice(rng, 60, 1)
	observed := observe(rng, in, 3000, 1, 0)
	points := func() (all []int) {
		for _, o := range slices.Concat(Batches(in, observed)...) {
			all = append(all, o.Point)
		}
		return all
	}
	first := points()
	slices.Reverse(observed)
	if !slices.Equal(first, points()) {
		t.Error("the batches depend on the order of the observations")
	}
	slices.Sort(first)
	if n := len(first); n > 1000 || len(slices.Compact(first)) != n {
		t.Errorf("%d observations, or some twice", n)
	}
}
