package gp

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
)

func TestConditionMatchesTheTextbook(t *testing.T) {
	const p, n, targets = 21, 13, 9
	rng := rand.New(rand.NewPCG(1, 2))
	x := make([]float64, p+n+targets)
	for i := range x {
		x[i] = 10 * rng.Float64()
	}
	k := mat.NewDense(len(x), len(x), nil)
	k.Apply(func(i, j int, _ float64) float64 { return math.Exp(-(x[i] - x[j]) * (x[i] - x[j])) }, k)
	block := func(top, bottom, left, right int) (values []float32) {
		for _, v := range mat.DenseCopyOf(k.Slice(top, bottom, left, right)).RawMatrix().Data {
			values = append(values, float32(v))
		}
		return values
	}
	gram, noise := mat.DenseCopyOf(k.Slice(0, p, 0, p)), make([]float32, p)
	for i := range noise {
		noise[i] = 0.05 + rng.Float32()
		gram.Set(i, i, 1+float64(noise[i]))
	}
	among, toTargets := block(p, p+n, p, p+n), block(p, p+n, p+n, len(x))
	Condition(among, toTargets, n, block(0, p, 0, len(x)), noise)

	var solved, explained mat.Dense
	if err := solved.Solve(gram, k.Slice(0, p, 0, len(x))); err != nil {
		t.Fatal(err)
	}
	explained.Mul(k.Slice(0, len(x), 0, p), &solved)
	k.Sub(k, &explained)
	got := slices.Concat(among, toTargets)
	for i, want := range append(block(p, p+n, p, p+n), block(p, p+n, p+n, len(x))...) {
		if math.Abs(float64(got[i]-want)) > 1e-5 {
			t.Fatalf("entry %d is %g, not %g", i, got[i], want)
		}
	}
}
