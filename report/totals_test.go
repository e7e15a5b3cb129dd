package report

import (
	"math"
	"testing"

	"reefnode/estimator"
	"reefnode/site"
)

func TestTotalsWithinTheBoundary(t *testing.T) {
	s, _, err := site.Open("../testdata/format-2.site")
	if err != nil {
		t.Fatal(err)
	}
	// The boundary is the west half, which alone has the first class.
	west := func(x float64) bool { return x < s.Grid.West+float64(s.Grid.Width/2)*s.Grid.Cell }
	for i := range s.Chart.Inside {
		s.Chart.Inside[i] = west(s.Chart.Grid.Centre(i).X)
	}
	m, err := estimator.New(s, "default")
	if err != nil {
		t.Fatal(err)
	}
	l, within := predict(m), 0.0
	for _, cell := range m.Cells() {
		if l.cover[0].Values[cell] = 0; west(s.Grid.Centre(cell).X) {
			l.cover[0].Values[cell], within = 1, within+1
		}
	}
	var got Summary
	got.addTotals(m, l)
	part := within / float64(len(m.Cells()))
	if got.BoundaryTotals[0].Share != 1 || math.Abs(got.Totals[0].Share-part) > 1e-9 || math.Abs(got.BoundaryHectares/got.Hectares-part) > 1e-9 {
		t.Errorf("%.2f of the site is within the boundary, and the totals are %+v", part, got)
	}
}
