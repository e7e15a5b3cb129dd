package estimator_test

import (
	"testing"

	"reefnode/estimator"
	"reefnode/site"
)

func TestImaginedSamplesLowerTheUncertaintyAndLeaveTheCover(t *testing.T) {
	s, _, _ := rockyPatches()
	s.Image = &site.Image{CoverRMSE: []float64{0, 0}}
	m := must(estimator.New(s, "default"))
	for cell := 0; cell < s.Grid.Cells(); cell += 301 {
		must(0, m.AddPhoto(s.Grid.Centre(cell), 0, []float32{0.9, 0.1}))
	}
	m.Refit()
	cover, before := m.Cover(m.Cells()), m.Uncertainty()
	for cell := 0; cell < s.Grid.Cells(); cell += 43 {
		m.Imagine(s.Grid.Centre(cell))
	}
	if moved, after := furthest(cover.Mean, m.Cover(m.Cells()).Mean), m.Uncertainty(); moved > 0.02 || after > 0.95*before {
		t.Errorf("a share moved by %.3f, and the uncertainty went from %.3f to %.3f", moved, before, after)
	}
}
