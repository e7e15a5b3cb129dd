package sim

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"reefnode/estimator"
	"reefnode/internal/whole"
	"reefnode/node"
	"reefnode/node/link"
	"reefnode/node/loop"
	"reefnode/node/survey"
	"reefnode/planner"
	"reefnode/site/geo"
)

// Company says who else is in the water, and who has been there before.
type Company struct {
	Vehicles int // 0 is 1
	// They share one channel of BitRate bits a second, on which each receiver
	// misses this share of the frames.
	BitRate    int
	Loss       float64
	Partitions []Partition
	From       []string // earlier surveys, which every vehicle starts from
}

// DefaultCompany is one vehicle, and the link that more would have.
func DefaultCompany() Company { return Company{Vehicles: 1, BitRate: 100} }

// Validate names the first setting that is out of range, by its flag.
func (c Company) Validate() error {
	switch {
	case c.Vehicles < 1 || c.Vehicles > planner.MostMembers:
		return fmt.Errorf("--vehicles must be from 1 to %d", planner.MostMembers)
	case c.BitRate < 10 || c.BitRate > 1e7:
		return errors.New("--link-bps must be from 10 to 10000000")
	case !(c.Loss >= 0 && c.Loss <= 1):
		return errors.New("--link-loss must be a share from 0 to 1, such as 0.3")
	}
	for _, p := range c.Partitions {
		if slices.Max(p.Members) > c.Vehicles || len(p.Members) == c.Vehicles {
			return fmt.Errorf("--partition must name some, and not all, of the %d --vehicles", c.Vehicles)
		}
	}
	return nil
}

const (
	// lingerLimit is how long a fleet that has finished goes on exchanging what it knows.
	lingerLimit = 10 * time.Minute
	// Vehicles are put in and taken out together, so nearness does not count
	// within this many metres of the start or the recovery point.
	harbour = 100.0
)

// Fleet is one or more flights over the same scene, with one channel between them.
type Fleet struct {
	Flights []*Flight
	Origins []uint64
	Now     time.Duration
	// Closest is the least distance yet between two vehicles, on the level.
	Closest float64

	medium   *link.Medium // nil for one vehicle
	harbours []geo.XY
	watches  []legWatch
	landedAt time.Duration // when the last was under way
}

// NewFleet launches the vehicles into a world's scene, from one start. All but the
// first are spared its faults. The world's own vehicle is not flown.
func NewFleet(w *World, start geo.LatLon, mission survey.Mission, c Company) (*Fleet, error) {
	g, count := w.Site.Grid, max(1, c.Vehicles)
	f := &Fleet{Closest: math.Inf(1), harbours: []geo.XY{g.Project(start)}, watches: make([]legWatch, count)}
	if mission.Recovery != (geo.LatLon{}) {
		f.harbours = append(f.harbours, g.Project(mission.Recovery))
	}
	if count > 1 {
		f.medium = link.NewMedium(count, link.Conditions{BitRate: c.BitRate, Loss: c.Loss}, mission.Seed)
		f.medium.Cut = func(from, to int) bool {
			return slices.ContainsFunc(c.Partitions, func(p Partition) bool { return p.cuts(from+1, to+1, f.Now) })
		}
	}
	for i := range count {
		own, conditions := mission, w.scene.Conditions
		if own.Seed += uint64(i) << 32; count > 1 {
			own.Member, own.Fleet = i+1, count
		}
		if i > 0 {
			conditions.Faults = nil
		}
		if err := f.launch(w.LaunchIn(conditions, start, own.Seed), own, c); err != nil {
			f.Close()
			return nil, err
		}
	}
	return f, nil
}

