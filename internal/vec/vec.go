package vec

// expMin is the lowest argument whose exponential is a normal float32.
const expMin = -87.33654

// Name says which kernels are in use: "avx2", "neon" or "go".
func Name() string { return "go" }

// Dot returns Σ x[i]·y[i].
func Dot(x, y []float32) float32 { sameLength(x, y); return dotPlain(x, y) }

// Axpy does y += a·x.
func Axpy(a float32, x, y []float32) { sameLength(x, y); axpyPlain(a, x, y) }

// Affine does dst = a·x + b; dst may be x.
func Affine(dst, x []float32, a, b float32) { sameLength(dst, x); affinePlain(dst, x, a, b) }

// MulAdd does dst += x·y by elements; x may be y.
func MulAdd(dst, x, y []float32) { sameLength(dst, x); sameLength(x, y); mulAddPlain(dst, x, y) }

// Sqrt does dst = √x; dst may be x.
func Sqrt(dst, x []float32) { sameLength(dst, x); sqrtPlain(dst, x) }

// Exp does dst = eˣ; dst may be x.
func Exp(dst, x []float32) { sameLength(dst, x); expPlain(dst, x) }

// Gemm does C += A·B on row-major matrices.
func Gemm(m, n, k int, a []float32, lda int, b []float32, ldb int, c []float32, ldc int) {
	if m == 0 || n == 0 || k == 0 {
		return
	}
	gemmPlain(m, n, k, a, lda, b, ldb, c, ldc)
}

func sameLength(x, y []float32) {
	if len(x) != len(y) {
		panic("vec: slices differ in length")
	}
}
