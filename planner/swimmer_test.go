package planner

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"reefnode/site"
	"reefnode/site/geo"
)

// beach is 600 m square. It is land for 60 m from its west edge, and then
// deepens by a metre in every ten.
func beach() *site.Site {
	s := maze(rand.New(rand.NewPCG(1, 1)), 20, 0)
	for i := range s.Chart.Depth {
		s.Chart.Depth[i] = float32(i%s.Chart.Grid.Width - 5)
	}
	return s
}

func swimOptions(start, exit geo.XY) Options {
	return Options{Name: "default", Step: 150, Start: start, Recovery: &exit, Budget: Cost{math.Inf(1), 2400}, Vehicle: Vehicle{Speed: 0.3}}
}

// swimRound follows a guide exactly, skipping the stations that skip picks, and
// returns every station offered, where it ended and the seconds that were left.
func swimRound(t *testing.T, s *site.Site, o Options, skip func(n int) bool) (stations []geo.XY, end geo.XY, left float64) {
	t.Helper()
	const dwell = 60
	g, err := NewGuide(s, belief(scattered), o, Swimmer{Dwell: dwell, Deepest: 18, Chart: s.Chart})
	if err != nil {
		t.Fatal(err)
	}
	r := SwimRequest{Request: Request{From: o.Start, Left: o.Budget}}
	for {
		plan, err := g.Next(r)
		if err != nil {
			t.Fatal(err)
		}
		end = plan.Route[len(plan.Route)-1]
		if !plan.Over {
			stations, r.Visited = append(stations, end), append(r.Visited, plan.Station)
			if skip(len(stations)) {
				r.Skipped = append(r.Skipped, plan.Station)
				continue
			}
			r.Left.Seconds -= dwell
		}
		r.Left.Seconds -= o.Vehicle.Cost(r.From, geo.XY{}, plan.Route).Seconds
		if r.From = end; plan.Over {
			return stations, end, r.Left.Seconds
		} else if r.Left.Seconds < plan.After {
			t.Fatalf("%.0f s are left at a station, and the way back needs %.0f", r.Left.Seconds, plan.After)
		}
	}
}

func never(int) bool { return false }

func TestASwimFromTheBeachKeepsToItsDepthAndTime(t *testing.T) {
	s := beach()
	for _, name := range []string{"default", "lawnmower", "random-uniform"} {
		o := swimOptions(s.Grid.Centre(10*20), s.Grid.Centre(14*20))
		o.Name = name
		stations, end, left := swimRound(t, s, o, never)
		if end != *o.Recovery || left < 20 || len(stations) < 3 || name == "default" && left > 500 {
			t.Errorf("%s: %d stations, ending %.0f m from the exit with %.0f s left", name, len(stations), end.Distance(*o.Recovery), left)
		}
		for _, at := range stations {
			if cell, _ := s.Chart.Grid.Index(at); s.Chart.Depth[cell] > 18 || s.Chart.Check(at) != nil {
				t.Errorf("%s: a station is in %g m", name, s.Chart.Depth[cell])
			}
		}
	}
}

func TestASkippedStationIsNotOfferedAgain(t *testing.T) {
	s := beach()
	at := s.Grid.Centre(10*20 + 4)
	stations, _, _ := swimRound(t, s, swimOptions(at, at), func(n int) bool { return n <= 6 })
	for i, skipped := range stations[:6] {
		if slices.ContainsFunc(stations[i+1:], func(p geo.XY) bool { return p.Distance(skipped) < shunned }) {
			t.Errorf("skipped station %d came again", i+1)
		}
	}
}

func TestASiteWithNoDepthIsSwumWhereItIsMappedAndInside(t *testing.T) {
	s := beach()
	s.Chart = nil
	for cell := range s.Mapped {
		s.Mapped[cell], s.Inside = cell%20 != 9, append(s.Inside, cell%20 > 6)
	}
	at := s.Grid.Centre(10*20 + 8)
	stations, _, left := swimRound(t, s, swimOptions(at, at), never)
	if len(stations) < 3 || left < 20 || slices.ContainsFunc(stations, func(p geo.XY) bool { return p.X > at.X+15 || p.X < at.X-45 }) {
		t.Errorf("it went to %v, with %.0f s left", stations, left)
	}
}

func TestTheStationIsKeptWhileTheTimeAllows(t *testing.T) {
	s := beach()
	at := s.Grid.Centre(10*20 + 4)
	g, err := NewGuide(s, belief(scattered), swimOptions(at, at), Swimmer{Dwell: 60, Deepest: 18, Chart: s.Chart})
	if err != nil {
		t.Fatal(err)
	}
	keep := s.Grid.Centre(2*20 + 4) // 800 s away
	for left, kept := range map[float64]bool{2000: true, 1700: false} {
		plan, err := g.Next(SwimRequest{Request: Request{From: at, Left: Cost{Seconds: left}}, Keep: &keep})
		if err != nil || (plan.Route[len(plan.Route)-1] == keep) != kept {
			t.Errorf("with %g s left: %+v, %v", left, plan, err)
		}
	}
}

func TestSwimsThatCannotBe(t *testing.T) {
	s := beach()
	at := s.Grid.Centre(10*20 + 4)
	far, fixed := geo.XY{X: at.X - 1000, Y: at.Y}, swimOptions(at, at)
	fixed.Name, fixed.Stations = "fixed", []geo.XY{s.Grid.Centre(15)}
	for want, o := range map[string]Options{
		"the exit": swimOptions(at, far), "the start": swimOptions(far, at), "station 1 at": fixed,
		"beyond the budget": swimOptions(s.Grid.Centre(3), s.Grid.Centre(399)),
	} {
		if _, err := NewGuide(s, belief(scattered), o, Swimmer{Dwell: 60, Deepest: 18, Chart: s.Chart}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}
