package report

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"reefnode/internal/whole"
	"reefnode/models/photo"
	"reefnode/node"
	"reefnode/node/survey"
	"reefnode/site"
)

// FromSurveys rebuilds the map of one survey, or pools several of one site. The
// files must stay open until the result is written.
func FromSurveys(files ...*survey.File) (*Result, error) {
	return Classifier{}.fromSurveys(context.Background(), files)
}

// part is a survey in a result.
type part struct {
	*survey.File
	covers classified // nil unless its photos were classified afresh
	labels []label
}

func (c Classifier) fromSurveys(ctx context.Context, files []*survey.File) (*Result, error) {
	first := files[0]
	s, siteFile, err := node.SiteOf(first)
	if err != nil {
		return nil, err
	}
	if files, err = distinct(files, siteFile); err != nil {
		return nil, err
	}
	var model *photo.Model
	if c.Path != "" {
		if model, err = c.install(s); err != nil {
			return nil, err
		}
	}
	r := &Result{Columns: wavelengthNames(s), Albums: map[*survey.File]*survey.Album{}}
	r.Summary = Summary{Model: first.Mission.Model, Simulated: first.Simulated, Rejected: map[string]int{}, Alerts: map[string]int{}, Skipped: map[string]int{}}
	var pool *node.Worker
	var heard []Summarised
	parts := make([]part, len(files))
	for i, f := range files {
		parts[i].File = f
		worker, err := c.restore(ctx, r, s, &parts[i], model)
		if err != nil {
			return nil, err
		}
		if heard = append(heard, summarised(worker)...); i == 0 {
			pool = worker
		} else if err := pool.Merge(worker); err != nil {
			return nil, whole.Blame(f.Path(), err)
		}
	}
	r.Map, r.Summary.Summarised = pool.Map, summarised(pool)
	if r.Summary.AddUp(); model == nil { // which may find fewer photos than were taken
		r.Summary.findEarlyCopies(heard)
	}
	if r.Summary.Photos == 0 && model != nil {
		return nil, fmt.Errorf("%s: it has no photos for --image-model", first.Path())
	}
	if r.Summary.Photos > 0 || len(pool.Labels()) > 0 {
		r.Columns = slices.Concat(r.Map.Site().Classes, r.Columns)
	}
	// No one survey's refit speaks for the pool, nor for another classifier; and a damaged one's last may be lost.
	if len(files) > 1 || model != nil || r.Summary.Summarised != nil || first.Damage != nil {
		r.Map.Refit()
	}
	r.Samples = func(visit func(Sample) error) error {
		for _, p := range parts {
			if err := r.samplesOf(p, visit); err != nil {
				return err
			}
		}
		return nil
	}
	return r, ctx.Err()
}

// restore rebuilds one survey's map, and adds its counts and its story to a result.
func (c Classifier) restore(ctx context.Context, r *Result, s *site.Site, p *part, model *photo.Model) (*node.Worker, error) {
	worker, memory, err := node.Restore(s, p.File)
	if err != nil {
		return nil, err
	}
	if memory.Photos > 0 {
		if r.Albums[p.File], err = survey.OpenAlbum(survey.AlbumDir(p.Path()), p.Origin); err != nil {
			return nil, err
		}
	}
	if model != nil && memory.Photos > 0 {
		if p.covers, err = r.reclassify(ctx, worker, p.File, model, func(done int) { c.tell(done, memory.Photos) }); err != nil {
			return nil, err
		}
		memory.Samples, memory.Photos = memory.Samples-memory.Photos+len(p.covers), len(p.covers)
	}
	if r.Summary.Planner == "" && p.Mission.Budgeted() {
		r.Summary.Planner = p.Mission.Planner
	}
	r.Summary.Photos += memory.Photos
	r.Summary.Surveys = append(r.Summary.Surveys, Survey{
		File: filepath.Base(p.Path()), Origin: p.Origin, Samples: memory.Samples + len(worker.Labels()),
		Distance: memory.Pose.Distance, Duration: memory.Time.Seconds(), EndReason: memory.EndReason(),
		Loss: p.Loss(memory.Skipped), Damage: p.Damage,
	})
	addCounts(r.Summary.Rejected, memory.Rejected)
	addCounts(r.Summary.Alerts, memory.Alerts)
	addCounts(r.Summary.Skipped, memory.Skipped)
	return worker, r.follow(s.Grid, p)
}

// samplesOf visits a survey's rows: its spectra and photos, then its labels.
// Where the result has columns for classes, they come first.
func (r *Result) samplesOf(p part, visit func(Sample) error) error {
	s := r.Map.Site()
	classes := r.Columns[:len(r.Columns)-len(wavelengthNames(s))]
	err := node.Samples(s.Grid, p.File, func(instant time.Duration, sample *survey.Sample) error {
		row := Sample{Time: instant, At: sample.At, Depth: sample.Depth, Values: sample.Spectrum}
		switch photo := sample.Photo; {
		case photo != nil:
			if row.Photo, row.Values = r.Albums[p.File].Name(photo.Number), photo.Cover; p.covers != nil {
				if row.Values = p.covers[photo.Number]; row.Values == nil {
					return nil
				}
			}
		case len(classes) > 0:
			row.Values = append(blanks(len(classes)), sample.Spectrum...)
		}
		return visit(row)
	})
	for i := 0; i < len(p.labels) && err == nil; i++ {
		err = visit(p.labels[i].row(classes))
	}
	return err
}

func addCounts(total, more map[string]int) {
	for name, count := range more {
		total[name] += count
	}
}

func wavelengthNames(s *site.Site) []string {
	var names []string
	if s.Spectral != nil {
		for _, nm := range s.Spectral.Wavelengths {
			names = append(names, strconv.FormatFloat(nm, 'f', -1, 64))
		}
	}
	return names
}
