package node

import (
	"math"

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

	mission survey.Mission
	planner *planner.Planner
	tuning  estimator.Tuning // in force
	unfixed unfixed
	// settled is the map without the unfixed samples, while there are any.
	settled        estimator.Ledgers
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
			w.tuning = w.Map.Refit()
			return loop.Refitted{Tuning: w.tuning}
		}
	case loop.Correct:
		w.correct(job.Fix)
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
	if len(w.unfixed) == 0 && s.Reckoned > 0 {
		w.settled = w.Map.Ledgers().Clone()
	}
	w.unfixed.add(timed{Sample: s})
	w.Add(s)
}

// Add puts a sample in the map, where it says that it was taken.
func (w *Worker) Add(s *survey.Sample) {
	sd := math.Hypot(w.mission.PositionSD, w.mission.Drift/100*s.Reckoned)
	// The loop's gate is the map's own. It refuses a recorded sample only if a
	// fix has moved that off the map, or in a later release with a stricter gate,
	// and then it is right to.
	if at := w.Map.Site().Grid.Project(s.At); s.Photo != nil {
		_ = w.Map.AddPhoto(at, sd, s.Photo.Cover)
	} else {
		_ = w.Map.AddSpectrum(at, sd, s.Spectrum)
	}
}

// correct makes the map again, with the unfixed samples where a fix puts them.
func (w *Worker) correct(fix *survey.Fix) {
	moved := w.unfixed.fix(w.Map.Site().Grid, fix)
	if len(moved) == 0 {
		return
	}
	// In place, as the planner holds the map.
	*w.Map = *w.Map.Fresh()
	_ = w.Map.MergeAll(w.settled) // they are its own
	for _, s := range moved {
		w.Add(s.Sample)
	}
	w.Map.Adopt(w.tuning)
}
