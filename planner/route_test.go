package planner

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"reefnode/site/geo"
)

// bySight returns the shortest distance from a cell to each open one, over
// every clear leg between their centres.
func bySight(r *router, from int) []float64 {
	g := r.chart.Grid
	distance, done := slices.Repeat([]float64{math.Inf(1)}, g.Cells()), make([]bool, g.Cells())
	for distance[from] = 0; from >= 0; {
		done[from] = true
		next := -1
		for cell := range distance {
			if done[cell] || !r.open(cell) {
				continue
			}
			if d := distance[from] + g.Centre(from).Distance(g.Centre(cell)); d < distance[cell] && r.clear(g.Centre(from), g.Centre(cell)) {
				distance[cell] = d
			}
			if !math.IsInf(distance[cell], 1) && (next < 0 || distance[cell] < distance[next]) {
				next = cell
			}
		}
		from = next
	}
	return distance
}

func TestRoutesThroughAMazeAreNearlyTheShortestAtAnyAngle(t *testing.T) {
	var excess []float64
	for seed := range uint64(12) {
		s := maze(rand.New(rand.NewPCG(seed, 8)), 11, 16)
		r, from := newRouter(s.Chart, 0), 500
		for !r.open(from) {
			from++
		}
		o := Options{Name: "random-edge", Start: s.Chart.Grid.Centre(from), Budget: Unlimited, Vehicle: sub}
		search := searchFrom(mustNew(t, s, nil, o), Request{From: o.Start, Left: o.Budget})
		for cell, best := range bySight(r, from) {
			if best > 0 && search.joined(cell) && !r.clear(o.Start, s.Chart.Grid.Centre(cell)) {
				excess = append(excess, Length(o.Start, search.route(cell))/best-1)
			}
		}
	}
	slices.Sort(excess)
	if n := len(excess); n < 3000 || excess[0] < -1e-9 || excess[n/2] > 0.01 || excess[n*9/10] > 0.05 {
		t.Errorf("of %d routes, the excess is %.3f at least, %.3f in the middle and %.3f at the ninth decile", n, excess[0], excess[n/2], excess[n*9/10])
	}
}

func TestATurnIsNeverTighterThanTheRadius(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	v := Vehicle{Speed: 1, TurnRadius: 10}
	for range 3000 {
		from, heading := geo.XY{}, geo.XY{X: 1}
		to := geo.XY{X: 25 * rng.NormFloat64(), Y: 25 * rng.NormFloat64()}
		route := v.steerable(from, heading, []geo.XY{to})
		// A circle of radius r bends by 2·asin(c/2r) over a chord c, half at each end.
		before := sharpest / 2
		for _, p := range route {
			half := math.Asin(min(1, from.Distance(p)/(2*v.TurnRadius)))
			if turn := math.Abs(Turn(heading, Heading(from, p))); turn > before+half+1e-6 || p != to && p.Distance(geo.XY{}) > 2*v.TurnRadius+1e-9 {
				t.Fatalf("on the way to %v it turns %g at %v", to, turn, from)
			}
			from, heading, before = p, Heading(from, p), half
		}
		if from != to {
			t.Fatalf("the route to %v ends at %v", to, from)
		}
	}
}

func TestACurrentSlowsAVehicleButNeverHurriesIt(t *testing.T) {
	v := Vehicle{Speed: 1, Current: geo.XY{X: 0.6}}
	for to, want := range map[geo.XY]float64{{X: 100}: 100, {X: -100}: 250, {Y: 100}: 125} {
		if got := v.Cost(geo.XY{}, geo.XY{}, []geo.XY{to}); math.Abs(got.Seconds-want) > 1e-9 || got.Metres != 100 {
			t.Errorf("the way to %v costs %v, want %g s", to, got, want)
		}
	}
}

func TestPassesAgreeWithAFineWalk(t *testing.T) {
	g, rng := maze(nil, 10, 0).Grid, rand.New(rand.NewPCG(6, 6))
	for range 100 {
		from := along(g.Centre(rng.IntN(100)), geo.XY{X: 1, Y: 0.3}, 15*float64(rng.IntN(3)-1))
		way := []geo.XY{g.Centre(rng.IntN(100)), g.Centre(rng.IntN(100))}
		gap := make([]float64, g.Cells())
		tally := func(sign float64) func(geo.XY, float64) {
			return func(p geo.XY, length float64) {
				cell, _ := g.Index(p)
				gap[cell] += sign * length
			}
		}
		passes(g, from, way, tally(1))
		walk(from, way, 0.1, tally(-1))
		if slices.Max(gap) > 0.3 || slices.Min(gap) < -0.3 {
			t.Fatalf("from %v by %v the lengths in cells differ by %v", from, way, gap)
		}
	}
}
