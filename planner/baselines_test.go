package planner

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"reefnode/site/geo"
)

var papers = []string{"random-uniform", "random-edge", "max-entropy", "info-gain", "mcts", "smc", "pto"}

func searchFrom(p *Planner, r Request) *search {
	entry, _ := p.router.entry(r.From)
	return p.search(r, entry)
}

func TestTheStepIsACircleInOpenWater(t *testing.T) {
	s := maze(nil, 45, 0)
	for _, from := range []int{0, 47, 22*45 + 22} {
		for _, step := range []float64{45, 150, 220, 600} {
			o := fromCell(s, "random-uniform", from)
			o.Step = step
			p := mustNew(t, s, nil, o)
			stops, _ := newStepper(p).nearby(searchFrom(p, Request{From: o.Start, Left: o.Budget}))
			want := slices.DeleteFunc(s.MappedCells(), func(cell int) bool { return cell == from || s.Grid.Centre(cell).Distance(o.Start) > step })
			if got := stationsOf(stops); !slices.Equal(got, want) {
				t.Errorf("%g m from cell %d holds %d stations, want %d", step, from, len(got), len(want))
			}
		}
	}
}

func TestTheStepGoesRoundReefAndNotThroughIt(t *testing.T) {
	s := maze(nil, 21, 0)
	for row := 2; row < 19; row++ {
		dry(s.Chart, row*21+11)
	}
	dry(s.Chart, 10*21+8)
	o := fromCell(s, "random-uniform", 10*21+10)
	p := mustNew(t, s, nil, o)
	stops, _ := newStepper(p).nearby(searchFrom(p, Request{From: o.Start, Left: o.Budget}))
	cells := stationsOf(stops)
	if !slices.Contains(cells, 10*21+7) || slices.ContainsFunc(cells, func(cell int) bool { return cell%21 >= 11 }) {
		t.Errorf("the stations are %v", cells)
	}
}

func TestRandomPlannersAreUniformOverTheDiscOrItsEdge(t *testing.T) {
	s := maze(nil, 11, 0)
	for name, want := range map[string]struct {
		stations int
		nearest  float64
	}{"random-uniform": {80, 30}, "random-edge": {36, 120}} {
		counts, o := map[int]int{}, fromCell(s, name, 60)
		for o.Seed = range uint64(40 * want.stations) {
			counts[firstStation(t, s, nil, o)]++
		}
		chiSquare := 0.0
		for station, count := range counts {
			chiSquare += math.Pow(float64(count-40), 2) / 40
			if d := s.Grid.Centre(station).Distance(o.Start); d < want.nearest || d > 150 {
				t.Errorf("%s went %g m", name, d)
			}
		}
		if len(counts) != want.stations || chiSquare > 1.8*float64(want.stations) {
			t.Errorf("%s chose %d stations, with a χ² of %.0f", name, len(counts), chiSquare)
		}
	}
}

func TestGreedyPlannersMatchAnExhaustiveSearch(t *testing.T) {
	s := maze(nil, 12, 0)
	for _, from := range []int{0, 40, 78} {
		f := (&field{grid: s.Grid, length: 70, deviation: patchy}).after(from, 17, 90, 91)
		for name, score := range map[string]func(cell int) float64{
			"max-entropy": func(cell int) float64 { return float64(f.variances([]int{cell})[0]) },
			"info-gain":   func(cell int) float64 { return f.information([]int{cell}, s.MappedCells()) },
		} {
			o := fromCell(s, name, from)
			o.Step = 95
			got := score(firstStation(t, s, f, o))
			for _, cell := range s.MappedCells() {
				if cell != from && s.Grid.Centre(cell).Distance(o.Start) <= o.Step && score(cell) > got*(1+1e-5) {
					t.Errorf("%s from %d scores %g, and cell %d scores %g", name, from, got, cell, score(cell))
				}
			}
		}
	}
}

