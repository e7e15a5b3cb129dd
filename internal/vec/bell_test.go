package vec

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestBellProductsMatchTheirEquation(t *testing.T) {
	rng := rand.New(rand.NewPCG(9, 9))
	for range 200 {
		rows, inner, outer, ldb := 1+rng.IntN(5), 1+rng.IntN(8), rng.IntN(6), BellColumns+rng.IntN(9)
		width := 1 + inner + outer
		a, b := random(rng, rows*width), random(rng, width*ldb)
		for i := range rows {
			a[i*width] = -1 - float32(inner) - []float32{0, 3, 500}[rng.IntN(3)]
			row := a[i*width+1+inner:][:outer]
			Affine(row, row, 0.09, 0)
		}
		got, plain := make([]float64, rows), make([]float64, rows)
		BellProducts(got, a, inner, outer, b, ldb)
		bellPlain(plain, a, inner, outer, b, ldb)
		for i := range rows {
			want := 1.0
			for j := range BellColumns {
				x := float64(a[i*width])
				for p := range inner + outer + 1 {
					if p == inner {
						x = math.Exp2(x)
					}
					if p < inner+outer {
						x += float64(a[i*width+1+p] * b[p*ldb+j])
					}
				}
				want *= 1 - float64(b[(width-1)*ldb+j])*x*x
			}
			if !(math.Abs(got[i]/want-1) < 1e-5 && math.Abs(plain[i]/want-1) < 1e-5) {
				t.Fatalf("%d inner and %d outer rows give %g, and %g in plain Go; want %g", inner, outer, got[i], plain[i], want)
			}
		}
	}
}
