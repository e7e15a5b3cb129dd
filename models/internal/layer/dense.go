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
	i := 0
	// Four rows at a time share one bounds check and one cache line of dst.
	for ; i+4 <= rows; i += 4 {
		a, b, c, d := x[i*cols:][:cols], x[(i+1)*cols:][:cols], x[(i+2)*cols:][:cols], x[(i+3)*cols:][:cols]
		for j := range a {
			to := (*[4]float32)(dst[j*rows+i:])
			to[0], to[1], to[2], to[3] = a[j], b[j], c[j], d[j]
		}
	}
	for ; i < rows; i++ {
		for j, v := range x[i*cols:][:cols] {
			dst[j*rows+i] = v
		}
	}
	return dst[:len(x)]
}
