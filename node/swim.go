package node

import (
	"cmp"
	"errors"
	"slices"

	"reefnode/node/loop"
	"reefnode/node/survey"
	"reefnode/planner"
	"reefnode/site/geo"
)

// guide is a swimmer's planner, and the start that it was made for.
type guide struct {
	*planner.Guide
	start geo.LatLon
}

func (g *guide) close() (err error) {
	if g.Guide != nil {
		err, g.Guide = g.Close(), nil
	}
	return err
}

// swim is plan for a swimmer.
func (w *Worker) swim(job loop.Plan) loop.Routed {
	answer := loop.Routed{ID: job.ID}
	if w.guide.Guide == nil || w.guide.start != job.Start {
		if answer.Err = w.prepareSwim(job.Start); answer.Err != nil {
			return answer
		}
	}
	// A mere new route is asked for every few seconds, and needs nothing of the map.
	if job.Keep == nil && job.Left.Seconds > 0 {
		answer.Uncertainty = w.Map.Uncertainty()
	}
	answer.SwimPlan, answer.Err = w.guide.Next(planner.SwimRequest{Request: job.Request, Skipped: job.Skipped, Keep: job.Keep})
	return answer
}

func (w *Worker) prepareSwim(start geo.LatLon) error {
	s, m := w.Map.Site(), w.mission
	o, err := w.options(start)
	if err = cmp.Or(err, w.guide.close()); err != nil {
		return err
	}
	swimmer := planner.Swimmer{Dwell: m.Dwell.Seconds(), Deepest: m.DepthLimit}
	if s.Chart != nil {
		swimmer.Chart = loop.ChartAtLowWater(s.Chart, m)
	}
	if len(m.Tide) > 0 {
		swimmer.Deepest -= slices.MaxFunc(m.Tide, func(a, b survey.TideHeight) int { return cmp.Compare(a.Height, b.Height) }).Height
	}
	w.guide.Guide, err = planner.NewGuide(s, w.Map, o, swimmer)
	w.guide.start = start
	return err
}

// vetSwim finds ashore whatever would stop a swim whose entry is known.
func (w *Worker) vetSwim() error {
	m := w.mission
	entry := cmp.Or(m.Entry, m.Recovery)
	if !m.Swims() || entry == (geo.LatLon{}) {
		return nil
	}
	first := w.swim(loop.Plan{Start: entry, Request: planner.Request{From: w.Map.Site().Grid.Project(entry), Left: loop.Budget(m), Pace: loop.Wary}})
	return errors.Join(first.Refusal(first.Err), w.guide.close())
}

// sameKind refuses to resume a diver's survey on a vehicle, or the reverse.
func sameKind(o Options, begun survey.Mission) error {
	switch tablet := o.Diver != nil; {
	case !tablet && begun.Swims():
		return errors.New("it is a diver's survey: resume it with reefnode tablet, or name a new --survey")
	case tablet && begun.Budgeted() && !begun.Swims():
		return errors.New("it is a vehicle's survey, and a tablet keeps its own: name a new --survey")
	}
	return nil
}
