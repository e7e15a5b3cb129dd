package planner

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestABranchConditionsItsSamplesOnEachOther(t *testing.T) {
	s := maze(nil, 9, 0)
	f := (&field{grid: s.Grid, length: 60, deviation: patchy}).after(4, 50)
	targets, cells := s.MappedCells()[:75], []int{10, 11, 20, 39, 70}
	b := newBrancher(f.Joint(cells, slices.Concat(targets, cells)), 4)
	for _, branch := range [][]int{{2}, {0, 1}, {1, 0, 2}, {4, 0, 3, 1}} {
		var samples []int
		for _, c := range branch {
			samples = append(samples, cells[c])
		}
		if got, want := b.gain(branch), f.information(samples, targets); math.Abs(got/want-1) > 1e-4 {
			t.Errorf("samples at %v bring %g, want %g", samples, got, want)
		}
	}
}

func latticeAt(t *testing.T, depth int, reef ...int) lattice {
	s := maze(nil, 41, 0)
	dry(s.Chart, reef...)
	o := fromCell(s, "mcts", 20*41+20)
	p := mustNew(t, s, nil, o)
	return newStepper(p).lattice(searchFrom(p, Request{From: o.Start, Left: o.Budget}), depth)
}

func TestTheLatticeIsEightConnectedAndShiftsOffReef(t *testing.T) {
	l := latticeAt(t, 2, 20*41+24)
	var offsets [][2]int
	for _, m := range l.moves[len(l.stops)] {
		offsets = append(offsets, [2]int{l.stops[m.to].station%41 - 20, l.stops[m.to].station/41 - 20})
	}
	if want := [][2]int{{-4, -4}, {0, -4}, {4, -4}, {-4, 0}, {4, -1}, {-4, 4}, {0, 4}, {4, 4}}; len(l.stops) != 24 || !slices.Equal(offsets, want) {
		t.Errorf("of %d nodes, the first moves are %v", len(l.stops), offsets)
	}
}

func TestTreeSearchMatchesEveryBranchTried(t *testing.T) {
	l := latticeAt(t, 4)
	found, runs := 0.0, 20.0
	for seed := range uint64(runs) {
		rng := rand.New(rand.NewPCG(seed, 1))
		worth := make([]float64, len(l.stops))
		for i := range worth {
			worth[i] = rng.Float64()
		}
		gain := func(branch []int) (sum float64) {
			for _, node := range branch {
				sum += worth[node]
			}
			return sum
		}
		const reach = 600
		var best func(branch []int, at int, spent float64) float64
		best = func(branch []int, at int, spent float64) float64 {
			most := gain(branch)
			for _, m := range l.moves[at] {
				if len(branch) < 4 && !slices.Contains(branch, m.to) && spent+m.metres <= reach {
					most = max(most, best(append(branch, m.to), m.to, spent+m.metres))
				}
			}
			return most
		}
		run := func(trials int) float64 {
			return gain((&treeSearch{lattice: l, depth: 4, reach: reach, gain: gain, rng: rng}).run(trials))
		}
		want := best(nil, len(l.stops), 0)
		if got := run(1e6); got != want {
			t.Errorf("seed %d: a whole tree gives %g, want %g", seed, got, want)
		}
		found += run(200) / want / runs
	}
	if found < 0.97 {
		t.Errorf("200 trials find %.3f of the best gain", found)
	}
}

func TestMCTSLooksPastAPoorFirstStep(t *testing.T) {
	s := maze(nil, 20, 0)
	const start, lure, prize = 10*20 + 4, 10*20 + 0, 10*20 + 16
	f := &field{grid: s.Grid, length: 10, deviation: func(cell int) float64 { return 0.01 + map[int]float64{lure: 0.4, prize: 3}[cell] }}
	o := fromCell(s, "info-gain", start)
	o.Stops = 3
	if got := firstStation(t, s, f, o); got != lure {
		t.Errorf("info-gain goes to %d", got)
	}
	o.Name = "mcts"
	if got := firstStation(t, s, f, o); got%20 != 8 {
		t.Errorf("mcts goes to %d, away from the prize", got)
	}
}
