package planner

import (
	"math"
	"slices"
	"testing"

	"reefnode/estimator"
	"reefnode/site"
	"reefnode/site/geo"
)

func level(int) float32 { return 1 }

// rehearse flies a survey in which the map learns from what is passed over, and
// returns its track.
func rehearse(t *testing.T, m *estimator.Map, b Belief, o Options) []geo.XY {
	t.Helper()
	p, r := mustNew(t, m.Site(), b, o), Request{From: o.Start, Left: o.Budget}
	var track []geo.XY
	for {
		plan, err := p.Next(r)
		if err != nil {
			t.Fatal(err)
		}
		walk(r.From, plan.Route, 3, func(at geo.XY, _ float64) { m.Imagine(at) })
		if track = append(track, plan.Route...); plan.Over {
			return track
		}
		r.Left, r.Visited = r.Left.Minus(o.Vehicle.Cost(r.From, r.Heading, plan.Route)), append(r.Visited, plan.Station)
		r.From, r.Heading = Ends(r.From, r.Heading, plan.Route)
	}
}

func budgeted(s *site.Site, name string, cell int, budget Cost) Options {
	o := fromCell(s, name, cell)
	o.Budget = budget
	return o
}

// shareIn returns the share of a track's length that is in some cells.
func shareIn(s *site.Site, from geo.XY, track []geo.XY, in func(cell int) bool) (share float64) {
	walk(from, track, 5, func(p geo.XY, length float64) {
		if cell, _ := s.Grid.Index(p); in(cell) {
			share += length / Length(from, track)
		}
	})
	return share
}

func TestTheDefaultLeavesLessUncertaintyThanAnyOtherAndSpendsItsBudget(t *testing.T) {
	s := maze(nil, 36, 0)
	blank := mapOf(t, s, func(cell int) float32 { return float32(2 + math.Sin(float64(cell%36)/5)*math.Cos(float64(cell/36)/7)) })
	left := map[string]float64{}
	for _, name := range slices.Concat(papers, []string{"lawnmower", "default"}) {
		for _, cell := range []int{40, 700} {
			m, o := blank.Fresh(), budgeted(s, name, cell, metres(1500))
			o.Recovery = &o.Start
			length := Length(o.Start, rehearse(t, m, m, o))
			if left[name] += m.Uncertainty(); name == "default" && length < 1420 {
				t.Errorf("it flew only %.0f m", length)
			}
		}
	}
	for name, sd := range left {
		if sd < left["default"] {
			t.Errorf("%s leaves %.4f, and the default %.4f", name, sd/2, left["default"]/2)
		}
	}
}

func TestTheDefaultGoesToTheRegionInFocus(t *testing.T) {
	s := maze(nil, 30, 0)
	for _, corner := range []int{0, 2, 8} {
		in := func(cell int) bool { return cell/300*3+cell%30/10 == corner }
		m, o := mapOf(t, s, level), budgeted(s, "default", 465, metres(900))
		for cell := range s.Grid.Cells() {
			o.Focus.Cells = append(o.Focus.Cells, map[bool]float32{true: 10, false: 1}[in(cell)])
		}
		if share := shareIn(s, o.Start, rehearse(t, m, m, o), in); share < 0.5 {
			t.Errorf("%.0f%% of the track is in ninth %d", 100*share, corner)
		}
	}
}

// coralWest believes that the west of a site 30 cells wide is coral, and the east sand.
type coralWest struct{ *estimator.Map }

func (coralWest) Likely(cells []int) (shares []float32) {
	for _, cell := range cells {
		coral := 0.9 - 0.8*float32(cell%30)/29
		shares = append(shares, coral, 1-coral)
	}
	return shares
}

func TestTheDefaultSeeksTheClassInFocus(t *testing.T) {
	s := maze(nil, 30, 0)
	for class, weights := range [][]float32{{10, 1}, {1, 10}} {
		m, o := mapOf(t, s, level), budgeted(s, "default", 465, metres(1200))
		o.Focus.Classes = weights
		if share := shareIn(s, o.Start, rehearse(t, m, coralWest{m}, o), func(cell int) bool { return cell%30/15 == class }); share < 0.8 {
			t.Errorf("%.0f%% of the track is over class %d", 100*share, class)
		}
	}
}

