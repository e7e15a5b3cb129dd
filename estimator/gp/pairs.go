package gp

import (
	"reefnode/internal/vec"
)

// pairs evaluates kernels between every point of a and every point of b, a
// whole matrix at a time, so that all the work is in the vector kernels.
type pairs struct {
	in   Inputs
	a, b []int
	// kept says that b and the kernel never change, so b is gathered only once.
	kept bool

	// Weighted looks: a row for each point of a, and a column for each of b.
	// Each is followed by a 1 and its squared length.
	left, right matrix
	places      matrix // of b: a row of x and one of y
	terms       matrix
	squares     matrix // squared distances
	spare, one  []float32
}

// cross sets dst to the kernel between a and b.
func (w *pairs) cross(dst *matrix, k Kernel, a, b []int) {
	w.global(dst, k, a, b)
	k.addLocal(w, dst)
}

func (w *pairs) global(dst *matrix, k Kernel, a, b []int) {
	w.a, w.b = a, b
	k.global(w, dst)
}

// look returns all of a point's features, until the next call.
func (w *pairs) look(point int) []float32 {
	if w.in.Coarse == nil {
		return w.in.look(point)
	}
	w.one = w.in.Look(w.one[:0], point)
	return w.one
}

// weigh gathers the places and the looks, each feature times its weight. The last weight serves
// for any further features; nil weighs them all by 1.
func (w *pairs) weigh(weights []float64) {
	d := w.in.Features()
	w.left.shape(len(w.a), d+2)
	gather := func(dst []float32, stride, point int) {
		var square float32
		for j, v := range w.look(point) {
			if weights != nil {
				v *= float32(weights[min(j, len(weights)-1)])
			}
			dst[j*stride] = v
			square += v * v
		}
		// The excess outweighs rounding, so that no squared distance is negative.
		dst[d*stride], dst[(d+1)*stride] = 1, square*(1+2e-6)
	}
	for i, point := range w.a {
		gather(w.left.row(i), 1, point)
	}
	if w.kept && w.right.rows > 0 {
		return
	}
	w.right.shape(d+2, len(w.b))
	w.places.shape(2, len(w.b))
	for i, point := range w.b {
		gather(w.right.data[i:], len(w.b), point)
		w.places.data[i], w.places.data[len(w.b)+i] = w.in.place(point)
	}
}

// addDots adds offset + scale·u·u′ to dst.
func (w *pairs) addDots(dst *matrix, offset, scale float64) {
	w.terms.scaled(&w.left, float32(scale))
	for i := range w.a {
		tail := w.terms.row(i)[w.left.cols-2:]
		tail[0], tail[1] = float32(offset), 0
	}
	dst.add(&w.terms, &w.right)
}

// lookDistances sets squares to scale·(|u|² − 2u·u′ + |u′|²).
func (w *pairs) lookDistances(scale float64) {
	w.terms.scaled(&w.left, float32(-2*scale))
	for i := range w.a {
		tail := w.terms.row(i)[w.left.cols-2:]
		tail[0], tail[1] = -tail[1]/2, float32(scale)
	}
	w.squares.product(&w.terms, &w.right)
}

// addPlaceDistances adds scale·|p−p′|² to squares. It takes differences first:
// positions are too large beside their differences to expand the square.
func (w *pairs) addPlaceDistances(scale float64) {
	w.terms.shape(2, len(w.b))
	xs, ys, diff, sum := w.places.row(0), w.places.row(1), w.terms.row(0), w.terms.row(1)
	for i, point := range w.a {
		x, y := w.in.place(point)
		clear(sum)
		vec.Affine(diff, xs, 1, -x)
		vec.MulAdd(sum, diff, diff)
		vec.Affine(diff, ys, 1, -y)
		vec.MulAdd(sum, diff, diff)
		vec.Axpy(float32(scale), sum, w.squares.row(i))
	}
}

// addMatern adds variance·(1 + r)·exp(−r) to dst, where r² is in squares,
// which it uses up.
func (w *pairs) addMatern(dst *matrix, variance float64) {
	const stretch = 1024 // stays in the first-level cache through all five passes
	if w.spare == nil {
		w.spare = make([]float32, stretch)
	}
	for at := 0; at < len(dst.data); at += stretch {
		r := w.squares.data[at:min(at+stretch, len(dst.data))]
		decay := w.spare[:len(r)]
		vec.Sqrt(r, r)
		vec.Affine(decay, r, -1, 0)
		vec.Exp(decay, decay)
		vec.Affine(r, r, float32(variance), float32(variance))
		vec.MulAdd(dst.data[at:at+len(r)], r, decay)
	}
}
