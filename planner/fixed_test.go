package planner

import (
	"slices"
	"strings"
	"testing"

	"reefnode/site"
	"reefnode/site/geo"
)

func fixedOptions(s *site.Site, cells ...int) Options {
	o := fromCell(s, "fixed", 0)
	for _, cell := range cells {
		o.Stations = append(o.Stations, s.Grid.Centre(cell))
	}
	return o
}

func TestFixedVisitsItsStationsInOrderWhileTheBudgetLasts(t *testing.T) {
	s := maze(nil, 10, 0)
	o := fixedOptions(s, 0, 5, 5, 55, 5, 99, 1)
	o.Recovery = &o.Start
	for budget, want := range map[float64][]int{5000: {5, 55, 5, 99, 1}, 700: {5, 55, 5}} {
		o.Budget = metres(budget)
		track, stations := follow(t, mustNew(t, s, nil, o))
		if !slices.Equal(stations, want) || track[len(track)-1] != o.Start {
			t.Errorf("in %g m it visits %v, and ends at %v", budget, stations, track[len(track)-1])
		}
	}
}

func TestFixedSkipsAStationThatANewChartCloses(t *testing.T) {
	s, later := maze(nil, 10, 0), maze(nil, 10, 0).Chart
	dry(later, 55)
	p := mustNew(t, s, nil, fixedOptions(s, 5, 55, 99, 90))
	for i, want := range []int{99, 90} {
		visited := []int{5, 99}[:1+i]
		plan, err := p.Next(Request{From: s.Grid.Centre(visited[i]), Left: Unlimited, Visited: visited, Chart: later})
		if err != nil || plan.Over || plan.Station != want {
			t.Errorf("after %v it plans %+v, %v", visited, plan, err)
		}
	}
}

func TestFixedRefusesAStationByItsNumber(t *testing.T) {
	s := maze(nil, 10, 0)
	dry(s.Chart, 44, 88, 89, 98)
	s.Mapped[7] = false
	for want, at := range map[string]geo.XY{
		"in shallows": s.Grid.Centre(44), "cut off": s.Grid.Centre(99), "outside the mapped area": s.Grid.Centre(7),
		"outside the site": {X: s.Grid.West - 50, Y: s.Grid.North},
	} {
		o := fixedOptions(s, 5)
		o.Stations = append(o.Stations, at)
		_, err := New(s, nil, o)
		if err == nil || !strings.HasPrefix(err.Error(), "station 2 at ") || !strings.Contains(err.Error(), want) {
			t.Fatalf("a station that is %s gives %v", want, err)
		}
		hint, err := geo.ParseLatLon(err.Error()[strings.LastIndex(err.Error(), " "):])
		if o.Stations[1] = s.Grid.Project(hint); err != nil || o.Stations[1].Distance(at) > 70 {
			t.Fatalf("a station that is %s is moved to %v, %v", want, hint, err)
		}
		mustNew(t, s, nil, o)
	}
}
