package site

import (
	"math"
	"slices"
	"testing"

	"reefnode/site/geo"
)

func TestDerivedChartsLeaveTheirOriginalAlone(t *testing.T) {
	g := geo.Grid{EPSG: 32755, West: 0, North: 10, Cell: 10, Width: 4, Height: 1}
	c := &Chart{Grid: g, MinDepth: 1.5, Margin: 1, Depth: []float32{float32(math.NaN()), 0, 1, 2}, Inside: []bool{true, true, true, true}}
	for name, d := range map[string]struct {
		chart *Chart
		want  []bool
	}{
		"high tide":          {c.AtTide(2), []bool{false, false, true, true}},
		"low tide":           {c.AtTide(-1), []bool{false, false, false, false}},
		"marked":             {c.AtTide(2).Without(g.Centre(2), 2), []bool{false, false, false, true}},
		"marked at the edge": {c.AtTide(2).Without(g.Centre(3), 20), []bool{false, false, true, false}},
		"original":           {c, []bool{false, false, false, true}},
	} {
		var got []bool
		for i := range g.Cells() {
			got = append(got, d.chart.Navigable(i))
		}
		if !slices.Equal(got, d.want) {
			t.Errorf("%s: navigable %v", name, got)
		}
	}
}
