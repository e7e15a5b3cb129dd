package planner

import (
	"math"
	"math/rand/v2"
	"testing"

	"reefnode/site/geo"
)

func randomTrajectory(rng *rand.Rand) (t *trajectory, path, past, wanted []geo.XY) {
	t = &trajectory{ergodic: &ergodic{harmonics: 6}, mass: 1, budget: math.Inf(1)}
	t.frame(geo.XY{X: 500, Y: -200}, geo.XY{X: 900, Y: 600})
	scatter := func(n int) (points []geo.XY) {
		for range n {
			points = append(points, geo.XY{X: 500 + 900*rng.Float64(), Y: -200 + 600*rng.Float64()})
		}
		return points
	}
	path, past, wanted = scatter(7), scatter(3), scatter(50)
	for _, at := range past {
		t.add(&t.past, at, 1)
	}
	for _, at := range wanted {
		t.add(&t.phi, at, 1.0/50)
	}
	if t.from = past[2]; rng.IntN(2) == 0 {
		t.end = &past[0]
	}
	return t, path, past, wanted
}

func TestErgodicMetricAndItsGradient(t *testing.T) {
	for seed := range uint64(6) {
		tr, path, past, wanted := randomTrajectory(rand.New(rand.NewPCG(seed, 2)))
		want := 0.0
		for k := range 36 {
			i, j := float64(k/6), float64(k%6)
			mean := func(points []geo.XY) (sum float64) {
				for _, p := range points {
					sum += math.Cos(i*math.Pi*(p.X-500)/900) * math.Cos(j*math.Pi*(p.Y+200)/600)
				}
				return sum / float64(len(points))
			}
			meanSquare := math.Pow(0.5, min(i, 1)+min(j, 1))
			want += math.Pow(1+i*i+2.25*j*j, -smoothness) * math.Pow(mean(append(past, path...))-mean(wanted), 2) / meanSquare
		}
		if got := tr.ergodicity(path, nil); math.Abs(got/want-1) > 1e-9 {
			t.Errorf("seed %d: the metric is %g, want %g", seed, got, want)
		}
		gradient := make([]geo.XY, len(path))
		before := tr.objective(path, gradient, 1e-6)
		for i, at := range path {
			way := geo.XY{X: 0.6, Y: -0.8}
			path[i] = along(at, way, 1e-4)
			if got, want := dot(gradient[i], way), (tr.objective(path, nil, 1e-6)-before)/1e-4; math.Abs(got-want) > 1e-8 {
				t.Errorf("seed %d: the slope at point %d is %g, want %g", seed, i, got, want)
			}
			path[i] = at
		}
	}
}

func TestDescentSolvesItsQuadratic(t *testing.T) {
	for seed := range uint64(4) {
		tr, gradient, _, _ := randomTrajectory(rand.New(rand.NewPCG(seed, 3)))
		z := make([]geo.XY, len(gradient))
		tr.descent(z, gradient, 2, 5)
		padded := append(append([]geo.XY{{}}, z...), geo.XY{})
		if tr.end == nil {
			padded[len(z)+1] = z[len(z)-1]
		}
		for i, g := range gradient {
			if slope := g.X + 2*z[i].X + 5*(2*z[i].X-padded[i].X-padded[i+2].X); math.Abs(slope) > 1e-9 {
				t.Errorf("seed %d: a slope of %g is left at point %d", seed, slope, i)
			}
		}
	}
}

func TestOptimisingMakesAPathMoreErgodicWithinItsBudget(t *testing.T) {
	for seed := range uint64(10) {
		tr, _, _, _ := randomTrajectory(rand.New(rand.NewPCG(seed, 4)))
		tr.budget = 1500
		guess := tr.guess(12, float64(seed))
		before := tr.ergodicity(tr.shorten(guess), nil)
		path := tr.optimise(guess)
		if after, length := tr.ergodicity(path, nil), tr.length(path); !(after < 0.8*before && length <= 1500.001) {
			t.Errorf("seed %d: the metric goes from %g to %g, in %g m", seed, before, after, length)
		}
	}
}

// With all the entropy in two patches, one three times the other's size, an
// ergodic planner shares its samples between them in about that ratio.
func TestErgodicPlannersSpendTimeWhereTheEntropyIs(t *testing.T) {
	s := maze(nil, 30, 0)
	patch := func(cell int) int {
		switch x, y := cell%30, cell/30; {
		case y < 3 || y > 26:
		case x >= 2 && x < 14:
			return 1
		case x >= 22 && x < 26:
			return 2
		}
		return 0
	}
	f := &field{grid: s.Grid, length: 30, deviation: func(cell int) float64 { return 0.01 + float64(min(patch(cell), 1)) }}
	for _, name := range []string{"smc", "pto"} {
		o := fromCell(s, name, 15*30+17)
		o.Stops = 40
		_, stations := follow(t, mustNew(t, s, f, o))
		var counts [3]int
		longest, at := 0.0, o.Start
		for _, station := range stations {
			counts[patch(station)]++
			longest, at = max(longest, at.Distance(s.Grid.Centre(station))), s.Grid.Centre(station)
		}
		if counts[1] < 23 || counts[1] > 33 || counts[2] < 5 || counts[2] > 13 || (longest > o.Step) != (name == "pto") {
			t.Errorf("%s puts %v samples outside and in each patch, with legs of up to %.0f m", name, counts, longest)
		}
	}
}
