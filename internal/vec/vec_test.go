package vec

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

const ulp = 0x1p-23

func random(rng *rand.Rand, n int) []float32 {
	x := make([]float32, n)
	for i := range x {
		x[i] = 2*rng.Float32() - 1
	}
	return x
}

// elementwise gives every such kernel one signature, beside its plain version.
var elementwise = []struct {
	name        string
	fast, plain func(dst, x, y []float32)
}{
	{"Axpy",
		func(dst, x, _ []float32) { Axpy(0.3, x, dst) },
		func(dst, x, _ []float32) { axpyPlain(0.3, x, dst) }},
	{"Affine",
		func(dst, x, _ []float32) { Affine(dst, x, 0.3, -0.7) },
		func(dst, x, _ []float32) { affinePlain(dst, x, 0.3, -0.7) }},
	{"MulAdd", MulAdd, mulAddPlain},
	{"Sqrt",
		func(dst, x, _ []float32) { Sqrt(dst, x) },
		func(dst, x, _ []float32) { sqrtPlain(dst, x) }},
	{"Exp",
		func(dst, x, _ []float32) { Exp(dst, x) },
		func(dst, x, _ []float32) { expPlain(dst, x) }},
}

func positive(rng *rand.Rand, n int) []float32 {
	x := random(rng, n)
	affinePlain(x, x, 0.5, 0.5)
	return x
}

func TestElementwiseMatchesPlainAtAnyPlace(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for _, k := range elementwise {
		for n := range 140 {
			lo := rng.IntN(8)
			hi := lo + n
			x, y, got := positive(rng, hi+8), random(rng, hi+8), random(rng, hi+8)
			want, singly := slices.Clone(got), slices.Clone(got)
			k.fast(got[lo:hi], x[lo:hi], y[lo:hi])
			k.plain(want[lo:hi], x[lo:hi], y[lo:hi])
			for i := lo; i < hi; i++ {
				k.fast(singly[i:i+1], x[i:i+1], y[i:i+1])
			}
			if !slices.Equal(got, singly) {
				t.Fatalf("%s on %d elements differs from one at a time", k.name, n)
			}
			for i := range got {
				if !(math.Abs(float64(got[i]-want[i])) <= 4*ulp) {
					t.Fatalf("%s on [%d:%d]: element %d is %g, want %g", k.name, lo, hi, i, got[i], want[i])
				}
			}
		}
	}
}

func TestElementwiseInPlace(t *testing.T) {
	for _, k := range elementwise {
		x := positive(rand.New(rand.NewPCG(2, 2)), 77)
		want := slices.Clone(x)
		k.fast(want, x, slices.Clone(x))
		k.fast(x, x, x)
		if !slices.Equal(x, want) {
			t.Errorf("%s differs in place", k.name)
		}
	}
}

func TestDot(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	for n := 0; n < 2100; n += 1 + n/100 {
		x, y := random(rng, n+3)[3:], random(rng, n+1)[1:]
		var want, size float64
		for i := range x {
			want += float64(x[i]) * float64(y[i])
			size += math.Abs(float64(x[i] * y[i]))
		}
		got := Dot(x, y)
		if !(math.Abs(float64(got)-want) <= 4*ulp*size) {
			t.Fatalf("length %d: got %g, want %g", n, got, want)
		}
		if got != Dot(slices.Clone(x), slices.Clone(y)) {
			t.Fatalf("length %d: the result depends on alignment", n)
		}
	}
}

func TestExpAccuracy(t *testing.T) {
	var x []float32
	for bits := uint32(0); bits < math.Float32bits(88.72); bits += 4099 {
		v := math.Float32frombits(bits)
		x = append(x, v, max(-v, expMin))
	}
	x = append(x, 88.72283)
	got := make([]float32, len(x))
	Exp(got, x)
	for i, v := range x {
		want := math.Exp(float64(v))
		if off := math.Abs(float64(got[i])-want) / math.Ldexp(ulp, math.Ilogb(want)); !(off <= 2) || got[i] < 0x1p-126 {
			t.Fatalf("exp(%g) = %g, %.1f ulp from %g", v, got[i], off, want)
		}
	}
}

func TestExpLimits(t *testing.T) {
	inf := float32(math.Inf(1))
	x := []float32{0, math.Nextafter32(expMin, -inf), -104, -1e30, -inf, 88.72284, 200, 1e30, inf}
	want := []float32{1, 0, 0, 0, 0, inf, inf, inf, inf}
	if Exp(x, x); !slices.Equal(x, want) {
		t.Errorf("got %v, want %v", x, want)
	}
	for _, bits := range []uint32{0x7fc00000, 0xffc00123, 0x7f800001, 0x7fffffff} {
		nan := []float32{math.Float32frombits(bits)}
		if Exp(nan, nan); !math.IsNaN(float64(nan[0])) {
			t.Errorf("exp of the NaN %#x is %g", bits, nan[0])
		}
	}
}

func TestBadLengthsPanic(t *testing.T) {
	x, short := make([]float32, 16), make([]float32, 15, 16)
	calls := map[string]func(){
		"Dot":           func() { Dot(x, short) },
		"MulAdd y":      func() { MulAdd(x, x, short) },
		"Gemm A":        func() { Gemm(4, 4, 4, short, 4, x, 4, x, 4) },
		"Gemm B":        func() { Gemm(4, 4, 4, x, 4, short, 4, x, 4) },
		"Gemm C":        func() { Gemm(4, 4, 4, x, 4, x, 4, short, 4) },
		"Gemm stride":   func() { Gemm(4, 4, 4, x, 4, x, -4, x, 4) },
		"Gemm overflow": func() { Gemm(1, 1, 5, x, 5, x, math.MaxInt/2+1, x, 1) },
		"Gemm size":     func() { Gemm(4, 4, -1, x, 4, x, 4, x, 4) },
	}
	for _, k := range elementwise {
		calls[k.name] = func() { k.fast(short, x, x) }
	}
	for name, call := range calls {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if _, ours := recover().(string); !ours {
					t.Error("the lengths were not refused")
				}
			}()
			call()
		})
	}
}
