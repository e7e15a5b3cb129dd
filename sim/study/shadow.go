package study

import (
	"slices"

	"reefnode/estimator"
)

// shadow rebuilds a run's map from its summaries. The map itself is never read
// during the run: reading brings its posterior up to date, which changes how
// later samples are rounded, and so perhaps a plan.
type shadow struct {
	blank *estimator.Map
	// clock has as many cells as the run's map, so its refits fall due with them.
	clock *estimator.Map
	// unfitted is what the last refit saw, until tuning has been fitted to it.
	unfitted *estimator.Summaries
	tuning   estimator.Tuning
}

// follow must be called after every sample.
func (s *shadow) follow(now estimator.Summaries) {
	known, cells := len(s.clock.Summaries().Cells), len(now.Cells)
	if known == cells {
		return
	}
	merge(s.clock, estimator.Summaries{Cells: now.Cells[known:], Sums: now.Sums[len(now.Sums)/cells*known:]})
	if s.clock.RefitDue() {
		s.clock.Adopt(estimator.Tuning{Cells: cells})
		s.unfitted = &estimator.Summaries{Cells: slices.Clone(now.Cells), Sums: slices.Clone(now.Sums)}
	}
}

// of returns a copy of the run's map.
func (s *shadow) of(now estimator.Summaries) *estimator.Map {
	if s.unfitted != nil {
		s.tuning, s.unfitted = merge(s.blank.Fresh(), *s.unfitted).Refit(), nil
	}
	m := merge(s.blank.Fresh(), now)
	m.Adopt(s.tuning)
	return m
}

func merge(m *estimator.Map, s estimator.Summaries) *estimator.Map {
	if err := m.Merge(s); err != nil {
		panic(err) // only another site or model fails, and both maps come from one blank
	}
	return m
}
