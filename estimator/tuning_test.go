package estimator_test

import (
	"slices"
	"testing"

	"reefnode/estimator"
)

func TestAWildTuningIsFittedAfresh(t *testing.T) {
	s, labels, _ := rockyPatches()
	m := must(estimator.New(s, "default"))
	for _, l := range labels {
		must(0, m.AddCover(l.At, 0, l.Shares))
	}
	tuning := m.Refit()
	want := m.Cover(m.Cells())
	tuning.Channels["labels"].Additive.Linear = 6e4
	if m.Adopt(tuning); !slices.Equal(m.Cover(m.Cells()).Mean, want.Mean) {
		t.Error("it was adopted")
	}
}
