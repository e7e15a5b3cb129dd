package node

import (
	"math"

	"reefnode/estimator"
	"reefnode/node/loop"
	"reefnode/node/survey"
	"reefnode/planner"
	"reefnode/site"
	"reefnode/site/geo"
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

// Prepare sets up the planner for a survey that starts steering at start, or
// says why it cannot be flown. The first Plan does this by itself.
func (w *Worker) Prepare(start geo.LatLon) (err error) {
	s, m := w.Map.Site(), w.mission
	o := planner.Options{Name: m.Planner, Step: m.Step, Seed: m.Seed, Stops: m.Samples, Start: s.Grid.Project(start), Budget: math.Inf(1)}
	if m.Distance > 0 {
		o.Budget = m.Distance
	}
	if m.Time > 0 {
		o.Budget = min(o.Budget, m.Time.Seconds()*loop.SlowestPace)
	}
	if !m.OpenEnded {
		recovery := o.Start
		if m.Recovery != (geo.LatLon{}) {
			recovery = s.Grid.Project(m.Recovery)
		}
		o.Recovery = &recovery
	}
	w.planner, err = planner.New(s, w.Map, o)
	return err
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

func (w *Worker) plan(job loop.Plan) loop.Planned {
	answer := loop.Planned{ID: job.ID}
	if w.planner == nil {
		if answer.Err = w.Prepare(job.Start); answer.Err != nil {
			return answer
		}
	}
	answer.Plan, answer.Err = w.planner.Next(job.Request)
	answer.Uncertainty = w.Map.Uncertainty()
	return answer
}
