package layer

import "reefnode/internal/vec"

// Dense does dst = x·weights + bias; weights has a column for each bias.
func Dense(dst, x, weights, bias []float32) {
	in, out := len(weights)/len(bias), len(bias)
	for i := 0; i < len(dst); i += out {
		copy(dst[i:], bias)
	}
	vec.Gemm(len(dst)/out, out, in, x, in, weights, out, dst, out)
}

// Transpose writes xᵀ at the start of dst and returns that part; x has cols
// columns.
func Transpose(dst, x []float32, cols int) []float32 {
	rows := len(x) / cols
	for i := range rows {
		for j, v := range x[i*cols:][:cols] {
			dst[j*rows+i] = v
		}
	}
	return dst[:len(x)]
}
