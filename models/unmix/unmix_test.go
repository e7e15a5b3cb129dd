package unmix

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func solve(t *testing.T, method string, endmembers [][]float32, spectrum []float32) []float32 {
	t.Helper()
	s, err := New(method, endmembers)
	if err != nil {
		t.Fatal(err)
	}
	r := make([]float32, len(endmembers))
	s.Solve(r, spectrum)
	return r
}

// Each row is a spectrum, then the answers of numpy.linalg.lstsq, and of SciPy
// 1.18's nnls and SLSQP.
func TestAgainstSciPy(t *testing.T) {
	endmembers := [][]float32{
		{.05, .07, .12, .10, .06, .04}, {.03, .09, .15, .07, .05, .08}, {.30, .36, .42, .47, .50, .49}, {.10, .08, .07, .12, .18, .11},
	}
	for _, c := range [][4][]float32{
		{{0.12, 0.15, 0.2, 0.19, 0.19, 0.18}, {0.30264, 0.28300, 0.25868, 0.16106}, {0.30264, 0.28300, 0.25868, 0.16106}, {0.30304, 0.27971, 0.26027, 0.15697}},
		{{0.02, 0.1, 0.2, 0.05, 0.02, 0.1}, {-0.40044, 1.73613, -0.00652, -0.20503}, {0, 1.15011, 0, 0}, {0, 0.99973, 0.00027, 0}},
		{{0.5, 0.55, 0.6, 0.72, 0.8, 0.7}, {0.56372, -0.20148, 1.17270, 1.10326}, {0.46177, 0, 1.10817, 1.27629}, {0, 0, 1.00000, 0}},
		{{0.06, 0.03, 0.01, 0.09, 0.14, 0.05}, {0.30926, -0.48215, -0.04204, 0.88594}, {0, 0, 0, 0.63092}, {0.36694, 0, 0, 0.63306}},
	} {
		for i, method := range Methods {
			got := solve(t, method, endmembers, c[0])
			if !slices.EqualFunc(got, c[i+1], func(a, b float32) bool { return math.Abs(float64(a-b)) < 5e-5 }) {
				t.Errorf("%s of %v: got %v, want %v", method, c[0], got, c[i+1])
			}
		}
	}
}

// At the optimum the gradient is level over the free abundances (and 0 for
// NNLS), and no lower over those at zero. Some problems have fewer bands than classes.
func TestOptimality(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for trial := range 300 {
		rows := make([][]float32, 3+rng.IntN(8))
		for i := range rows {
			for range 3 + trial%20 {
				rows[i] = append(rows[i], rng.Float32())
			}
		}
		y, endmembers, method := rows[0], rows[1:], Methods[1+trial%2]
		r := solve(t, method, endmembers, y)
		gradient, sum := make([]float64, len(r)), 0.0
		for i, e := range endmembers {
			gradient[i], sum = -dot(e, y), sum+float64(r[i])
			for j, f := range endmembers {
				gradient[i] += dot(e, f) * float64(r[j])
			}
		}
		level := 0.0
		if method == FCLS {
			if level = slices.Min(gradient); math.Abs(sum-1) > 1e-4 {
				t.Fatalf("trial %d: %v sums to %g", trial, r, sum)
			}
		}
		for i, g := range gradient {
			if !(r[i] >= 0) || g < level-1e-4 || r[i] > 0 && g > level+1e-4 {
				t.Fatalf("trial %d, %s: %v has the gradient %v", trial, method, r, gradient)
			}
		}
	}
}

func TestEndmembersThatAreTheSameShareOut(t *testing.T) {
	for _, method := range Methods {
		r := solve(t, method, [][]float32{{1, 2, 3}, {1, 2, 3}, {3, 1, 0}}, []float32{2, 1.5, 1.5})
		if !(math.Abs(float64(r[0]+r[1])-0.5) < 1e-4 && math.Abs(float64(r[2])-0.5) < 1e-4) {
			t.Errorf("%s: got %v", method, r)
		}
	}
}
