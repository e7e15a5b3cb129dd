package sim

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"math"
	"path/filepath"

	"reefnode/node"
	"reefnode/node/loop"
	"reefnode/node/survey"
	"reefnode/report"
)

// DefaultDistance is the budget, in metres, of a mission that sets none.
const DefaultDistance = 2000

// Options configure [Run].
type Options struct {
	Scene
	Company
	Mission survey.Mission // each vehicle's
	Out     string
	// Overwrite lets an earlier simulation in Out be replaced.
	Overwrite bool
	report.Extras
	// Watch, if set, is called after each step of the first vehicle.
	Watch func(*Flight)
}

// Validate names the first setting that is out of range, by its flag.
func (o Options) Validate() error {
	return cmp.Or(o.Mission.Validate(), o.Scene.Validate(), o.Company.Validate())
}

// Run flies one survey, or a fleet's, and writes its output folder.
func Run(ctx context.Context, o Options) (*report.Summary, error) {
	if !o.Mission.Budgeted() {
		o.Mission.Distance = DefaultDistance
	}
	if err := CheckOut(o.Out, o.Overwrite, o.From...); err != nil {
		return nil, err
	}
	world, err := NewWorld(o.Scene, o.Mission.Seed)
	if err != nil {
		return nil, err
	}
	fleet, err := NewFleet(world, o.Start, o.Mission, o.Company)
	if err != nil {
		return nil, err
	}
	defer fleet.Close()
	var summary *report.Summary
	// Each vehicle's album is put in place only if all within it succeeds.
	var withAlbums func(albums []*survey.Album) error
	withAlbums = func(albums []*survey.Album) (err error) {
		if i := len(albums); i < len(fleet.Flights) {
			return world.withAlbum(SurveyPath(o.Out, i+1), fleet.Origins[i], func(album *survey.Album) error { return withAlbums(append(albums, album)) })
		}
		summary, err = publish(ctx, o, fleet, albums)
		return err
	}
	if err := withAlbums(nil); err != nil {
		return nil, err
	}
	return summary, discardBeyond(o.Out, len(fleet.Flights))
}

// publish flies the survey into a scratch folder, and puts that in place.
func publish(ctx context.Context, o Options, fleet *Fleet, albums []*survey.Album) (*report.Summary, error) {
	var unkept error
	var result *report.Result
	err := report.Publish(o.Out, []string{o.TruthCover, o.TruthSpectra}, func(scratch string) error {
		var files []*survey.File
		for i, f := range fleet.Flights {
			f.Core.Store = func(s loop.Store) { unkept = cmp.Or(unkept, albums[i].Keep(s.Number, s.File)) }
			header := survey.Header{Origin: fleet.Origins[i], Simulated: true, Mission: f.Worker.Mission()}
			file, err := survey.Create(SurveyPath(scratch, i+1), header, f.World.SiteFile)
			if err != nil {
				return err
			}
			defer file.Close()
			files = append(files, file)
		}
		curve, err := fly(ctx, fleet, files, o.Watch)
		if err = cmp.Or(err, unkept); err != nil {
			return err
		}
		// The outputs come from the files, as an export's would.
		if result, err = report.FromSurveys(files...); err != nil {
			return err
		}
		for i, file := range files {
			result.Albums[file] = albums[i]
		}
		fleet.tellTruth(result, curve)
		result.Extras = o.Extras
		return result.WriteUntil(ctx, scratch)
	})
	if err != nil {
		return nil, err
	}
	return &result.Summary, nil
}

// tellTruth adds to a result what only the simulator knows.
func (f *Fleet) tellTruth(r *report.Result, curve []report.CurvePoint) {
	s, scorer := &r.Summary, NewScorer(f.Flights[0].World.Truth, math.MaxInt)
	for i, flight := range f.Flights {
		w, part := flight.World, &s.Surveys[i]
		if r.Tracks[i], part.Distance = w.Track, w.Distance; part.EndReason == loop.Unfinished {
			part.EndReason += " (" + flight.Said + ")"
		}
		// The node may never know of it.
		if w.Grounded > 0 {
			s.Alerts["seconds on the seabed"] += int(math.Ceil(w.Grounded.Seconds()))
		}
		if len(f.Flights) > 1 {
			part.CoverRMSE = scorer.CoverRMSE(flight.Worker.Map.Cover(scorer.Cells))
		}
	}
	if s.AddUp(); len(f.Flights) > 1 {
		s.Duration = f.landedAt.Seconds()
	}
	if !math.IsInf(f.Closest, 1) {
		s.Closest = &f.Closest
	}
	s.Score = scorer.Score(r.Map)
	curve = append(curve, f.point(s.CoverRMSE))
	s.Curve = curve
}

// point places an error on the curve.
func (f *Fleet) point(rmse float64) report.CurvePoint {
	p := report.CurvePoint{Time: f.landedAt.Seconds(), CoverRMSE: rmse}
	for _, flight := range f.Flights {
		p.Samples, p.Distance = p.Samples+flight.Core.Loop.Memory().Samples, p.Distance+flight.World.Distance
	}
	return p
}

// origin tells simulations apart by their settings and by what they start from,
// so that it is the same whenever those are.
func origin(w *World, worker *node.Worker, c Company) uint64 {
	h, s := fnv.New64a(), w.scene
	fmt.Fprint(h, worker.Mission(), w.Track[0], s.Rate, s.Noise, s.Conditions, s.Sensors, s.Camera, filepath.Base(s.TruthCover), filepath.Base(s.TruthSpectra), worker.Origins())
	if c.Vehicles > 1 {
		fmt.Fprint(h, c.BitRate, c.Loss, c.Partitions, s.Faults)
	}
	return h.Sum64()
}

// fly runs a fleet to its end, and returns the map's error along the way: at the
// start, and whenever the samples have grown by half, or a fleet's by a fifth.
func fly(ctx context.Context, f *Fleet, files []*survey.File, watch func(*Flight)) (curve []report.CurvePoint, err error) {
	lead := f.Flights[0]
	scorer := NewScorer(lead.World.Truth, 20000)
	first, growth := max(1, int(20*lead.World.scene.Rate)), 2 // 20 s of continuous sampling
	if lead.Worker.Mission().Samples > 0 {
		first = 1
	}
	if len(f.Flights) > 1 {
		first, growth = first*len(f.Flights), 5
	}
	for next, done := 0, false; !done; {
		if samples := f.point(0).Samples; samples >= next {
			m := lead.Worker.Map
			if len(f.Flights) > 1 {
				if m, err = f.Merged(); err != nil {
					return nil, err
				}
			}
			curve = append(curve, f.point(scorer.CoverRMSE(m.Cover(scorer.Cells))))
			next = max(first, samples+1, samples+samples/growth)
		}
		if f.Step(); watch != nil {
			watch(lead)
		}
		done = f.Done() || ctx.Err() != nil
		for i, flight := range f.Flights {
			if len(flight.Records) >= 256 || done {
				if err := errors.Join(ctx.Err(), files[i].Append(flight.Records)); err != nil {
					return nil, err
				}
				flight.Records = flight.Records[:0]
			}
		}
	}
	return curve, nil
}
