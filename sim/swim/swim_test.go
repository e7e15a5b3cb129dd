package swim

import (
	"math"
	"testing"
	"time"

	"reefnode/node/survey"
	"reefnode/sim"
	"reefnode/sim/demo"
	"reefnode/site/geo"
)

func TestDiversAreBackInTimeWithABetterMap(t *testing.T) {
	scene, err := demo.Generate(t.Context(), t.TempDir(), 4, 24)
	if err != nil {
		t.Fatal(err)
	}
	w, err := sim.NewWorld(scene, 1)
	if err != nil {
		t.Fatal(err)
	}
	scorer := sim.NewScorer(w.Truth, math.MaxInt)
	m := survey.DefaultSwim()
	m.Time, m.Entry, m.DepthLimit = 50*time.Minute, scene.Start, 9
	for name, d := range map[string]Diver{
		"as stated":   {Speed: 0.25, Stay: time.Minute, Receiver: true, Noise: 2},
		"by word":     {Speed: 0.25, Stay: time.Minute},
		"slow":        {Speed: 0.17, Stay: time.Minute, Receiver: true, Noise: 2},
		"slow, blind": {Speed: 0.2, Stay: 2 * time.Minute},
		"in a set":    {Speed: 0.25, Stay: time.Minute, Receiver: true, Noise: 2, Current: geo.XY{X: 0.05}},
	} {
		r, err := Run(w, m, d)
		if err != nil {
			t.Fatal(name, err)
		}
		r.Worker.Map.Refit()
		before, after := scorer.CoverRMSE(r.Worker.Map.Fresh().Cover(scorer.Cells)), scorer.CoverRMSE(r.Worker.Map.Cover(scorer.Cells))
		t.Logf("%s: %d labels in %v, %.0f m from the exit; error %.3f from %.3f", name, r.Memory.Labels, r.Took, r.Missed, after, before)
		if r.Took > m.Time || r.Took < m.Time*2/3 || r.Missed > 15 || r.Memory.Labels < 4 || after > before {
			t.Errorf("%s: that will not do", name)
		}
		for _, station := range r.Memory.Visited {
			if depth := w.Site.Depth[station]; depth > 9 {
				t.Errorf("%s: a station is in %g m", name, depth)
			}
		}
	}
}