func TestAPlanMadeOnTheWayAllowsForTheSamplesToCome(t *testing.T) {
	s := maze(nil, 9, 0)
	f := (&field{grid: s.Grid, length: 70, deviation: patchy}).after(3)
	candidates, targets := []int{5, 22, 60}, []int{1, 21, 40, 77}
	for stops, pending := range map[int][]int{0: {18, 19, 20, 21}, 5: {21}} {
		o := fromCell(s, "info-gain", 18)
		o.Stops = stops
		end := s.Grid.Centre(21)
		got := searchFrom(mustNew(t, s, f, o), Request{From: end, Ahead: []geo.XY{o.Start, end}}).foresee(candidates, targets)[0]
		want := f.after(pending...).Joint(candidates, targets)[0]
		if !slices.EqualFunc(slices.Concat(got.Covariance, got.VarianceA, got.VarianceB), slices.Concat(want.Covariance, want.VarianceA, want.VarianceB),
			func(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-5 }) {
			t.Errorf("with %d stops: got %v, want %v", stops, got, want)
		}
	}
}

// Each request also goes to a new planner, as after a restart, and each survey
// loses some of its water on the way.
func TestBaselinesAreSafeAndRepeatableInAChangingMaze(t *testing.T) {
	flown := map[string]int{}
	for seed := range uint64(160) {
		rng := rand.New(rand.NewPCG(seed, 8))
		s := maze(rng, 6+rng.IntN(6), rng.IntN(14))
		o := fromCell(s, append(papers, "lawnmower")[seed%8], rng.IntN(s.Grid.Cells()))
		o.Seed, o.Step, o.Stops, o.Budget = seed, 40+150*rng.Float64(), rng.IntN(2)*6, []Cost{metres(700), {math.Inf(1), 800}}[rng.IntN(2)]
		o.Vehicle.TurnRadius = []float64{0, 0, 2}[rng.IntN(3)]
		if rng.IntN(3) > 0 {
			o.Recovery = &o.Start
		}
		p, err := New(s, belief(scattered), o)
		if err != nil {
			continue
		}
		r := Request{From: o.Start, Left: o.Budget, Chart: s.Chart}
		for {
			if len(r.Visited) == 2 {
				chart := *s.Chart
				chart.Depth = slices.Clone(chart.Depth)
				dry(&chart, rng.IntN(s.Grid.Cells()), rng.IntN(s.Grid.Cells()), rng.IntN(s.Grid.Cells()))
				r.Chart = &chart
			}
			plan, err := p.Next(r)
			if err != nil && len(r.Visited) == 2 {
				break // the new reef has trapped it
			}
			if again, _ := mustNew(t, s, belief(scattered), o).Next(r); err != nil || !reflect.DeepEqual(plan, again) {
				t.Fatalf("seed %d, %s: planned %+v, %v, and after a restart %+v", seed, o.Name, plan, err, again)
			}
			r.Left = r.Left.Minus(o.Vehicle.Cost(r.From, r.Heading, plan.Route))
			for _, to := range plan.Route {
				if !r.Chart.Clear(r.From, to, r.Chart.Margin-1e-6) && !r.Chart.WayBack(r.From, to) {
					t.Fatalf("seed %d, %s: the leg from %v to %v is not clear", seed, o.Name, r.From, to)
				}
				r.From, r.Heading = Ends(r.From, r.Heading, []geo.XY{to})
			}
			if plan.Over {
				if o.Recovery != nil && p.router.clear(o.Start, o.Start) && r.From != o.Start || len(r.Visited) != 2 && !r.Left.Covers(Cost{}) {
					t.Fatalf("seed %d, %s: ended %g m from its start, with %v left", seed, o.Name, r.From.Distance(o.Start), r.Left)
				}
				break
			}
			if o.Name != "lawnmower" && slices.Contains(r.Visited, plan.Station) {
				t.Fatalf("seed %d, %s: went to %d twice", seed, o.Name, plan.Station)
			}
			r.Visited = append(r.Visited, plan.Station)
			flown[o.Name]++
		}
	}
	for _, name := range papers {
		if flown[name] < 40 {
			t.Errorf("%s reached only %d stations", name, flown[name])
		}
	}
}

func TestBaselinesVisitTheLastStationsAndThenSaySo(t *testing.T) {
	s := maze(nil, 20, 0)
	clear(s.Mapped)
	s.Mapped[19], s.Mapped[399] = true, true
	for _, name := range papers {
		o := fromCell(s, name, 0)
		o.Step = 50
		p := mustNew(t, s, belief(scattered), o)
		_, stations := follow(t, p)
		plan, _ := p.Next(Request{From: o.Start, Left: o.Budget, Visited: stations})
		if slices.Sort(stations); !slices.Equal(stations, []int{19, 399}) || plan.Why != NothingLeft {
			t.Errorf("%s visited %v, and then planned %+v", name, stations, plan)
		}
	}
}
