package vec

import "math"

func dotPlain(x, y []float32) float32 {
	var sum float32
	y = y[:len(x)]
	for i, v := range x {
		sum += v * y[i]
	}
	return sum
}

func axpyPlain(a float32, x, y []float32) {
	y = y[:len(x)]
	for i, v := range x {
		y[i] += a * v
	}
}

func affinePlain(dst, x []float32, a, b float32) {
	dst = dst[:len(x)]
	for i, v := range x {
		dst[i] = a*v + b
	}
}

func mulAddPlain(dst, x, y []float32) {
	dst, y = dst[:len(x)], y[:len(x)]
	for i, v := range x {
		dst[i] += v * y[i]
	}
}

func sqrtPlain(dst, x []float32) {
	dst = dst[:len(x)]
	for i, v := range x {
		dst[i] = float32(math.Sqrt(float64(v)))
	}
}

func expPlain(dst, x []float32) {
	dst = dst[:len(x)]
	for i, v := range x {
		if v < expMin {
			dst[i] = 0
		} else {
			dst[i] = float32(math.Exp(float64(v)))
		}
	}
}

func gemmPlain(m, n, k int, a []float32, lda int, b []float32, ldb int, c []float32, ldc int) {
	for i := range m {
		row := c[i*ldc:][:n]
		for p, v := range a[i*lda:][:k] {
			axpyPlain(v, b[p*ldb:][:n], row)
		}
	}
}
