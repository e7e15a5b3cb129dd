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
