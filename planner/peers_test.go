package planner

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"time"

	"reefnode/site"
	"reefnode/site/geo"
)

// firstPlan is that of a new default planner on an unsampled site.
func firstPlan(t *testing.T, s *site.Site, o Options, r Request) Plan {
	t.Helper()
	r.From, r.Left = o.Start, o.Budget
	plan, err := mustNew(t, s, mapOf(t, s, level), o).Next(r)
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

// mown covers the western or the eastern half of a site of 30 cells a side.
func mown(s *site.Site, east bool) (route []geo.XY, in func(cell int) bool) {
	first := map[bool]int{true: 16, false: 1}[east]
	for i := range 20 {
		route = append(route, s.Grid.Centre([]int{2, 10, 19, 27, 27, 19, 10, 2}[i%8]*30+first+i/4*3))
	}
	return route, func(cell int) bool { return cell%30 >= 15 == east }
}

func TestTheDefaultLeavesAPeersWaterToItUntilItsRouteIsStale(t *testing.T) {
	s := maze(nil, 30, 0)
	for _, stops := range []int{0, 8} {
		o := budgeted(s, "default", 465, metres(1200))
		o.Stops = stops
		for _, east := range []bool{false, true} {
			route, theirs := mown(s, east)
			plan := firstPlan(t, s, o, Request{Peers: []Peer{{Member: 2, Route: route}}})
			if share := shareIn(s, o.Start, plan.Intent, theirs); share > 0.3 {
				t.Errorf("with %d stops, %.0f%% of the tour is in the peer's half", stops, 100*share)
			}
			ignored := []Peer{{Member: 2, Route: route, Age: StaleAfter}, {}, {Route: []geo.XY{o.Start, {X: math.NaN()}}}, {Route: []geo.XY{o.Start, {X: 1e300}}}}
			if !reflect.DeepEqual(firstPlan(t, s, o, Request{Peers: ignored}), firstPlan(t, s, o, Request{})) {
				t.Error("a stale or senseless route changed the plan")
			}
		}
	}
}

func TestAFleetPartsWithNoMessage(t *testing.T) {
	s := maze(nil, 40, 0)
	for _, start := range []int{820, 20} {
		passed := map[int]int{}
		for member := 1; member <= 4; member++ {
			m, o := mapOf(t, s, level), budgeted(s, "default", start, metres(700))
			o.Member, o.Fleet = member, 4
			o.Start.X += float64(member) // no two fixes agree
			cells := map[int]bool{}
			walk(o.Start, rehearse(t, m, m, o), 5, func(p geo.XY, _ float64) {
				cell, _ := s.Grid.Index(p)
				cells[cell] = true
			})
			for cell := range cells {
				passed[cell]++
			}
		}
		twice := 0
		for _, count := range passed {
			twice += min(1, count-1)
		}
		if len(passed) < 70 || twice > len(passed)/8 {
			t.Errorf("from cell %d, %d of %d cells were passed by several members", start, twice, len(passed))
		}
	}
}

func TestAFleetLooksOnlyAsFarAsItsShareOfABudgetAtFirst(t *testing.T) {
	s := maze(nil, 40, 0)
	o := budgeted(s, "default", 820, metres(5000))
	o.Recovery = &o.Start
	alone := Length(o.Start, firstPlan(t, s, o, Request{}).Intent)
	o.Member, o.Fleet = 1, 4
	if first := Length(o.Start, firstPlan(t, s, o, Request{}).Intent); first > 1600 || first < 1000 || alone < 2500 {
		t.Errorf("a member means to fly %.0f m, and a lone vehicle %.0f m", first, alone)
	}
}

func TestMembersThatHaveOnlyMetOnDeckStillPart(t *testing.T) {
	s := maze(nil, 40, 0)
	for member, east := range map[int]bool{1: false, 2: true} {
		o := budgeted(s, "default", 820, metres(700))
		o.Member, o.Fleet = member, 2
		intent := firstPlan(t, s, o, Request{Peers: []Peer{{Member: 3 - member, Route: []geo.XY{o.Start}}}}).Intent
		if share := shareIn(s, o.Start, intent, func(cell int) bool { return cell%40 == 20 || cell%40 > 20 == east }); share < 0.9 {
			t.Errorf("member %d keeps %.0f%% of its tour to its own side", member, 100*share)
		}
	}
}

func TestWhatAPeerHasFlownIsExpectedUntilItsSamplesCome(t *testing.T) {
	s := maze(nil, 30, 0)
	m, at := mapOf(t, s, level), s.Grid.Centre
	p := mustNew(t, s, m, budgeted(s, "default", 465, metres(900)))
	var c company
	hear := func(route ...geo.XY) []int {
		search := &search{Planner: p, Request: Request{From: at(465), Peers: []Peer{{Member: 2, Route: route}}}}
		c.hear(search)
		return cellsOf(c.expected(search))
	}
	hear(at(31), at(40), at(340), at(331))
	if cells := hear(at(190)); !slices.Contains(cells, 35) || !slices.Contains(cells, 100) || slices.Contains(cells, 335) {
		t.Errorf("it stopped at cell 190, and %v are expected", cells)
	}
	if m.Imagine(at(35)); slices.Contains(hear(at(190)), 35) {
		t.Error("a sample that has come is still expected")
	}
}

func TestTimetableChargesOnlyForBeingThereAtTheSameTime(t *testing.T) {
	crossing := Peer{Route: []geo.XY{{X: 200, Y: -200}, {X: 200, Y: 900}}, Speed: 1}
	charge := func(age time.Duration) float64 {
		crossing.Age = age
		return newTimetable([]Peer{crossing}).crowding(geo.XY{}, []geo.XY{{X: 400}}, 0, 1)
	}
	if now, early := charge(0), charge(2*time.Minute); now < crowdingCharge || early != 0 {
		t.Errorf("meeting costs %.0f m, and crossing two minutes astern %.0f m", now, early)
	}
}

func TestIntentIsShortAndAboutAsLongAsTheBudget(t *testing.T) {
	s := maze(rand.New(rand.NewPCG(3, 3)), 40, 10)
	o := budgeted(s, "default", 820, metres(2000))
	o.Recovery = &o.Start
	intent := firstPlan(t, s, o, Request{}).Intent
	if length := Length(o.Start, intent); len(intent) > MostIntent || length < 1600 || length > 2100 || intent[len(intent)-1] != o.Start {
		t.Errorf("%d corners over %.0f m, ending at %v", len(intent), length, intent[len(intent)-1])
	}
}

func TestLookGoesThereOrSaysWhyNot(t *testing.T) {
	s := maze(nil, 30, 0)
	for cell := range s.Chart.Depth { // a wall cuts off the east
		if cell%90 == 60 {
			s.Chart.Depth[cell] = 0.5
		}
	}
	for _, name := range []string{"default", "info-gain", "lawnmower"} {
		o := budgeted(s, name, 31, metres(1000))
		o.Recovery = &o.Start
		usual := firstPlan(t, s, o, Request{})
		for at, want := range map[geo.XY]LookAnswer{
			s.Grid.Centre(280): Looking, s.Grid.Centre(29*30 + 15): Unaffordable, s.Grid.Centre(28): Unreachable, {X: math.NaN()}: Unreachable, {}: Unreachable,
		} {
			plan := firstPlan(t, s, o, Request{Look: &at})
			if plan.Look != want || want == Looking && plan.Station != 280 || want != Looking && !slices.Equal(plan.Route, usual.Route) {
				t.Errorf("%s, asked to look at %v: %q, and station %d", name, at, plan.Look, plan.Station)
			}
		}
	}
}

func TestAMemberFliesItsRoundTripTheWayThatGainsSooner(t *testing.T) {
	s := maze(nil, 20, 0)
	o := budgeted(s, "default", 210, metres(2000))
	o.Recovery = &o.Start
	p := mustNew(t, s, mapOf(t, s, level), o)
	entry, _ := p.router.entry(o.Start)
	search := p.search(Request{From: o.Start, Left: o.Budget}, entry)
	g := &legs{search: search, forecast: &forecast{company: new(company)}, view: newRoadmap(search).overview(), cache: map[[2]int32]*leg{}}
	// Only the map's eastern edge matters, and the trip has a long western half.
	g.reset(search, g.view, []int{218, 198}, []float32{1, 1})
	node := func(cell int) int32 { return g.nodeAt(s.Grid.Centre(cell)) }
	touring := &touring{legs: g, horizon: 2000, ending: node(210)}
	eastFirst, eastLast := tour{node(218), node(21), node(381)}, tour{node(381), node(21), node(218)}
	if !slices.Equal(touring.soonest(eastFirst), eastFirst) || !slices.Equal(touring.soonest(eastLast), eastFirst) {
		t.Error("it leaves the east until last")
	}
}
