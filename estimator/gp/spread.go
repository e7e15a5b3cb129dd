package gp

import (
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat/sampleuv"
)

// Spread picks up to count of the candidates as inducing points. Each is drawn
// with odds in proportion to its squared distance, by look, from those drawn
// before (k-means++), which covers both the common looks and the rare ones.
func Spread(in Inputs, candidates []int, count int) []int {
	source := rand.NewPCG(1, 1)
	odds := slices.Repeat([]float64{1e9}, len(candidates))
	urn := sampleuv.NewWeighted(odds, source)
	var picked []int
	w := pairs{in: in}
	for len(picked) < count && len(candidates) > 0 {
		urn.ReweightAll(odds)
		at, ok := urn.Take()
		if !ok {
			break
		}
		picked = append(picked, candidates[at])
		look := in.Look(nil, candidates[at])
		for i, point := range candidates {
			square := 0.0
			for d, v := range w.look(point) {
				square += float64(v-look[d]) * float64(v-look[d])
			}
			odds[i] = min(odds[i], square)
		}
	}
	return picked
}
