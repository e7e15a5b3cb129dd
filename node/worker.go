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

	// Origin is the survey's, so that summaries of its own samples are passed over.
	Origin uint64

	mission survey.Mission
	pool    *estimator.Pool
	labels  []*survey.Label // that stand
	merged  []uint64        // other origins whose raw samples the map has
	// The survey's, when it was restored.
	records uint64
	joins   int
	planner *planner.Planner
	guide   guide // a swimmer's planner
	unfixed unfixed
	// settled is the map without the unfixed samples, while there are any.
	settled        estimator.Ledgers
	lastSnapshotAt int // samples
}

// NewWorker returns the worker for a new survey.
func NewWorker(s *site.Site, mission survey.Mission) (*Worker, error) {
	m, err := estimator.New(s, mission.Model)
	return NewWorkerOn(m, mission), err
}

// Do does a job, and returns the event that answers it, or nil.
func (w *Worker) Do(job loop.Job) loop.Event {
	switch job := job.(type) {
	case loop.Absorb:
		w.absorb(job.Sample)
		return w.refitIfDue()
	case loop.Learn:
		w.learn(job.Body)
		return w.refitIfDue()
	case loop.Follow:
		return w.follow(job.Tuning)
	case loop.Share:
		return loop.Shared{Records: job.Records, Classes: w.pool.Added(), Summaries: w.pool.Changes()}
	case loop.Correct:
		w.correct(job.Fix)
	case loop.Refit:
		return loop.Refitted{Tuning: w.Map.Refit(), Final: true}
	case loop.Plan:
		if w.mission.Swims() {
			return w.swim(job)
		}
		return w.plan(job)
	case loop.Snapshot:
		w.snapshot(job.Memory)
	}
	return nil
}

func (w *Worker) refitIfDue() loop.Event {
	if !w.Map.RefitDue() {
		return nil
	}
	return loop.Refitted{Tuning: w.Map.Refit()}
}

func (w *Worker) absorb(s *survey.Sample) {
	if len(w.unfixed) == 0 && s.Reckoned > 0 {
		w.settled = w.pool.Own().Clone()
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
	at := w.Map.Site().Grid.Project(s.At)
	kind, add := estimator.OfSpectra, func() error { return w.Map.AddSpectrum(at, sd, s.Spectrum) }
	if s.Photo != nil {
		kind, add = estimator.OfPhotos, func() error { return w.Map.AddPhoto(at, sd, s.Photo.Cover) }
		if s.Photo.Cover == nil {
			kind = estimator.OfVisits
		}
	}
	_ = w.pool.Add(kind, at, add)
}

// correct makes the map again, with the unfixed samples where a fix puts them.
func (w *Worker) correct(fix *survey.Fix) {
	moved := w.unfixed.fix(w.Map.Site().Grid, fix)
	if len(moved) == 0 {
		return
	}
	_ = w.remake(nil, w.settled) // they are its own
	for _, s := range moved {
		w.Add(s.Sample)
	}
}
