package vec

import "math"

const (
	// expMin is the lowest argument whose exponential is a normal float32.
	expMin = -87.33654
	// expLanes is the number of elements that expFast takes at a time.
	expLanes = 8
	// ln2High has so few bits that its product with any exponent is exact.
	ln2High = 0.693359375
)

// expTable holds the constants of expFast, in the order that the assembly
// reads them. With n = round(x/ln 2) and r = x − n·ln 2,
//
//	eˣ = 2ⁿ·eʳ,  |r| ≤ ½·ln 2,
//
// and the series of eʳ to r⁷ is good to a tenth of the last place. 2ⁿ is
// applied in two halves, because 2¹²⁸ is not a float32.
var expTable = [...]float32{
	expMin,
	89, // overflows already; clamping to it keeps n small
	math.Log2E,
	3 << 22, // adding this rounds to an integer, left in the low bits
	-ln2High, ln2High - math.Ln2,
	1. / 5040, 1. / 720, 1. / 120, 1. / 24, 1. / 6, 1. / 2, 1,
}

// Exp does dst = eˣ to within 2 units in the last place; dst may be x. A result
// that would be denormal, and so slow down later arithmetic, is exactly 0.
// Overflow gives +Inf, and NaN stays NaN.
func Exp(dst, x []float32) {
	sameLength(dst, x)
	if !fast {
		expPlain(dst, x)
		return
	}
	whole := len(x) &^ (expLanes - 1)
	expFast(dst[:whole], x[:whole], &expTable[0])
	if whole < len(x) {
		var tail [expLanes]float32
		copy(tail[:], x[whole:])
		expFast(tail[:], tail[:], &expTable[0])
		copy(dst[whole:], tail[:])
	}
}
