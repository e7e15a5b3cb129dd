package sim

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"time"

	"reefnode/internal/whole"
	"reefnode/node"
	"reefnode/node/loop"
	"reefnode/node/survey"
	"reefnode/report"
	"reefnode/site/geo"
)

// DefaultDistance is the budget, in metres, of a mission that sets none.
const DefaultDistance = 2000

// Options configure [Run].
type Options struct {
	Scene
	Mission survey.Mission
	Out     string
	// Overwrite lets an earlier simulated survey in Out be replaced.
	Overwrite bool
	SpectraAt []geo.LatLon
}

// Run flies one survey and writes its output folder.
func Run(ctx context.Context, o Options) (*report.Summary, error) {
	if !o.Mission.Budgeted() {
		o.Mission.Distance = DefaultDistance
	}
	if err := CheckOut(o.Out, o.Overwrite); err != nil {
		return nil, err
	}
	world, err := NewWorld(o.Scene, o.Mission.Seed)
	if err != nil {
		return nil, err
	}
	worker, err := node.NewWorker(world.Site, o.Mission)
	if err == nil {
		err = worker.Prepare(o.Start)
	}
	if err != nil {
		return nil, whole.Blame(o.Site, err)
	}
	defer worker.Close()
	flight := NewFlight(world, worker, o.Mission, loop.Memory{})
	if o.Sensors = world.scene.Sensors; world.lens != nil {
		if flight.Lens, err = node.NewLens(world.Site, o.Mission, o.Camera); err != nil {
			return nil, err
		}
	}
	var summary *report.Summary
	err = world.withAlbum(o.Out, origin(o), func(album *survey.Album) (err error) {
		summary, err = publish(ctx, o, flight, album)
		return err
	})
	if err != nil {
		return nil, err
	}
	return summary, nil
}

// publish flies the survey into a scratch folder, and puts that in place.
func publish(ctx context.Context, o Options, flight *Flight, album *survey.Album) (*report.Summary, error) {
	world := flight.World
	var unkept error
	flight.Core.Store = func(s loop.Store) { unkept = cmp.Or(unkept, album.Keep(s.Number, s.File)) }
	var result *report.Result
	err := report.Publish(o.Out, []string{o.TruthCover, o.TruthSpectra}, func(scratch string) error {
		header := survey.Header{Origin: origin(o), Simulated: true, Mission: o.Mission}
		file, err := survey.Create(filepath.Join(scratch, report.SurveyFile), header, world.SiteFile)
		if err != nil {
			return err
		}
		defer file.Close()
		curve, err := fly(ctx, flight, file)
		if err = cmp.Or(err, unkept); err != nil {
			return err
		}
		// The outputs come from the file, as an export's would.
		if result, err = report.FromSurveys(file); err != nil {
			return err
		}
		result.Albums[file] = album
		if result.Summary.EndReason == loop.Unfinished {
			result.Summary.EndReason += " (" + flight.Said + ")"
		}
		// The node may never know of it.
		if world.Grounded > 0 {
			result.Summary.Alerts["seconds on the seabed"] = int(math.Ceil(world.Grounded.Seconds()))
		}
		score := NewScorer(world.Truth, math.MaxInt).Score(result.Map)
		curve = append(curve, report.CurvePoint{Samples: result.Summary.Samples, Distance: world.Distance, CoverRMSE: score.CoverRMSE})
		score.Curve = curve
		result.Summary.Score, result.Summary.Distance = score, world.Distance
		result.Tracks, result.SpectraAt = [][]geo.LatLon{world.Track}, o.SpectraAt
		return result.Write(scratch)
	})
	if err != nil {
		return nil, err
	}
	return &result.Summary, nil
}

// CheckOut refuses a folder whose survey would be lost.
func CheckOut(dir string, overwrite bool) error {
	path := filepath.Join(dir, report.SurveyFile)
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	old, err := survey.Open(path)
	if err != nil {
		return err
	}
	defer old.Close()
	switch {
	case !old.Simulated:
		return fmt.Errorf("%s: it is a real survey, and is never replaced: choose another --out", path)
	case !overwrite:
		return fmt.Errorf("%s: it holds an earlier simulation: choose another --out, or give --overwrite", path)
	}
	return nil
}

// origin tells simulations apart by their settings, so that it is the same
// whenever they are.
func origin(o Options) uint64 {
	h := fnv.New64a()
	fmt.Fprint(h, o.Mission, o.Start, o.Rate, o.Noise, o.Conditions, o.Sensors, o.Camera, filepath.Base(o.TruthCover), filepath.Base(o.TruthSpectra))
	return h.Sum64()
}

// abandonAfter is how long a flight may go without a new leg: longer than the
// slowest vehicle takes over the longest.
const abandonAfter = time.Hour

// fly runs a flight to its end, and returns the map's error along the way: at
// the start, and whenever the samples have grown by half.
func fly(ctx context.Context, f *Flight, file *survey.File) ([]report.CurvePoint, error) {
	var curve []report.CurvePoint
	scorer := NewScorer(f.World.Truth, 20000)
	memory := f.Core.Loop.Memory()
	first := max(1, int(20*f.World.scene.Rate)) // 20 s of continuous sampling
	if file.Mission.Samples > 0 {
		first = 1
	}
	var lastLeg time.Duration
	for next, seen := 0, 0; !f.Core.Loop.Done(); {
		if memory.Samples >= next {
			rmse := scorer.CoverRMSE(f.Worker.Map.Cover(scorer.Cells))
			curve = append(curve, report.CurvePoint{Samples: memory.Samples, Distance: f.World.Distance, CoverRMSE: rmse})
			next = max(first, memory.Samples+1, memory.Samples*3/2)
		}
		f.Step()
		if len(f.Records) > seen {
			if slices.ContainsFunc(f.Records[seen:], func(r survey.Record) bool { _, leg := r.Body.(*survey.Waypoint); return leg }) {
				lastLeg = f.World.Now
			}
			seen = len(f.Records)
		}
		// Nobody is there to give a new order, or to mend what has failed.
		if !f.Core.Loop.Done() && (memory.Phase == survey.Released || f.World.Now-lastLeg > abandonAfter) {
			f.Core.Handle(f.Worker.Do(loop.Refit{}))
		}
		if len(f.Records) >= 256 || f.Core.Loop.Done() {
			if err := errors.Join(ctx.Err(), file.Append(f.Records)); err != nil {
				return nil, err
			}
			f.Records, seen = f.Records[:0], 0
		}
	}
	return curve, nil
}
