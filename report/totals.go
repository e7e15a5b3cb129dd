package report

import (
	"slices"

	"reefnode/estimator"
)

// addTotals sums the map over all of its cells, and over those within the
// boundary if that leaves any out.
func (s *Summary) addTotals(m *estimator.Map, l *layers) {
	site := m.Site()
	over := func(cells []int) (hectares float64, totals []Total) {
		for c, sd := range m.TotalSD(cells) {
			sum := 0.0
			for _, cell := range cells {
				sum += float64(l.cover[c].Values[cell])
			}
			share := sum / float64(len(cells))
			totals = append(totals, Total{l.cover[c].Name, share, max(0, share-estimator.Z90*sd), min(1, share+estimator.Z90*sd)})
		}
		return float64(len(cells)) * site.Grid.Cell * site.Grid.Cell / 1e4, totals
	}
	s.Hectares, s.Totals = over(m.Cells())
	within := slices.DeleteFunc(slices.Clone(m.Cells()), func(cell int) bool {
		if site.Chart == nil {
			return site.Inside != nil && !site.Inside[cell]
		}
		i, ok := site.Chart.Grid.Index(site.Grid.Centre(cell))
		return !ok || !site.Chart.Inside[i]
	})
	if len(within) > 0 && len(within) < len(m.Cells()) {
		s.BoundaryHectares, s.BoundaryTotals = over(within)
	}
}

// totalled returns the layers to write, and puts their totals in the summary.
// Only the live map has intervals on totals, so another's are stretched to hold them.
func (r *Result) totalled() *layers {
	l, s := predict(r.Map), &r.Summary
	if s.addTotals(r.Map, l); r.classified == nil || evened(s.Classifier) {
		return r.reclass(l)
	}
	site, boundary := s.Totals, s.BoundaryTotals
	s.addTotals(r.Map, r.reclass(l))
	stretch(s.Totals, site)
	stretch(s.BoundaryTotals, boundary)
	return l
}

func stretch(totals, over []Total) {
	for i, t := range over {
		totals[i].Low, totals[i].High = min(totals[i].Low, t.Low), max(totals[i].High, t.High)
	}
}
