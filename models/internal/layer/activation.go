package layer

import (
	"math"

	"reefnode/internal/vec"
)

// Relu does dst = max(x, 0); dst may be x.
func Relu(dst, x []float32) {
	dst = dst[:len(x)]
	for i, v := range x {
		// Choosing between integers needs no branch, which would be
		// mispredicted half of the time.
		bits := math.Float32bits(v)
		if v < 0 {
			bits = 0
		}
		dst[i] = math.Float32frombits(bits)
	}
}

// ReluGradient carries a gradient back through a Relu whose output was y: dst
// is grad where y > 0, else 0. dst may be y or grad.
func ReluGradient(dst, y, grad []float32) {
	dst, grad = dst[:len(y)], grad[:len(y)]
	for i, v := range y {
		var bits uint32
		if passed := math.Float32bits(grad[i]); v > 0 {
			bits = passed
		}
		dst[i] = math.Float32frombits(bits)
	}
}

// Softmax does dst = eˣ/Σeˣ on each row of the given width, after taking off
// the row's maximum so that nothing overflows; dst may be x.
func Softmax(dst, x []float32, width int) {
	for i := 0; i < len(x); i += width {
		top := x[i]
		for _, v := range x[i : i+width] {
			top = max(top, v)
		}
		for j, v := range x[i : i+width] {
			dst[i+j] = v - top
		}
	}
	vec.Exp(dst, dst)
	for i := 0; i < len(dst); i += width {
		row := dst[i : i+width]
		var sum float32
		for _, e := range row {
			sum += e
		}
		for j := range row {
			row[j] /= sum
		}
	}
}