func (f *Fleet) launch(w *World, mission survey.Mission, c Company) error {
	worker, err := node.NewWorker(w.Site, mission)
	if err != nil {
		return whole.Blame(w.scene.Site, err)
	}
	records, memory, err := worker.Inherit(c.From, node.Basis{Path: w.scene.Site, SiteFile: w.SiteFile, Model: mission.Model}, false)
	if err != nil {
		return err
	}
	if err := worker.Prepare(w.Track[0]); err != nil {
		return whole.Blame(w.scene.Site, err)
	}
	i, flight := len(f.Flights), NewFlight(w, worker, mission, memory)
	flight.Records, worker.Origin = records, origin(w, worker, c)
	f.Flights, f.Origins = append(f.Flights, flight), append(f.Origins, worker.Origin)
	if w.lens != nil {
		if flight.Lens, err = node.NewLens(w.Site, mission, w.scene.Camera); err != nil {
			return err
		}
	}
	if f.medium == nil {
		return nil
	}
	return flight.Core.Join(worker, node.LinkOptions{
		Origin: worker.Origin, SiteFile: w.SiteFile, Name: fmt.Sprint("vehicle ", i+1), BitRate: c.BitRate, Seed: mission.Seed,
		Send: func(frame []byte) { f.medium.Send(i, frame) },
	})
}

// Close ends any programs that the planners started.
func (f *Fleet) Close() {
	for _, flight := range f.Flights {
		flight.Worker.Close()
	}
}

// Step runs the fleet for a tenth of a second.
func (f *Fleet) Step() {
	f.Now += Step
	if f.medium != nil {
		f.medium.Step(f.Now, func(to int, data []byte) { f.Flights[to].Core.FromLink(data) })
	}
	for i, flight := range f.Flights {
		if flight.Core.Loop.Done() {
			flight.idle()
			continue
		}
		before := len(flight.Records)
		flight.Step()
		f.watches[i].tend(flight, flight.Records[before:])
		f.landedAt = f.Now
		at := flight.World.at
		if !slices.ContainsFunc(f.harbours, func(p geo.XY) bool { return p.Distance(at) < harbour }) {
			for _, other := range f.Flights[:i] {
				f.Closest = min(f.Closest, at.Distance(other.World.at))
			}
		}
	}
}

// Flying reports whether any vehicle's survey has yet to end.
func (f *Fleet) Flying() bool {
	return slices.ContainsFunc(f.Flights, func(flight *Flight) bool { return !flight.Core.Loop.Done() })
}

// Done reports that every survey has ended, and that the vehicles have told each
// other all that they can, or have run out of time to.
func (f *Fleet) Done() bool {
	unsettled := func(flight *Flight) bool { return !flight.Core.Settled() }
	return !f.Flying() && (f.Now-f.landedAt >= lingerLimit || !slices.ContainsFunc(f.Flights, unsettled))
}

// Merged returns the map that the vehicles' files would now give together.
func (f *Fleet) Merged() (*estimator.Map, error) {
	first := f.Flights[0].Worker
	merged := node.NewWorkerOn(first.Map.Fresh(), first.Mission())
	for _, flight := range f.Flights {
		if err := merged.Merge(flight.Worker); err != nil {
			return nil, err
		}
	}
	merged.Map.Refit()
	return merged.Map, nil
}

// abandonAfter is how long a flight may go without a new leg: longer than the
// slowest vehicle takes over the longest.
const abandonAfter = time.Hour

// legWatch is when a flight last began a leg.
type legWatch time.Duration

// tend ends a flight that is going nowhere: nobody is there to give a new order,
// or to mend what has failed.
func (last *legWatch) tend(f *Flight, fresh []survey.Record) {
	if slices.ContainsFunc(fresh, func(r survey.Record) bool { _, leg := r.Body.(*survey.Waypoint); return leg }) {
		*last = legWatch(f.World.Now)
	}
	if l := f.Core.Loop; !l.Done() && (l.Memory().Phase == survey.Released || f.World.Now-time.Duration(*last) > abandonAfter) {
		f.Core.Handle(f.Worker.Do(loop.Refit{}))
	}
}