func TestTheDefaultLearnsOfAFlatThatItCannotReachFromItsLookAlike(t *testing.T) {
	// The south third is too shallow. One of two patches in the north looks like it.
	patches := []func(int) bool{
		func(cell int) bool { return cell/30 < 4 && cell%30 < 4 },
		func(cell int) bool { return cell/30 < 4 && cell%30 >= 26 },
	}
	for i, alike := range patches {
		s := maze(nil, 30, 0)
		for cell := 600; cell < 900; cell++ {
			dry(s.Chart, cell)
		}
		m := mapOf(t, s, func(cell int) float32 { return map[bool]float32{true: 3, false: 1}[cell >= 600 || alike(cell)] })
		o := budgeted(s, "default", 4*30+15, metres(600))
		if shareIn(s, o.Start, rehearse(t, m, m, o), alike) == 0 {
			t.Errorf("it never went to patch %d", i)
		}
	}
}

func TestTheDefaultKeepsToOneDepthWhenNothingIsGainedByClimbing(t *testing.T) {
	// Ridges and trenches 150 m wide run north to south, or west to east.
	for _, across := range []func(chartCell int) int{func(c int) int { return c % 90 }, func(c int) int { return c / 90 }} {
		s := maze(nil, 30, 0)
		for cell := range s.Chart.Depth {
			s.Chart.Depth[cell] = float32(4 + 26*(across(cell+7*91)/15%2))
		}
		m, o := mapOf(t, s, level), budgeted(s, "default", 465, metres(420))
		track := rehearse(t, m, m, o)
		start, _ := s.Chart.Grid.Index(o.Start)
		for _, p := range track[:len(track)-1] {
			if cell, _ := s.Chart.Grid.Index(p); s.Chart.Depth[cell] != s.Chart.Depth[start] {
				t.Fatalf("it changes depth on its way through %v", track)
			}
		}
	}
}

func TestTheDefaultCountsWhatTheVehicleIsStillToSense(t *testing.T) {
	// The vehicle is coming down one arm of a corridor, to its middle.
	s := maze(nil, 25, 0)
	for cell := range s.Mapped {
		if s.Mapped[cell] = cell/25 == 12; !s.Mapped[cell] {
			dry(s.Chart, cell)
		}
	}
	for _, from := range []int{300, 324} {
		o := budgeted(s, "default", 312, metres(350))
		r := Request{From: o.Start, Left: o.Budget, Ahead: []geo.XY{s.Grid.Centre(from), o.Start}}
		if plan, err := mustNew(t, s, mapOf(t, s, level), o).Next(r); err != nil || (plan.Station < 312) == (from < 312) {
			t.Errorf("coming from %d it turns back to %d: %v", from, plan.Station, err)
		}
	}
}

func TestTheDefaultSpendsATimeBudgetAndComesHomeUpstream(t *testing.T) {
	s := maze(nil, 30, 0)
	m, o := mapOf(t, s, scattered), budgeted(s, "default", 451, Cost{math.Inf(1), 2000})
	o.Recovery, o.Vehicle.Current = &o.Start, geo.XY{X: 0.6}
	track := rehearse(t, m, m, o)
	if spent := o.Vehicle.Cost(o.Start, geo.XY{}, track); spent.Seconds > 2000 || spent.Seconds < 1800 || track[len(track)-1] != o.Start {
		t.Errorf("it spent %v, and ended at %v", spent, track[len(track)-1])
	}
}

func TestAPlaceClosedInMidDiveIsAvoided(t *testing.T) {
	s := maze(nil, 30, 0)
	o := budgeted(s, "default", 465, metres(1500))
	p, r := mustNew(t, s, mapOf(t, s, scattered), o), Request{From: o.Start, Left: o.Budget}
	first, _ := p.Next(r)
	r.Chart = s.Chart.Without(first.Route[len(first.Route)-1], 5)
	second, err := p.Next(r)
	if err != nil || second.Over || !r.Chart.Clear(r.From, second.Route[0], r.Chart.Margin) {
		t.Errorf("after %+v was closed: %+v, %v", first, second, err)
	}
}

func TestTheDefaultEndsOnceATinySiteIsSampled(t *testing.T) {
	s := maze(nil, 4, 0)
	m, o := mapOf(t, s, scattered), budgeted(s, "default", 5, metres(10000))
	if length := Length(o.Start, rehearse(t, m, m, o)); length > 1500 || slices.Contains(m.Unlearnt(s.MappedCells()), 1) {
		t.Errorf("it flew %.0f m, and left %v", length, m.Unlearnt(s.MappedCells()))
	}
}

func TestTheDefaultCutsALongLegToReviewIt(t *testing.T) {
	s := maze(nil, 60, 0)
	m, o := mapOf(t, s, level), budgeted(s, "default", 0, metres(4000))
	from := o.Start
	for _, to := range rehearse(t, m, m, o) {
		if from.Distance(to) > 1.25*reviewAfter*30+30 {
			t.Errorf("a leg is %.0f m long", from.Distance(to))
		}
		from = to
	}
}
