package sim

import (
	"cmp"
	"context"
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

// Budgeted returns a mission as it is flown: with the DefaultDistance, if it needs it.
func Budgeted(m survey.Mission) survey.Mission {
	if !m.Budgeted() {
		m.Distance = DefaultDistance
	}
	return m
}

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
	// Ordeal, if set, flies the one vehicle in its own way.
	Ordeal Ordeal
}

// An Ordeal takes the place of a flight's usual steps.
type Ordeal interface {
	// Prepare comes before the survey is created.
	Prepare(*Fleet)
	// Fly records the fleet's one flight in the survey at path, and calls stepped after each step.
	Fly(ctx context.Context, path string, stepped func()) error
	// Tell adds what happened to the result.
	Tell(*report.Summary)
}

// Validate names the first setting that is out of range, by its flag.
func (o Options) Validate() error {
	return cmp.Or(o.Mission.Validate(), o.Scene.Validate(), o.Company.Validate())
}

// Run flies one survey, or a fleet's, and writes its output folder.
func Run(ctx context.Context, o Options) (*report.Summary, error) {
	o.Mission = Budgeted(o.Mission)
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
	if o.Ordeal != nil {
		o.Ordeal.Prepare(fleet)
	}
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
		paths, err := fleet.Create(scratch)
		if err != nil {
			return err
		}
		for i, f := range fleet.Flights {
			f.Core.Store = func(s loop.Store) { unkept = cmp.Or(unkept, albums[i].Keep(s.Number, s.File)) }
		}
		lead, curve := fleet.Flights[0], newCurve(fleet)
		if o.Ordeal != nil {
			err = o.Ordeal.Fly(ctx, paths[0], func() { fleet.landedAt = lead.World.Now; curve.follow() })
		} else {
			err = fleet.fly(ctx, paths, func() {
				if curve.follow(); o.Watch != nil {
					o.Watch(lead)
				}
			})
		}
		if err = cmp.Or(err, unkept, curve.err); err != nil {
			return err
		}
		// The outputs come from the files, as an export's would.
		files, err := openAll(paths, survey.Open)
		defer closeAll(files)
		if err != nil {
			return err
		}
		if result, err = report.FromSurveys(files...); err != nil {
			return err
		}
		for i, file := range files {
			result.Albums[file] = albums[i]
		}
		if fleet.tellTruth(result, curve.points); o.Ordeal != nil {
			o.Ordeal.Tell(&result.Summary)
		}
		result.Extras = o.Extras
		return result.WriteUntil(ctx, scratch)
	})
	if err != nil {
		return nil, err
	}
	return &result.Summary, nil
}

// Create makes each vehicle's empty survey in a folder, and returns their paths.
func (f *Fleet) Create(dir string) (paths []string, err error) {
	for i, flight := range f.Flights {
		header := survey.Header{Origin: f.Origins[i], Simulated: true, Mission: flight.Worker.Mission()}
		file, err := survey.Create(SurveyPath(dir, i+1), header, flight.World.SiteFile)
		if err == nil {
			paths, err = append(paths, file.Path()), file.Close()
		}
		if err != nil {
			return nil, err
		}
	}
	return paths, nil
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

// fly runs a fleet to its end, and records it in the surveys at some paths. It
// calls stepped after each step.
func (f *Fleet) fly(ctx context.Context, paths []string, stepped func()) error {
	files, err := openAll(paths, survey.Resume)
	defer closeAll(files)
	for done := false; !done && err == nil; {
		f.Step()
		stepped()
		done = f.Done() || ctx.Err() != nil
		for i, flight := range f.Flights {
			if len(flight.Records) >= 256 || done {
				err = cmp.Or(err, ctx.Err(), files[i].Append(flight.Records))
				flight.Records = flight.Records[:0]
			}
		}
	}
	return err
}

// openAll returns the files that it could open, even with an error.
func openAll(paths []string, open func(string) (*survey.File, error)) (files []*survey.File, err error) {
	for _, path := range paths {
		file, err := open(path)
		if err != nil {
			return files, err
		}
		files = append(files, file)
	}
	return files, nil
}

func closeAll(files []*survey.File) {
	for _, file := range files {
		file.Close()
	}
}
