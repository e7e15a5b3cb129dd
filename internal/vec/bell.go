package vec

import "math"

// BellColumns is how many columns [BellProducts] takes at a time.
const BellColumns = 80

// BellFloor is the least exponent that [BellProducts] uses. It keeps denormals,
// which are slow, out of the arithmetic.
const BellFloor = -30

// bellTable holds eight copies of each constant of bellFast, in the order that
// the assembly reads them: the floor, then a polynomial for 2ˣ on |x| ≤ ½,
// highest power first, fitted by least squares at Chebyshev nodes to 2e-7.
var bellTable = func() (table [7][8]float32) {
	for i, v := range []float32{BellFloor, 0.00132186725, 0.00967169794, 0.0555089295, 0.24022238, 0.693146856, 1} {
		table[i] = [8]float32{v, v, v, v, v, v, v, v}
	}
	return table
}()

// BellProducts sets dst[i] = Π(1 − wⱼ·x²) over [BellColumns] columns j of B, where
//
//	x = 2^(aᵢ₀ + Σ aᵢₚ·Bₚⱼ) + Σ aᵢₚ·Bₚⱼ
//
// The first sum is over B's first inner rows, and the second over the outer rows
// after them, so a row of A has 1 + inner + outer elements; w is B's next row.
// Exponents must be under 127. It is the information gain under a
// squared-exponential kernel, with no matrix between the kernel and the product.
func BellProducts(dst []float64, a []float32, inner, outer int, b []float32, ldb int) {
	if inner < 1 || outer < 0 {
		panic("vec: too few rows")
	}
	if len(dst) == 0 {
		return
	}
	width := 1 + inner + outer
	mustHold(a, len(dst), width, width)
	mustHold(b, width, BellColumns, ldb)
	if fast {
		bellFast(dst, &a[0], inner, outer, &b[0], ldb, &bellTable[0][0])
	} else {
		bellPlain(dst, a, inner, outer, b, ldb)
	}
}

func bellPlain(dst []float64, a []float32, inner, outer int, b []float32, ldb int) {
	for i := range dst {
		row := a[i*(1+inner+outer):][:1+inner+outer]
		var x [BellColumns]float32
		affinePlain(x[:], x[:], 0, row[0])
		for p := range inner {
			axpyPlain(row[1+p], b[p*ldb:][:BellColumns], x[:])
		}
		for j, exponent := range x {
			x[j] = float32(math.Exp2(float64(max(exponent, BellFloor))))
		}
		for p := inner; p < inner+outer; p++ {
			axpyPlain(row[1+p], b[p*ldb:][:BellColumns], x[:])
		}
		dst[i] = 1
		for j, w := range b[(inner+outer)*ldb:][:BellColumns] {
			dst[i] *= float64(1 - w*x[j]*x[j])
		}
	}
}
