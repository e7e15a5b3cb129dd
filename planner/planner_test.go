package planner

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"reefnode/estimator"
	"reefnode/estimator/gp"
	"reefnode/site"
	"reefnode/site/geo"
)

// maze returns a site of 30 m cells, charted at 10 m, strewn with walls of reef.
func maze(rng *rand.Rand, side, walls int) *site.Site {
	g := geo.Grid{EPSG: 32755, West: 5e5, North: 8e6, Cell: 30, Width: side, Height: side}
	c := &site.Chart{Grid: g.Subdivide(3), MinDepth: 1.5, Margin: 4}
	c.Depth, c.Inside = slices.Repeat([]float32{6}, c.Grid.Cells()), slices.Repeat([]bool{true}, c.Grid.Cells())
	for range walls {
		cell, stride := rng.IntN(len(c.Depth)), []int{1, c.Grid.Width, c.Grid.Width + 1}[rng.IntN(3)]
		for i := range rng.IntN(2 * side) {
			c.Depth[(cell+i*stride)%len(c.Depth)] = 0.5
		}
	}
	return &site.Site{Grid: g, Chart: c, Mapped: slices.Repeat([]bool{true}, g.Cells())}
}

// belief says that a sample at a cell tells about every target with this covariance.
type belief func(cell int) float32

func (b belief) Joint(candidates, targets []int) []estimator.Joint {
	j := gp.Joint{VarianceA: slices.Repeat([]float32{1}, len(candidates)), VarianceB: slices.Repeat([]float32{1}, len(targets))}
	for _, cell := range candidates {
		j.Covariance = append(j.Covariance, slices.Repeat([]float32{b(cell)}, len(targets))...)
	}
	return []estimator.Joint{{Joint: j, Noise: 0.1}}
}

func (b belief) Cover(cells []int) estimator.Moments {
	return estimator.Moments{Width: 2, Mean: slices.Repeat([]float32{0.5}, 2*len(cells)), Variance: slices.Repeat([]float32{0.01}, 2*len(cells))}
}

func (b belief) Likely(cells []int) []float32   { return b.Cover(cells).Mean }
func (b belief) Unlearnt(cells []int) []float32 { return slices.Repeat([]float32{1}, len(cells)) }

var sub = Vehicle{Speed: 1, Altitude: 2, DepthLimit: 30}

func metres(m float64) Cost { return Cost{m, math.Inf(1)} }

func scattered(cell int) float32 { return float32(cell*7919%101) / 200 }

// follow flies a planner's routes exactly, and returns every leg's end and the stations.
func follow(t *testing.T, p *Planner) (track []geo.XY, stations []int) {
	t.Helper()
	r := Request{From: p.options.Start, Left: p.options.Budget}
	for {
		if p.options.Stops > 0 && len(r.Visited) == p.options.Stops {
			r.Left = Cost{}
		}
		plan, err := p.Next(r)
		if err != nil {
			t.Fatal(err)
		}
		if track = append(track, plan.Route...); plan.Over {
			return track, r.Visited
		}
		end := plan.Route[len(plan.Route)-1]
		if cell, _ := p.site.Grid.Index(end); cell != plan.Station {
			t.Fatalf("the route to %d ends in %d", plan.Station, cell)
		}
		r.Left, r.Visited = r.Left.Minus(p.options.Vehicle.Cost(r.From, r.Heading, plan.Route)), append(r.Visited, plan.Station)
		r.From, r.Heading = Ends(r.From, r.Heading, plan.Route)
	}
}

func TestFloodMatchesRelaxation(t *testing.T) {
	r := newRouter(maze(rand.New(rand.NewPCG(4, 4)), 8, 14).Chart, 0)
	f := r.newFlood()
	for _, from := range []int{0, 300} {
		for !r.open(from) {
			from++
		}
		want := slices.Repeat([]float32{unreached}, len(r.known))
		want[from] = 0
		for changed := true; changed; {
			changed = false
			for cell := range want {
				r.steps(cell, func(next int, length float32) {
					if want[cell]+length < want[next] {
						want[next], changed = want[cell]+length, true
					}
				})
			}
		}
		f.start(from, 0)
		for cell, d := range want {
			if got := f.to(cell); got != float64(d) && !(math.Abs(got-float64(d)) < 1e-2) {
				t.Fatalf("cell %d is %g from %d, want %g", cell, got, from, d)
			}
		}
	}
}

func mustNew(t *testing.T, s *site.Site, b Belief, o Options) *Planner {
	t.Helper()
	p, err := New(s, b, o)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestInfoGainTakesTheBestStationWithinItsStep(t *testing.T) {
	s := maze(nil, 21, 0)
	const centre, nearby, distant = 220, 223, 226
	worth := belief(func(cell int) float32 { return map[int]float32{nearby: 0.3, distant: 0.6}[cell] })
	for step, want := range map[float64]int{100: nearby, 200: distant} {
		for seed := range uint64(3) {
			o := Options{Name: "info-gain", Step: step, Seed: seed, Start: s.Grid.Centre(centre), Budget: metres(1000), Vehicle: sub}
			plan, err := mustNew(t, s, worth, o).Next(Request{From: o.Start, Left: o.Budget})
			if err != nil || plan.Station != want {
				t.Errorf("a step of %g m gives %+v, %v; want station %d", step, plan, err, want)
			}
		}
	}
}

func TestInfoGainCrossesUnmappedWaterAndRunsOutOfStations(t *testing.T) {
	s := maze(nil, 20, 0)
	clear(s.Mapped)
	s.Mapped[398], s.Mapped[399] = true, true
	o := Options{Name: "info-gain", Step: 50, Start: s.Grid.Centre(0), Budget: Unlimited, Vehicle: sub}
	p := mustNew(t, s, belief(scattered), o)
	_, stations := follow(t, p)
	if slices.Sort(stations); !slices.Equal(stations, []int{398, 399}) {
		t.Errorf("visited %v", stations)
	}
	if plan, _ := p.Next(Request{From: o.Start, Left: o.Budget, Visited: stations}); plan.Why != NothingLeft {
		t.Errorf("the last plan is %+v", plan)
	}
}

func TestLawnmowerSpreadsItsLinesOverTheSiteAndSpendsItsBudget(t *testing.T) {
	s := maze(nil, 30, 0)
	start := s.Grid.Centre(465)
	track, stations := follow(t, mustNew(t, s, nil, Options{Name: "lawnmower", Start: start, Recovery: &start, Budget: metres(6400), Vehicle: sub}))
	var rows []int
	for _, station := range stations {
		rows = append(rows, station/30)
	}
	slices.Sort(rows)
	if rows = slices.Compact(rows); !slices.Equal(rows, []int{3, 9, 15, 21, 27}) && !slices.Equal(rows, []int{2, 8, 14, 20, 26}) {
		t.Errorf("the lines are on rows %v", rows)
	}
	if length := Length(start, track); length < 6000 {
		t.Errorf("flew only %g m", length)
	}
	_, stations = follow(t, mustNew(t, s, nil, Options{Name: "lawnmower", Start: start, Budget: Unlimited, Vehicle: sub, Stops: 16}))
	if len(stations) != 16 {
		t.Errorf("made %d stops of 16", len(stations))
	}
	_, stations = follow(t, mustNew(t, s, nil, Options{Name: "lawnmower", Start: start, Budget: metres(900), Vehicle: sub, Stops: 9}))
	if len(stations) != 9 {
		t.Errorf("made %d stops of 9 within a tight budget", len(stations))
	}
}
