package kernel

import (
	"math/rand/v2"
	"testing"
)

func TestSum(t *testing.T) {
	sameAsPlain(t, func(s Set, rng *rand.Rand, dst []float32) {
		columns := 1 + rng.IntN(s.Lanes*s.Vectors)
		sum := Sum{
			A: small(rng, 400), B: small(rng, 600), C: dst, Terms: []Term{{30, 7}, {0, 90}, {11, 0}}[:rng.IntN(4)],
			Rows: 1 + rng.IntN(20), Depth: 1 + rng.IntN(5), Columns: columns,
			AStride: 1 + rng.IntN(9), AStep: 1 + rng.IntN(30), BStride: columns + 1, CStride: columns + 2, Add: rng.IntN(2) == 0,
		}
		copy(dst, small(rng, 1500))
		sum.Run()
	})
}
