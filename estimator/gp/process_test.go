package gp

import (
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"
)

func near(t *testing.T, what string, got float32, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(float64(got)-want) <= tolerance) {
		t.Fatalf("%s = %g, want %g ± %g", what, got, want, tolerance)
	}
}

func typical(features int) *Additive {
	return &Additive{0.5, 0.6, 0.6, 1.5, 0.4, 150, 0.15, slices.Repeat([]float64{1}, features)}
}

func layoutOf(in Inputs, outputs int) Layout {
	return Layout{in, outputs, Spread(in, everyPoint(in), 60), 48}
}

// Up to a neighbourhood of observations, for any kernel and inducing points.
func TestMatchesDenseProcess(t *testing.T) {
	for seed := range uint64(60) {
		rng := rand.New(rand.NewPCG(seed, 0))
		features, outputs := rng.IntN(6), 1+rng.IntN(3)
		in := lattice(rng, 14, features)
		k := randomKernel(rng, features)
		if additive, ok := k.(*Additive); ok && seed%2 == 0 {
			in.Coarse, in.Step, additive.Relevance = [][]int8{make([]int8, 14*14), make([]int8, 14*14)}, 0.005, append(additive.Relevance, 1.3)
			for i := range 2 * 14 * 14 {
				in.Coarse[i%2][i/2] = int8(rng.Int32())
			}
		}
		layout := Layout{in, outputs, Spread(in, everyPoint(in), rng.IntN(40)), 1 + rng.IntN(100)}
		observed := observe(rng, in, 1+rng.IntN(layout.Neighbours), outputs, 0.2)
		p := New(layout, k)
		for _, o := range observed {
			// A later observation of a point replaces the earlier.
			p.Observe(Observation{o.Point, make([]float32, outputs), 3})
			p.Observe(o)
		}
		want := newDense(in, k, observed)
		points := rng.Perm(14 * 14)[:12]
		got, joint := p.Predict(points), p.Joint(points[:3], points)
		for i, point := range points {
			for j := range outputs {
				near(t, "mean", got.Mean[i*outputs+j], want.mean(point, j), 5e-3)
			}
			near(t, "variance", got.Variance[i], want.between(point, point), 3e-4)
			near(t, "joint variance", joint.VarianceB[i], want.between(point, point), 3e-4)
			for c := range 3 {
				near(t, "covariance", joint.Covariance[c*len(points)+i], want.between(points[c], point), 3e-4)
			}
		}
	}
}

func TestStaysCloseToDenseProcessBeyondANeighbourhood(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 0))
	in := lattice(rng, 40, 4)
	observed := observe(rng, in, 400, 1, 0.15)
	p := New(layoutOf(in, 1), typical(4))
	p.Observe(observed...)
	want := newDense(in, typical(4), observed)
	points := rng.Perm(1600)[:150]
	got := p.Predict(points)
	var ours, exact, inflation float64
	for i, point := range points {
		ours += math.Pow(float64(got.Mean[i])-truth(in, point, 0), 2)
		exact += math.Pow(want.mean(point, 0)-truth(in, point, 0), 2)
		ratio := float64(got.Variance[i]) / want.between(point, point)
		if inflation += ratio / float64(len(points)); ratio < 0.8 {
			t.Errorf("the variance at %d is only %.2f of the dense process's", point, ratio)
		}
	}
	// What the neighbourhoods leave out can only make the process less sure.
	near(t, "mean variance over the dense process's", float32(inflation), 1.1, 0.1)
	if ratio := math.Sqrt(ours / exact); ratio > 1.06 {
		t.Errorf("RMSE is %.3f times the dense process's", ratio)
	}
}

func TestOrderAndCoresDoNotMatter(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 0))
	in := lattice(rng, 30, 3)
	observed := observe(rng, in, 300, 2, 0.15)
	batch, single := New(layoutOf(in, 2), typical(3)), New(layoutOf(in, 2), typical(3))
	batch.Observe(observed...)
	for _, i := range rng.Perm(len(observed)) {
		single.Observe(observed[i])
	}
	want, got := batch.Predict(everyPoint(in)), single.Predict(everyPoint(in))
	for i, v := range got.Mean {
		near(t, "mean", v, float64(want.Mean[i]), 1e-6)
		near(t, "variance", got.Variance[i/2], float64(want.Variance[i/2]), 1e-6)
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	if alone := batch.Predict(everyPoint(in)); !slices.Equal(alone.Mean, want.Mean) || !slices.Equal(alone.Variance, want.Variance) {
		t.Error("one core gives another result")
	}
}

func TestWatchFollowsPredict(t *testing.T) {
	for _, exact := range []int{0, 100, 200} {
		watchFollowsPredict(t, exact)
	}
}

// With room for some observations exactly, there are no inducing points.
func watchFollowsPredict(t *testing.T, exact int) {
	rng := rand.New(rand.NewPCG(3, 0))
	in := lattice(rng, 20, 3)
	p, tolerance := New(layoutOf(in, 2), typical(3)), 1e-5
	if exact > 0 {
		p, tolerance = New(Layout{in, 2, nil, exact}, typical(3)), 1e-3
	}
	points := everyPoint(in)
	watch := p.Watch(points)
	observed := observe(rng, in, 150, 2, 0.15)
	for i, o := range append(observed, observe(rng, in, 30, 2, 0.5)...) {
		p.Observe(o)
		if i%7 > 4 {
			continue // so that it also catches up on several
		}
		got := watch.Predict()
		if i%10 != 0 {
			continue
		}
		want := p.Predict(points)
		for j, v := range got.Mean {
			near(t, "mean", v, float64(want.Mean[j]), tolerance)
			near(t, "variance", got.Variance[j/2], float64(want.Variance[j/2]), 1e-4)
		}
	}
}

func TestSurpriseIsLeaveOneOut(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 0))
	in := lattice(rng, 12, 2)
	observed := observe(rng, in, 30, 2, 0.2)
	p := New(layoutOf(in, 2), typical(2))
	p.Observe(observed...)
	seen := 0
	p.Surprise(func(point int, residuals []float32, variance float32) {
		seen++
		i := slices.IndexFunc(observed, func(o Observation) bool { return o.Point == point })
		others := newDense(in, typical(2), slices.Delete(slices.Clone(observed), i, i+1))
		near(t, "residual", residuals[1], float64(observed[i].Values[1])-others.mean(point, 1), 2e-3)
		near(t, "variance", variance, others.between(point, point)+float64(NoiseVariance(typical(2), observed[i].Noise)), 1e-3)
	})
	if seen != len(observed) {
		t.Errorf("visited %d of %d observations", seen, len(observed))
	}
}

func TestIdenticalPointsDoNotBreakTheFactorisation(t *testing.T) {
	in := Inputs{Dims: 3, Values: slices.Repeat([]float32{500, 500, 1}, 400)}
	k := typical(1)
	k.Noise = 1e-9
	p := New(layoutOf(in, 1), k)
	for point := range 399 {
		p.Observe(Observation{point, []float32{0.7}, 1})
	}
	got := p.Predict([]int{399})
	near(t, "mean", got.Mean[0], 0.7, 0.02)
	near(t, "variance", got.Variance[0], 0, 0.01)
}
