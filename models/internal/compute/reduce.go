package compute

import (
	"slices"

	"reefnode/internal/vec"
)

// Sum adds along the middle axis of outer×n×inner, times a factor.
func Sum(outer, n, inner int, factor float32) Step {
	// Sums of blocks are added together, which rounds less than one long chain.
	const block = 512
	ones := slices.Repeat([]float32{1}, n)
	full, rest := view(min(block, n), inner), view((n-1)%block+1, inner)
	return Step{Work: outer * n * inner * elementWork, Shares: true, Run: func(f *Frame) {
		from, to := f.Share(f.Rows * outer)
		for i := from; i < to; i++ {
			x := f.In[0][i*n*inner:][:n*inner]
			if inner == 1 {
				f.Dst[i] = vec.Dot(x, ones)
				continue
			}
			o := operands{a: ones, c: f.Dst[i*inner:], rows: oneTap, taps: oneTap, stride: inner, low: -infinity, high: infinity}
			for k := 0; k < n; k += block {
				m := full
				if k+block >= n {
					m = rest
				}
				m.data = x[k*inner:]
				m.multiply(&o, m.panels)
				o.residual = o.c
			}
		}
		if dst := f.Dst[from*inner : to*inner]; factor != 1 {
			vec.Affine(dst, dst, factor, 0)
		}
	}}
}

// Fold combines along the middle axis of src, which is some number of n×inner.
func Fold[T any](dst, src []T, n, inner int, combine func(a, b T) T) {
	for i := range len(dst) / inner {
		line := dst[i*inner:][:inner]
		copy(line, src[i*n*inner:])
		for k := 1; k < n; k++ {
			for j, v := range src[(i*n+k)*inner:][:inner] {
				line[j] = combine(line[j], v)
			}
		}
	}
}

// Pick copies the listed places of the middle axis of src, which is some number
// of n×inner.
func Pick[T any](dst, src []T, places []int, n, inner int) {
	for at := 0; len(dst) > 0; at += n * inner {
		for _, p := range places {
			dst = dst[copy(dst[:inner], src[at+p*inner:]):]
		}
	}
}
