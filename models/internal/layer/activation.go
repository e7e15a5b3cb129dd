package layer

import (
	"reefnode/internal/vec"
	"reefnode/models/internal/kernel"
)

var (
	rectify = kernel.Clamp(0, kernel.Infinity)
	// positive is 1 for every normal number above 0, and 0 at 0.
	positive = kernel.Ramp(1e38, 0)
)

// Relu does dst = max(x, 0); dst may be x.
func Relu(dst, x []float32) { rectify.Run(dst, x) }

// ReluGradient carries a gradient back through a Relu whose output was y: dst
// is grad where y > 0, else 0. dst may be y or grad.
func ReluGradient(dst, y, grad []float32) {
	var room [512]float32
	for from := 0; from < len(y); from += len(room) {
		to := min(from+len(room), len(y))
		positive.Run(room[:], y[from:to])
		kernel.Multiply.Rows(dst[from:to], grad[from:to], room[:to-from])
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
