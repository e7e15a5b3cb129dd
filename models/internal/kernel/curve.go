package kernel

import (
	"math"
	"unsafe"
)

// Curve is an activation function. A NaN passes through every one.
type Curve struct {
	form      int
	constants [16]float32
}

// The forms, as the assembly numbers them. A gated one is x times the one before.
const (
	clamp = iota
	leaky
	ramp
	gatedRamp
	logistic
	gatedLogistic
	ratio
	gatedRatio // x·(ratio + its upper limit)
)

// Infinity is the limit that changes nothing.
var Infinity = float32(math.Inf(1))

// Clamp is min(max(x, low), high).
func Clamp(low, high float32) *Curve { return &Curve{clamp, [16]float32{low, high}} }

// Leaky is x, times alpha where it is negative.
func Leaky(alpha float32) *Curve { return &Curve{leaky, [16]float32{0, alpha}} }

// Ramp is alpha·x + beta, clamped to [0, 1].
func Ramp(alpha, beta float32) *Curve { return Slope(alpha, beta, 0, 1) }

// Slope is a Ramp with other limits.
func Slope(alpha, beta, low, high float32) *Curve {
	return &Curve{ramp, [16]float32{low, high, alpha, beta}}
}

// Logistic is 1/(1 + e⁻ˣ), with e⁻ˣ = 2ⁿ·eʳ, n whole and |r| ≤ ½·ln 2.
var Logistic = &Curve{logistic, [16]float32{
	-87, 87, math.Log2E,
	3<<22 + 127, // adding this rounds, and leaves the exponent of 2ⁿ in the low bits
	0.693359375, math.Ln2 - 0.693359375,
	// A fit of eʳ in −r, good to 1e-7.
	-0.00826153710, 0.0418988123, -0.166681149, 0.499991404, -0.999999531, 1,
}}

// These are x·P(x²)/Q(x²), minimax fits good to 3e-8 before rounding: the limits
// of x, then P and Q from the highest power down, then the limits of the result.
var (
	Tanh = &Curve{ratio, [16]float32{
		-9.5, 9.5,
		0, 1.31775463e-08, 2.04812051e-05, 0.00348781221, 0.133744762, 1,
		0, 7.70405628e-07, 0.000327292206, 0.025847393, 0.467077899, 1,
		-1, 1,
	}}
	Erf = &Curve{ratio, [16]float32{
		-4.2, 4.2,
		1.98678261e-06, 0.000284566743, 0.00388336682, 0.0531018151, 0.19354555, 1.12837914,
		3.74202223e-05, 0.00118557734, 0.0152072957, 0.115350206, 0.504857833, 1,
		-1, 1,
	}}
)

// TwiceAtanh is 2·atanh x for |x| ≤ ⅓, by its series.
var TwiceAtanh = &Curve{ratio, [16]float32{-1, 1, 2. / 11, 2. / 9, 2. / 7, 2. / 5, 2. / 3, 2, 0, 0, 0, 0, 0, 1, -1, 1}}

// Gelu is x·(½ + ½·erf(x/√2)): Erf, with those factors taken into its constants.
var Gelu = func() *Curve {
	c := Curve{gatedRatio, Erf.constants}
	k := &c.constants
	k[0], k[1], k[14], k[15] = k[0]*math.Sqrt2, k[1]*math.Sqrt2, -0.5, 0.5
	for i := range 6 {
		half := math.Pow(0.5, float64(5-i))
		k[2+i] = float32(float64(k[2+i]) * half / 2 / math.Sqrt2)
		k[8+i] *= float32(half)
	}
	return &c
}()

// Gated returns x times a Ramp or the Logistic.
func (c *Curve) Gated() *Curve { return &Curve{c.form + 1, c.constants} }

type curveCall struct {
	dst, x    *float32
	bytes     int
	constants *[16]float32
}

// Run computes dst from x, which it may be.
func (c *Curve) Run(dst, x []float32) {
	s := &Sets[0]
	if dst = dst[:len(x)]; s.Lanes == 1 {
		for i, v := range x {
			dst[i] = c.plain(v)
		}
		return
	}
	whole := len(x) &^ (s.Lanes - 1)
	if whole > 0 {
		s.call(atUnary+c.form, unsafe.Pointer(&curveCall{&dst[0], &x[0], 4 * whole, &c.constants}))
	}
	if whole < len(x) {
		var tail [maxLanes]float32
		copy(tail[:], x[whole:])
		s.call(atUnary+c.form, unsafe.Pointer(&curveCall{&tail[0], &tail[0], 4 * s.Lanes, &c.constants}))
		copy(dst[whole:], tail[:])
	}
}

func (c *Curve) plain(x float32) float32 {
	k := &c.constants
	limited, gate := min(max(x, k[0]), k[1]), x
	switch c.form {
	case clamp:
		return limited
	case leaky:
		return max(x, 0) + k[1]*min(x, 0)
	case ramp, logistic:
		gate = 1
	}
	switch c.form {
	case ramp, gatedRamp:
		return gate * min(max(k[2]*x+k[3], k[0]), k[1])
	case logistic, gatedLogistic:
		return gate / float32(1+math.Exp(-float64(limited)))
	}
	var p, q float32
	for i := range 6 {
		p, q = p*limited*limited+k[2+i], q*limited*limited+k[8+i]
	}
	y := min(max(limited*p/q, k[14]), k[15])
	if c.form == gatedRatio {
		return x * (y + k[15])
	}
	return y
}
