package gp

import (
	"math/rand/v2"
	"testing"
)

// One more observation, and then the posterior at 20,000 points, with 1,000 held.
func BenchmarkWatch(b *testing.B) {
	rng := rand.New(rand.NewPCG(1, 0))
	in := lattice(rng, 142, 5)
	observed := observe(rng, in, 1100, 3, 0.2)
	var p *Process
	var watch *Watch
	for i := 0; b.Loop(); i = (i + 1) % 100 {
		if i == 0 {
			b.StopTimer()
			p = New(layoutOf(in, 3), typical(5))
			p.Observe(observed[:1000]...)
			watch = p.Watch(everyPoint(in))
			watch.Predict()
			b.StartTimer()
		}
		p.Observe(observed[1000+i])
		watch.Predict()
	}
}

func BenchmarkFit(b *testing.B) {
	rng := rand.New(rand.NewPCG(1, 0))
	in := lattice(rng, 100, 5)
	observed := observe(rng, in, 1000, 3, 0.2)
	for b.Loop() {
		Fit(in, Hyperprior{typical(5), 0.5, 2, 12}, Batches(in, observed)...)
	}
}
