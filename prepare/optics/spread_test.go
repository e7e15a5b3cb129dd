package optics

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestQuantilesAreThoseOfASort(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		s, levels := make(spread, 1+rng.IntN(200)), 1+rng.IntN(300)
		for i := range s {
			s[i] = float32(rng.IntN(levels))
		}
		sorted := slices.Sorted(slices.Values(s))
		for _, share := range []float64{rng.Float64(), 0, 0.5, 1} {
			if got, want := s.at(share), sorted[int(share*float64(len(s)-1))]; got != want {
				t.Fatalf("at %g of %v: %g, not %g", share, sorted, got, want)
			}
		}
	}
}
