package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// small returns whole numbers, whose sums are exact in any order.
func small(rng *rand.Rand, n int) []float32 {
	x := make([]float32, n)
	for i := range x {
		x[i] = float32(1 + rng.IntN(7) - 8*rng.IntN(2))
	}
	return x
}

// sameAsPlain has each set and plain Go fill a buffer from the same random
// numbers, and compares the whole of it, gaps and margin included.
func sameAsPlain(t *testing.T, fill func(s Set, rng *rand.Rand, dst []float32)) {
	all := Sets
	defer func() { Sets = all }()
	for i, s := range all[:len(all)-1] {
		for seed := range uint64(400) {
			var results [2][2048]float32
			for k, sets := range [][]Set{all[i:], {plain}} {
				Sets = sets
				fill(s, rand.New(rand.NewPCG(seed, 1)), results[k][16:])
			}
			if results[0] != results[1] {
				t.Fatalf("%s differs from plain Go with seed %d", s.Name, seed)
			}
		}
	}
}

func TestTile(t *testing.T) {
	sameAsPlain(t, func(s Set, rng *rand.Rand, dst []float32) {
		columns, depth := s.Lanes+rng.IntN(s.Lanes*(s.Vectors-1)+1), 1+rng.IntN(5)
		tile := Tile{
			A: small(rng, 200), B: small(rng, 1100), C: dst, Start: small(rng, 1500), Taps: []int32{0, 7, 9}[:1+rng.IntN(3)],
			Depth: depth, Columns: columns, BStride: columns + 1, CStride: columns + 2, StartStride: columns * rng.IntN(2),
			Low: -60, High: 70, Streamed: rng.IntN(2) == 0,
		}
		for i := range 1 + rng.IntN(20) {
			tile.Rows = append(tile.Rows, int32(5*i+rng.IntN(5)))
		}
		if rng.IntN(2) == 0 {
			tile.Residual, tile.Next = small(rng, 1500), tile.A
		}
		Sets[0].Tile(&tile)
	})
}

func TestWindow(t *testing.T) {
	sameAsPlain(t, func(_ Set, rng *rand.Rand, dst []float32) {
		w := Window{
			In: small(rng, 1500), Out: dst, Start: small(rng, 50), Taps: []Tap{{0, 0}, {9, 50}, {70, 61}}[:1+rng.IntN(3)],
			Pixels: 1 + rng.IntN(20), Step: rng.IntN(60), Channels: 1 + rng.IntN(50), Low: -30, High: 40,
		}
		if rng.IntN(2) == 0 {
			w.Weights = small(rng, 120)
		}
		w.Run()
	})
}

func TestBinaryInPlace(t *testing.T) {
	sameAsPlain(t, func(_ Set, rng *rand.Rand, dst []float32) {
		copy(dst, small(rng, 300))
		b := Binary{
			Operation: Operation(rng.IntN(4)), Dst: dst, X: dst, Y: small(rng, 300), Rows: 1 + rng.IntN(4), Columns: 1 + rng.IntN(50),
			DstStride: 53, XStride: 53, YStride: rng.IntN(60), XStep: 1, YStep: rng.IntN(2),
		}
		if rng.IntN(2) == 0 {
			b.X, b.XStride, b.XStep, b.Y, b.YStride, b.YStep = b.Y, b.YStride, b.YStep, b.X, b.XStride, b.XStep
		}
		b.Run()
	})
}

func TestTransforms(t *testing.T) {
	sameAsPlain(t, func(_ Set, rng *rand.Rand, dst []float32) {
		x := Transform{Src: small(rng, 900), Dst: dst, Width: 32, Count: 1 + rng.IntN(3), SrcStride: 40, SrcStep: 250, DstStride: 33, DstStep: 300}
		[]func(){x.Spread, x.Filters}[rng.IntN(2)]()
	})
}

// The three transforms together must slide a filter along six inputs.
func TestTransformsConvolve(t *testing.T) {
	const width = 32
	all := Sets
	defer func() { Sets = all }()
	rng := rand.New(rand.NewPCG(1, 1))
	for i := range all {
		Sets = all[i:]
		for taps := 3; taps <= 5; taps++ {
			x, g := small(rng, Points*width), small(rng, Points*width)
			factors, m, y := slices.Clone(g), make([]float32, len(x)), make([]float32, len(x))
			Filter(factors, taps, width)
			step := Transform{Src: x, Dst: m, Width: width, Count: 1, SrcStride: width, DstStride: width}
			step.Spread()
			for k := range m {
				m[k] *= factors[k]
			}
			step.Src, step.Dst = m, y
			step.Collect(Points + 1 - taps)
			for k, got := range y[:(Points+1-taps)*width] {
				var want float32
				for tap := range taps {
					want += x[k+tap*width] * g[tap*width+k%width]
				}
				if !(math.Abs(float64(got-want)) < 1e-4) {
					t.Fatalf("%s, %d taps: output %d is %g, want %g", all[i].Name, taps, k, got, want)
				}
			}
		}
	}
}

func TestCurves(t *testing.T) {
	logistic := func(x float64) float64 { return 1 / (1 + math.Exp(-x)) }
	ramp := func(x float64) float64 { return min(max(x/4+0.5, 0), 1) }
	curves := map[*Curve]func(float64) float64{
		Clamp(-1, 6):               func(x float64) float64 { return min(max(x, -1), 6) },
		Leaky(0.25):                func(x float64) float64 { return max(x, x/4) },
		Ramp(0.25, 0.5):            ramp,
		Ramp(0.25, 0.5).Gated():    func(x float64) float64 { return x * ramp(x) },
		Slope(2, 1, -3, 5).Gated(): func(x float64) float64 { return x * min(max(2*x+1, -3), 5) },
		Logistic:                   logistic,
		Logistic.Gated():           func(x float64) float64 { return x * logistic(x) },
		Tanh:                       math.Tanh,
		Erf:                        math.Erf,
		Gelu:                       func(x float64) float64 { return x * math.Erfc(-x/math.Sqrt2) / 2 },
	}
	x := []float32{float32(math.NaN()), 0, 1e-20, 90, -90, 1e9, -1e9}
	for v := -20.0; v < 20; v += 0.0113 {
		x = append(x, float32(v))
	}
	all := Sets
	defer func() { Sets = all }()
	for i := range all {
		Sets = all[i:]
		for curve, f := range curves {
			got := slices.Clone(x)
			curve.Run(got, got)
			for k, v := range got {
				want := f(float64(x[k]))
				if math.IsNaN(want) != math.IsNaN(float64(v)) || math.Abs(float64(v)-want) > 1e-6*(1+math.Abs(want)) {
					t.Fatalf("%s, form %d: %g gives %g, want %g", all[i].Name, curve.form, x[k], v, want)
				}
			}
		}
	}
}
