package node

import (
	"reefnode/estimator"
	"reefnode/node/loop"
	"reefnode/node/survey"
	"reefnode/planner"
	"reefnode/site"
)

// Worker owns the map and the planner. It is not safe for concurrent use.
type Worker struct {
	Map *estimator.Map
	// Snapshots, if set, is given each snapshot worth keeping.
	Snapshots func(survey.Snapshot)

	mission        survey.Mission
	planner        *planner.Planner
	lastSnapshotAt int // samples
}

// NewWorker returns the worker for a new survey.
func NewWorker(s *site.Site, mission survey.Mission) (*Worker, error) {
	m, err := estimator.New(s, mission.Model)
	return &Worker{Map: m, mission: mission}, err
}

// Do does a job, and returns the event that answers it, or nil.
func (w *Worker) Do(job loop.Job) loop.Event {
	switch job := job.(type) {
	case loop.Absorb:
		w.absorb(job.Sample)
		if w.Map.RefitDue() {
			return loop.Refitted{Tuning: w.Map.Refit()}
		}
	case loop.Refit:
		return loop.Refitted{Tuning: w.Map.Refit(), Final: true}
	case loop.Plan:
		return w.plan(job)
	case loop.Snapshot:
		w.snapshot(job.Memory)
	}
	return nil
}

func (w *Worker) absorb(s *survey.Sample) {
	// The loop's gate is the map's own, so only a later release with a stricter
	// gate can refuse a recorded sample, and then it is right to.
	_ = w.Map.AddSpectrum(w.Map.Site().Grid.Project(s.At), w.mission.PositionSD, s.Spectrum)
}
