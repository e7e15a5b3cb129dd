package gp

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestGainsMatchTheDenseProcess(t *testing.T) {
	for seed := range uint64(12) {
		rng := rand.New(rand.NewPCG(seed, 9))
		in := lattice(rng, 14, 1+rng.IntN(4))
		side, _ := in.place(1)
		k := &Product{Signal: 0.3 + 2*rng.Float64(), PlaceLength: float64(side) * (2 + 20*rng.Float64()), LookLength: 1 + 3*rng.Float64(), Noise: 0.05 + 0.3*rng.Float64()}
		observed := observe(rng, in, 1+rng.IntN(25), 1, 0.2)
		p, d := New(Layout{Inputs: in, Outputs: 1, Neighbours: 64}, k), newDense(in, k, observed)
		p.Observe(observed...)
		a, b, noise := []int{rng.IntN(196), rng.IntN(196), rng.IntN(196), observed[0].Point}, rng.Perm(196)[:rng.IntN(196)], NoiseVariance(k, 1)
		gains := make([]float64, len(a))
		if !p.AddGains(gains, a, b, noise) {
			t.Fatalf("seed %d: refused", seed)
		}
		for i, c := range a {
			want := 0.0
			for _, target := range b {
				want -= math.Log(1-math.Pow(d.between(c, target), 2)/(d.between(c, c)+float64(noise))/(d.between(target, target)+float64(noise))) / 2
			}
			near(t, "gain", float32(gains[i]), want, 1e-5+2e-3*want)
		}
	}
}

func TestGainsAreRefusedWhereTheyWouldBeWrong(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 9))
	in := lattice(rng, 14, 2)
	side, _ := in.place(1)
	for why, c := range map[string]struct {
		kernel   Kernel
		observed int
	}{
		"another kernel":      {typical(2), 3},
		"many neighbourhoods": {&Product{1, 50 * float64(side), 5, 0.2}, 100},
		"distant candidates":  {&Product{1, float64(side), 5, 0.2}, 3},
	} {
		p := New(Layout{Inputs: in, Outputs: 1, Neighbours: 16}, c.kernel)
		p.Observe(observe(rng, in, c.observed, 1, 0.2)...)
		if gains := make([]float64, 2); p.AddGains(gains, []int{0, 195}, everyPoint(in), 0.1) || gains[0] != 0 {
			t.Errorf("%s: gains of %v", why, gains)
		}
	}
}
