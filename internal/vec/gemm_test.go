package vec

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestGemmMatchesPlainHoweverItIsSplit(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 4))
	sizes := [][3]int{{0, 3, 3}, {3, 0, 3}, {3, 3, 0}, {blockRows + 13, 19, 5}, {13, 35, 2*panelDepth + 1}}
	for n := 1; n <= 135; n++ {
		sizes = append(sizes, [3]int{1 + rng.IntN(20), n, 1 + rng.IntN(40)})
	}
	for _, size := range sizes {
		m, n, k := size[0], size[1], size[2]
		lda, ldb, ldc := k+rng.IntN(4), n+rng.IntN(4), n+rng.IntN(4)
		a, b, got := random(rng, m*lda), random(rng, k*ldb), random(rng, m*ldc+tileCols)
		want, split := slices.Clone(got), slices.Clone(got)
		Gemm(m, n, k, a, lda, b, ldb, got, ldc)
		gemmPlain(m, n, k, a, lda, b, ldb, want, ldc)
		for i := range got {
			if !(math.Abs(float64(got[i]-want[i])) <= 2*ulp*float64(k)) {
				t.Fatalf("%v: element %d is %g, want %g", size, i, got[i], want[i])
			}
		}
		for i := range m {
			for p := range k {
				Gemm(1, n, 1, a[i*lda+p:], lda, b[p*ldb:], ldb, split[i*ldc:], ldc)
			}
		}
		if !slices.Equal(got, split) {
			t.Fatalf("%v: the whole product differs from one row and term at a time", size)
		}
	}
}

func TestNothingAllocates(t *testing.T) {
	allocs := testing.AllocsPerRun(5, func() {
		var a, b, c [19 * 19]float32
		Gemm(19, 19, 19, a[:], 19, b[:], 19, c[:], 19)
		Exp(c[:], a[:])
		Axpy(Dot(a[:], b[:]), a[:], c[:])
	})
	if allocs != 0 {
		t.Errorf("%v allocations", allocs)
	}
}
