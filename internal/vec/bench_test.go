package vec

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
	"time"
)

// sideBySide times the two versions in alternate bursts and keeps the best of
// each, so that a busy machine slows both alike. It returns fast's time in ns.
func sideBySide(b *testing.B, fast, plain func()) float64 {
	burst := func(f func(), calls int) float64 {
		start := time.Now()
		for range calls {
			f()
		}
		return float64(time.Since(start)) / float64(calls)
	}
	calls := 1 + int(2e5/burst(plain, 3))
	bestFast, bestPlain := math.Inf(1), math.Inf(1)
	for b.Loop() {
		bestFast = min(bestFast, burst(fast, 4*calls))
		bestPlain = min(bestPlain, burst(plain, calls))
	}
	b.ReportMetric(bestFast, "ns/op")
	b.ReportMetric(bestPlain/bestFast, "x-plain")
	return bestFast
}

func BenchmarkVector(b *testing.B) {
	rng := rand.New(rand.NewPCG(5, 5))
	for _, n := range []int{128, 2048} {
		dst, x, y := random(rng, n), positive(rng, n), random(rng, n)
		b.Run(fmt.Sprintf("Dot/%d", n), func(b *testing.B) {
			sideBySide(b, func() { dst[0] = Dot(x, y) }, func() { dst[0] = dotPlain(x, y) })
		})
		for _, k := range elementwise {
			b.Run(fmt.Sprintf("%s/%d", k.name, n), func(b *testing.B) {
				sideBySide(b, func() { k.fast(dst, x, y) }, func() { k.plain(dst, x, y) })
			})
		}
	}
}

func BenchmarkGemm(b *testing.B) {
	rng := rand.New(rand.NewPCG(6, 6))
	for _, size := range [][3]int{
		{24, 128, 512}, {24, 256, 2048}, {96, 256, 2048}, // a Gaussian process
		{1, 64, 92}, {1, 3, 32}, {256, 64, 92}, {256, 3, 32}, // a dense network
	} {
		m, n, k := size[0], size[1], size[2]
		x, y, c := random(rng, m*k), random(rng, k*n), random(rng, m*n)
		b.Run(fmt.Sprintf("%dx%dx%d", m, n, k), func(b *testing.B) {
			ns := sideBySide(b,
				func() { Gemm(m, n, k, x, k, y, n, c, n) },
				func() { gemmPlain(m, n, k, x, k, y, n, c, n) })
			b.ReportMetric(float64(2*m*n*k)/ns, "GFLOP/s")
		})
	}
}
