package node

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"reefnode/estimator"
	"reefnode/node/loop"
	"reefnode/node/survey"
	"reefnode/planner"
	"reefnode/site"
	"reefnode/site/geo"
)

// SureEnough is the reason for the end of a survey that has reached its UntilSD.
const SureEnough = "target uncertainty reached"

// sureAfter is how many cells must have samples before the map's own estimate
// of its error is fit to end a survey.
const sureAfter = 10

// NewWorkerOn returns the worker for a survey that adds to a map, which must be
// of the mission's model.
func NewWorkerOn(m *estimator.Map, mission survey.Mission) *Worker {
	return &Worker{Map: m, mission: mission, pool: estimator.NewPool(m)}
}

// Mission returns the settings of the worker's survey.
func (w *Worker) Mission() survey.Mission { return w.mission }

// Prepare sets up the planner for a survey that starts steering at start, or
// says why it cannot be flown. The first Plan does this by itself.
func (w *Worker) Prepare(start geo.LatLon) error {
	o, err := w.options(start)
	if err == nil {
		w.planner, err = planner.New(w.Map.Site(), w.Map, o)
	}
	return err
}

func (w *Worker) options(start geo.LatLon) (planner.Options, error) {
	s, m := w.Map.Site(), w.mission
	focus, err := FocusOf(s, m.Planning)
	o := planner.Options{
		Name: m.Planner, Step: m.Step, Seed: m.Seed, Stops: m.Samples, Focus: focus, Member: m.Member, Fleet: m.Fleet,
		Start: s.Grid.Project(start), Budget: loop.Budget(m), Vehicle: loop.VehicleOf(s, m),
	}
	for _, at := range m.Stations {
		o.Stations = append(o.Stations, s.Grid.Project(at))
	}
	if !m.OpenEnded {
		recovery := o.Start
		if m.Recovery != (geo.LatLon{}) {
			recovery = s.Grid.Project(m.Recovery)
		}
		o.Recovery = &recovery
	}
	return o, err
}

// Close ends any program that the planner started.
func (w *Worker) Close() error {
	if w.planner == nil {
		return w.guide.close()
	}
	return w.planner.Close()
}

// FocusOf turns a mission's weights into the planner's, or says which of them
// has nothing to do with the site.
func FocusOf(s *site.Site, p survey.Planning) (planner.Focus, error) {
	var f planner.Focus
	if p.FocusClasses != nil {
		f.Classes = slices.Repeat([]float32{1}, len(s.Classes))
	}
	for name, weight := range p.FocusClasses {
		class := slices.IndexFunc(s.Classes, func(c string) bool { return strings.EqualFold(c, name) })
		if class < 0 {
			return f, fmt.Errorf("--focus-class %q is not one of the site's classes: %s", name, strings.Join(s.Classes, ", "))
		}
		f.Classes[class] = float32(weight)
	}
	if p.FocusRegions != nil {
		f.Cells = slices.Repeat([]float32{1}, s.Grid.Cells())
	}
	for i, region := range p.FocusRegions {
		found := false
		for cell, inside := range (&geo.Area{Polygons: region.Polygons}).Covers(s.Grid) {
			if inside && s.Mapped[cell] {
				f.Cells[cell], found = f.Cells[cell]*float32(region.Weight), true
			}
		}
		if !found {
			return f, fmt.Errorf("--focus-region number %d holds no whole mapped cell of %g m", i+1, s.Grid.Cell)
		}
	}
	return f, nil
}

func (w *Worker) plan(job loop.Plan) loop.Planned {
	answer := loop.Planned{ID: job.ID}
	if w.planner == nil {
		if answer.Err = w.Prepare(job.Start); answer.Err != nil {
			return answer
		}
	}
	answer.Uncertainty = w.Map.Uncertainty()
	answer.Plan, answer.Err = w.Next(job.Request)
	return answer
}

// Next asks a prepared planner for the next station, or for the way home once
// the map is sure enough.
func (w *Worker) Next(r planner.Request) (planner.Plan, error) {
	sure := w.mission.UntilSD > 0 && math.Min(r.Left.Metres, r.Left.Seconds) > 0 &&
		w.Map.Sampled() >= sureAfter && w.Map.Uncertainty() <= w.mission.UntilSD
	if sure {
		r.Left = planner.Cost{}
	}
	plan, err := w.planner.Next(r)
	if sure {
		plan.Why = SureEnough
	}
	return plan, err
}
