package bathy

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"

	"reefnode/site/geo"
)

func TestModelIsTheExactProcess(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	draw := func() []float32 { return []float32{3 * rng.Float32(), 3 * rng.Float32()} }
	points := make([]point, 150)
	for i := range points {
		x := draw()
		points[i] = point{x: x, mean: math.Sin(float64(x[0])) + float64(x[1])/2}
	}
	m := fit(points)
	kernel := func(a, b []float32) float64 {
		var dot, square float64
		for j := range a {
			dot, square = dot+float64((a[j]-m.centre[j])*(b[j]-m.centre[j])), square+float64((a[j]-b[j])*(a[j]-b[j]))
		}
		return level*level + slope*slope*dot + bend*bend*math.Exp(-square/(2*lengthSquared*2))
	}
	k, y := mat.NewSymDense(len(points), nil), mat.NewVecDense(len(points), nil)
	for i, p := range points {
		for j, q := range points {
			k.SetSym(i, j, kernel(p.x, q.x))
		}
		k.SetSym(i, i, k.At(i, i)+noise*noise)
		y.SetVec(i, p.mean-m.offset)
	}
	precision := inverse(k)
	for _, x := range [][]float32{draw(), draw(), draw(), {6, -2}} {
		to := mat.NewVecDense(len(points), nil)
		for i, p := range points {
			to.SetVec(i, kernel(x, p.x))
		}
		wantMean, wantSD := m.offset+mat.Inner(to, precision, y), math.Sqrt(kernel(x, x)+noise*noise-mat.Inner(to, precision, to))
		m.predict(x, func(_ int, mean, sd float64) {
			if math.Abs(mean-wantMean) > 0.01 || math.Abs(sd/wantSD-1) > 0.02 {
				t.Errorf("at %v: got %.3f ± %.3f, want %.3f ± %.3f", x, mean, sd, wantMean, wantSD)
			}
		})
	}
}

// An image that says nothing of depth must not open shoals, however it is sounded.
func TestChartIsSafeWhenTheImageIsNoise(t *testing.T) {
	g, rng := geo.Grid{North: 600, Cell: 10, Width: 60, Height: 60}, rand.New(rand.NewPCG(2, 2))
	feature, depth := make([]float32, g.Cells()), make([]float64, g.Cells())
	var soundings []Sounding
	for cell := range depth {
		if feature[cell], depth[cell] = rng.Float32(), 0.5+20*rng.Float64(); cell%7 == 0 {
			soundings = append(soundings, Sounding{g.Centre(cell), depth[cell]})
		}
	}
	e, err := Fit(t.Context(), g, [][]float32{feature}, soundings, func(float64) {})
	if err != nil {
		t.Fatal(err)
	}
	deeper := 0
	for cell, safe := range e.Safe {
		if float64(safe) > depth[cell]+1e-5 {
			if deeper++; cell%7 == 0 {
				t.Errorf("cell %d is charted below its own sounding", cell)
			}
		}
	}
	if deeper > g.Cells()/50 || e.RMSE < 5 {
		t.Errorf("%d cells are charted too deep, and the error is given as %.1f m", deeper, e.RMSE)
	}
	if _, err := Fit(t.Context(), g, [][]float32{feature}, soundings[:LeastCells-1], nil); err == nil {
		t.Error("too few soundings are accepted")
	}
}
