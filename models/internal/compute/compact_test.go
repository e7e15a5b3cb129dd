package compute

import (
	"math"
	"math/rand/v2"
	"testing"

	"reefnode/models/internal/kernel"
)

// The inputs' scales span twelve orders of magnitude and the outputs' six, half
// of the inputs are zero, and the product must still be about as good as the one
// in float32.
func TestCompactRoundsLikeFloat32(t *testing.T) {
	const depth, columns = 300, 150
	rng := rand.New(rand.NewPCG(6, 2))
	x, rows, byColumn := make([]float32, depth), make([]float32, depth*columns), make([]float32, depth*columns)
	largest, want := make([]float32, columns), make([]float64, columns)
	gain := func(j int) float64 { return math.Pow(10, float64(j%7-3)) }
	for k := range x {
		unit := math.Pow(10, float64(k%13-6))
		x[k] = float32(max(rng.NormFloat64(), 0) * unit)
		for j := range columns {
			w := float32(rng.NormFloat64() * gain(j) / unit)
			rows[k*columns+j], byColumn[j*depth+k] = w, w
			largest[j], want[j] = max(largest[j], w, -w), want[j]+float64(w)*float64(x[k])
		}
	}
	errorOf := func(s Step) (sum float64) {
		f := Frame{Rows: 1, Parts: 1, Scratch: make([]float32, s.Scratch), Dst: make([]float32, columns), In: [3][]float32{x}}
		s.Run(&f)
		for j, v := range f.Dst {
			sum += math.Pow((float64(v)-want[j])/gain(j), 2)
		}
		return math.Sqrt(sum / columns)
	}
	all := kernel.Sets
	defer func() { kernel.Sets = all }()
	for i := range all {
		kernel.Sets = all[i:]
		full, a, b := &NewMatrices(1, depth, columns)[0], NewCompact(depth, largest), NewCompact(depth, largest)
		for k := range depth {
			full.SetRow(k, rows[k*columns:][:columns])
			a.SetRow(k, rows[k*columns:][:columns])
		}
		for j := range columns {
			b.SetColumn(j, byColumn[j*depth:][:depth])
		}
		finish := NewFinish(columns)
		plain, byRows, byColumns := errorOf(Dense(full, 1, finish)), errorOf(a.Dense(finish)), errorOf(b.Dense(finish))
		t.Logf("%s: error %.2g, against %.2g in float32", all[i].Name, byRows, plain)
		if !(byRows < 1.5*plain) || byRows != byColumns || plain > 1e-4 {
			t.Errorf("%s: errors of %g and %g, against %g in float32", all[i].Name, byRows, byColumns, plain)
		}
	}
}
