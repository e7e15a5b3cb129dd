package gp

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
)

func TestADesignMatchesConditioningOnEachReading(t *testing.T) {
	const candidates, targets = 110, 30 // more than one band of the product
	rng := rand.New(rand.NewPCG(5, 5))
	places := make([]float64, candidates+targets)
	for i := range places {
		places[i] = 40 * rng.Float64()
	}
	prior := mat.NewDense(len(places), len(places), nil)
	prior.Apply(func(i, j int, _ float64) float64 { return 0.3 + math.Exp(-math.Abs(places[i]-places[j])) }, prior)
	var among, across []float32
	for i := range candidates {
		for j, v := range prior.RawRowView(i) {
			if j < candidates {
				among = append(among, float32(v))
			} else {
				across = append(across, float32(v))
			}
		}
	}
	slowGain := func(readings []Reading) float64 {
		k := mat.DenseCopyOf(prior)
		for _, r := range readings {
			column := mat.VecDenseCopyOf(k.ColView(int(r.Candidate)))
			k.RankOne(k, -1/(column.AtVec(int(r.Candidate))+1/float64(r.Precision)), column, column)
		}
		k.Sub(prior, k)
		return mat.Trace(k.Slice(candidates, len(places), candidates, len(places)))
	}
	some := func(most int) (readings []Reading) {
		for range rng.IntN(most) {
			readings = append(readings, Reading{rng.Int32N(candidates), 0.5 + 10*rng.Float32()})
		}
		return readings
	}

	var d Design
	d.Reset(among, across, candidates)
	if one := (Reading{7, 2}); math.Abs(float64(d.Alone(one))-slowGain([]Reading{one})) > 1e-3 {
		t.Errorf("one reading gains %g, want %g", d.Alone(one), slowGain([]Reading{one}))
	}
	for range 8 {
		fixed, sets := some(40), [][]Reading{nil, some(5), some(30), some(30)}
		gains := slices.Repeat([]float64{d.Fix(fixed)}, len(sets))
		d.Extra(sets, gains)
		for i, set := range sets {
			if want := slowGain(slices.Concat(fixed, set)); math.Abs(gains[i]-want) > 1e-3*(1+want) {
				t.Fatalf("%d readings and %d more gain %g, want %g", len(fixed), len(set), gains[i], want)
			}
		}
	}
}
