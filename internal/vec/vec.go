package vec

// Dot returns Σ x[i]·y[i].
func Dot(x, y []float32) float32 {
	sameLength(x, y)
	if fast {
		return dotFast(x, y)
	}
	return dotPlain(x, y)
}

// Axpy does y += a·x.
func Axpy(a float32, x, y []float32) {
	sameLength(x, y)
	if fast {
		axpyFast(a, x, y)
	} else {
		axpyPlain(a, x, y)
	}
}

// Affine does dst = a·x + b; dst may be x.
func Affine(dst, x []float32, a, b float32) {
	sameLength(dst, x)
	if fast {
		affineFast(dst, x, a, b)
	} else {
		affinePlain(dst, x, a, b)
	}
}

// MulAdd does dst += x·y, element by element; x may be y.
func MulAdd(dst, x, y []float32) {
	sameLength(dst, x)
	sameLength(x, y)
	if fast {
		mulAddFast(dst, x, y)
	} else {
		mulAddPlain(dst, x, y)
	}
}

// Sqrt does dst = √x, correctly rounded; dst may be x.
func Sqrt(dst, x []float32) {
	sameLength(dst, x)
	if fast {
		sqrtFast(dst, x)
	} else {
		sqrtPlain(dst, x)
	}
}

func sameLength(x, y []float32) {
	if len(x) != len(y) {
		panic("vec: slices differ in length")
	}
}
