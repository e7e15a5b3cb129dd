package reef

import (
	"math"
	"math/rand/v2"
)

// field is a smooth random surface with mean 0 and variance near 1: a sum of
// plane waves whose lengths spread over three octaves.
type field [48]struct{ kx, ky, phase float64 }

// newField returns a field whose largest patches are about size metres across.
func newField(rng *rand.Rand, size float64) *field {
	var f field
	for i := range f {
		u := rng.Float64()
		k := math.Pi / size * math.Exp2(3*u*u)
		sin, cos := math.Sincos(2 * math.Pi * rng.Float64())
		f[i].kx, f[i].ky, f[i].phase = k*cos, k*sin, 2*math.Pi*rng.Float64()
	}
	return &f
}

// sample evaluates the field on a square lattice, row by row.
func (f *field) sample(side int, step float64) []float64 {
	values := make([]float64, side*side)
	sinX, cosX := make([]float64, side), make([]float64, side)
	scale := math.Sqrt(2 / float64(len(f)))
	for _, w := range f {
		for col := range side {
			sinX[col], cosX[col] = math.Sincos(w.kx * step * float64(col))
		}
		for row := range side {
			sinY, cosY := math.Sincos(w.ky*step*float64(row) + w.phase)
			for col := range side {
				values[row*side+col] += scale * (cosX[col]*cosY - sinX[col]*sinY)
			}
		}
	}
	return values
}
