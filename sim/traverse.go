package sim

import (
	"context"
	"math/rand/v2"
	"time"

	"reefnode/node"
	"reefnode/node/loop"
	"reefnode/planner"
	"reefnode/site/geo"
)

// Traverse is a survey flown by a vehicle that follows its routes exactly: the
// node's own planner and map, with no autopilot between. It is many times
// quicker than a [Flight].
type Traverse struct {
	Track    []geo.XY // the start, then every waypoint reached
	Stations []int    // the places in Track where a station was reached
	Samples  int
	Spent    planner.Cost
	Planning time.Duration // processor time is not reproducible, unlike the rest
	Why      string        // the reason for its end

	worker  *node.Worker
	vehicle planner.Vehicle
	heading geo.XY
	spacing float64 // metres between samples, or 0 to sample at stations
	due     float64 // metres flown at the next sample
	sample  func(geo.XY) bool
	watch   func(*Traverse)
}

// emptyStops is how many stops in a row may give no sample.
const emptyStops = 20

// Traverse flies the worker's mission over the truth. watch, unless nil, is
// called after each sample has reached the map.
func (w *World) Traverse(ctx context.Context, worker *node.Worker, start geo.LatLon, watch func(*Traverse)) (*Traverse, error) {
	noise := rand.New(rand.NewPCG(worker.Mission().Seed, 0x6e6f6973))
	t := &Traverse{worker: worker, watch: watch, spacing: worker.Mission().Cruise() / w.scene.Rate}
	t.sample = func(p geo.XY) bool {
		spectrum := w.Sense(p, noise)
		if spectrum == nil || worker.Map.AddSpectrum(p, worker.Mission().PositionSD, spectrum) != nil {
			return false
		}
		if worker.Map.RefitDue() {
			worker.Map.Refit()
		}
		return true
	}
	return t, t.fly(ctx, start)
}

// Rehearse plans the worker's whole mission before any sample is taken. The
// worker's map is of no use afterwards.
func Rehearse(ctx context.Context, worker *node.Worker, start geo.LatLon) (*Traverse, error) {
	s := worker.Map.Site()
	t := &Traverse{worker: worker, spacing: s.Grid.Cell / 10, sample: worker.Map.Imagine}
	return t, t.fly(ctx, start)
}

func (t *Traverse) fly(ctx context.Context, start geo.LatLon) error {
	s, mission := t.worker.Map.Site(), t.worker.Mission()
	began := time.Now()
	if err := t.worker.Prepare(start); err != nil {
		return err
	}
	defer t.worker.Close()
	t.Planning, t.vehicle, t.Track = time.Since(began), loop.VehicleOf(s, mission), []geo.XY{s.Grid.Project(start)}
	if mission.Samples > 0 {
		t.spacing = 0
	}
	var visited []int
	empty := 0
	for station, ok := s.MappedCell(t.Track[0]); ; ok = true {
		at := t.Track[len(t.Track)-1]
		if ok {
			visited, t.Stations = append(visited, station), append(t.Stations, len(t.Track)-1)
			if empty++; t.spacing > 0 || t.take(at) {
				empty = 0
			}
		}
		r := planner.Request{From: at, Heading: t.heading, Left: loop.Budget(mission).Minus(t.Spent), Visited: visited}
		switch {
		case mission.Samples > 0 && t.Samples >= mission.Samples:
			r.Left, t.Why = planner.Cost{}, loop.SamplesTaken
		case empty >= emptyStops:
			r.Left, t.Why = planner.Cost{}, loop.NoSpectra
		case r.Left.Seconds*t.vehicle.Speed < r.Left.Metres:
			t.Why = loop.TimeSpent
		default:
			t.Why = loop.DistanceSpent
		}
		began = time.Now()
		plan, err := t.worker.Next(r)
		t.Planning += time.Since(began)
		if err == nil {
			err = ctx.Err()
		}
		if err == nil {
			err = t.follow(plan.Route)
		}
		if plan.Why != "" {
			t.Why = plan.Why
		}
		if station = plan.Station; err != nil || plan.Over {
			return err
		}
	}
}

func (t *Traverse) take(p geo.XY) bool {
	if !t.sample(p) {
		return false
	}
	if t.Samples++; t.watch != nil {
		t.watch(t)
	}
	return true
}

func (t *Traverse) follow(route []geo.XY) error {
	chart := t.worker.Map.Site().Chart
	if _, err := loop.Legs(chart, t.worker.Mission(), t.Track[len(t.Track)-1], route); err != nil {
		return err
	}
	for _, to := range route {
		from := t.Track[len(t.Track)-1]
		if to == from {
			continue
		}
		before, leg := t.Spent, t.vehicle.Cost(from, t.heading, []geo.XY{to})
		for ; t.spacing > 0 && t.due < before.Metres+leg.Metres; t.due += t.spacing {
			part := (t.due - before.Metres) / leg.Metres
			t.Spent = planner.Cost{Metres: t.due, Seconds: before.Seconds + part*leg.Seconds}
			t.take(geo.XY{X: from.X + part*(to.X-from.X), Y: from.Y + part*(to.Y-from.Y)})
		}
		t.Track, t.Spent, t.heading = append(t.Track, to), before.Plus(leg), planner.Heading(from, to)
	}
	return nil
}
