package study

import (
	"context"
	"fmt"
	"math"

	"reefnode/estimator"
	"reefnode/planner"
	"reefnode/sim"
	"reefnode/site/geo"
)

// boundCells is the most cells that the all-cells bound samples.
const boundCells = 20000

func (st *stage) do(ctx context.Context, job int) (*Run, error) {
	if job >= st.traverses() {
		return st.bound(st.models[st.Models[job-st.traverses()]]), nil
	}
	s, start := st.traverse(job)
	run, err := st.flyOne(ctx, s, start)
	if err != nil {
		return nil, fmt.Errorf("%v, from %v: %w", s, st.Starts[start], err)
	}
	return run, nil
}

func (st *stage) flyOne(ctx context.Context, s Setting, start int) (*Run, error) {
	model, worker, marks := st.models[s.Model], st.worker(s, start), st.marks(s)
	scorer := st.curveScorer(model, start)
	run := &Run{Curve: []Scores{score(scorer, model.blank.Fresh())}}
	t, err := st.world.Traverse(ctx, worker, st.Starts[start], func(t *sim.Traverse) {
		at := float64(t.Samples)
		if st.Continuous() {
			at = t.Spent.Metres
		}
		due := func() bool { return len(run.Curve) < len(marks)-1 && marks[len(run.Curve)] <= at }
		if !due() {
			return
		}
		// A copy, as reading the map would change how later samples are rounded, and so perhaps a plan.
		for now := score(scorer, worker.Map.Copy()); due(); {
			run.Curve = append(run.Curve, now)
		}
	})
	if err != nil {
		return nil, err
	}
	worker.Map.Refit()
	for final := score(model.scorer, worker.Map); len(run.Curve) < len(marks); {
		run.Curve = append(run.Curve, final)
	}
	run.Samples, run.Distance, run.Seconds, run.Why = t.Samples, t.Spent.Metres, t.Spent.Seconds, t.Why
	run.Roughness, run.Planning = roughness(t.Track), t.Planning.Seconds()
	if start == st.example {
		run.Track, run.Stations = t.Track, t.Stations
	}
	return run, nil
}

// bound gives a model the true mean spectrum of every cell.
func (st *stage) bound(model *model) *Run {
	m, run := model.blank.Fresh(), &Run{}
	for _, cell := range estimator.Thin(m.Cells(), boundCells) {
		if spectrum := st.world.Truth.CellSpectrum(cell); spectrum != nil && m.AddSpectrum(st.Grid.Centre(cell), 0, spectrum) == nil {
			run.Samples++
		}
	}
	m.Refit()
	run.Curve = []Scores{score(model.scorer, m)}
	return run
}

func score(s *sim.Scorer, m *estimator.Map) Scores {
	errors, entropy := s.Measure(m)
	return Scores{Entropy: entropy, SpectralRMSE: errors.SpectralRMSE, KLD: errors.CoverKLD, CoverRMSE: errors.CoverRMSE}
}

// roughness is the mean absolute turn at a track's waypoints, in degrees.
func roughness(track []geo.XY) float64 {
	sum := 0.0
	for i := 2; i < len(track); i++ {
		sum += math.Abs(planner.Turn(planner.Heading(track[i-2], track[i-1]), planner.Heading(track[i-1], track[i])))
	}
	return sum / float64(max(1, len(track)-2)) * 180 / math.Pi
}
