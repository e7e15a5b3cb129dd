package report

import (
	"bytes"
	"context"
	"fmt"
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

func (c Classifier) fromSurveys(ctx context.Context, files []*survey.File) (*Result, error) {
	first := files[0]
	s, siteFile, err := node.SiteOf(first)
	if err != nil {
		return nil, err
	}
	// Before copies are dropped: simulations of two sites may share an origin.
	for _, f := range files[1:] {
		if err := sameMap(f, first, siteFile); err != nil {
			return nil, err
		}
	}
	files = distinct(files)
	var model *photo.Model
	if c.Path != "" {
		if model, err = c.install(s); err != nil {
			return nil, err
		}
	}
	r := &Result{Columns: wavelengthNames(s), Albums: map[*survey.File]*survey.Album{}}
	covers := map[*survey.File]classified{}
	r.Summary = Summary{Model: first.Mission.Model, Simulated: first.Simulated, Rejected: map[string]int{}, Alerts: map[string]int{}, Skipped: map[string]int{}}
	if first.Mission.Budgeted() {
		r.Summary.Planner = first.Mission.Planner
	}
	for i, f := range files {
		worker, memory, err := node.Restore(s, f)
		if err != nil {
			return nil, err
		}
		if memory.Photos > 0 {
			if r.Albums[f], err = survey.OpenAlbum(survey.AlbumDir(f.Path()), f.Origin); err != nil {
				return nil, err
			}
		}
		if model != nil && memory.Photos > 0 {
			if worker, covers[f], err = r.reclassify(ctx, worker, f, model, func(done int) { c.tell(done, memory.Photos) }); err != nil {
				return nil, err
			}
			memory.Samples, memory.Photos = memory.Samples-memory.Photos+len(covers[f]), len(covers[f])
		}
		if r.Summary.Photos += memory.Photos; i == 0 {
			r.Map, r.Summary.EndReason = worker.Map, memory.EndReason()
		} else if err := r.Map.MergeAll(worker.Map.Ledgers()); err != nil {
			return nil, whole.Blame(f.Path(), err)
		}
		r.Summary.Samples += memory.Samples
		r.Summary.Distance += memory.Pose.Distance
		r.Summary.Duration += memory.Time.Seconds()
		addCounts(r.Summary.Rejected, memory.Rejected)
		addCounts(r.Summary.Alerts, memory.Alerts)
		addCounts(r.Summary.Skipped, memory.Skipped)
		if err := r.follow(f); err != nil {
			return nil, err
		}
	}
	if r.Summary.Photos > 0 {
		r.Columns = slices.Concat(s.Classes, r.Columns)
	} else if model != nil {
		return nil, fmt.Errorf("%s: it has no photos for --image-model", first.Path())
	}
	// No one survey's refit speaks for the pool, nor for another classifier.
	if len(files) > 1 || model != nil {
		r.Map.Refit()
	}
	r.Samples = func(visit func(Sample) error) error {
		for _, f := range files {
			err := node.Samples(s.Grid, f, func(instant time.Duration, sample *survey.Sample) error {
				var name string
				if p := sample.Photo; p != nil {
					if name = r.Albums[f].Name(p.Number); model != nil {
						if p.Cover = covers[f][p.Number]; p.Cover == nil {
							return nil
						}
					}
				}
				return visit(Sample{instant, sample.At, sample.Depth, r.row(sample), name})
			})
			if err != nil {
				return err
			}
		}
		return nil
	}
	return r, nil
}

// distinct keeps, of several copies of one survey, the longest.
func distinct(files []*survey.File) []*survey.File {
	var kept []*survey.File
	for _, f := range files {
		i := slices.IndexFunc(kept, func(k *survey.File) bool { return k.Origin == f.Origin })
		if i < 0 {
			kept = append(kept, f)
		} else if f.Len() > kept[i].Len() {
			kept[i] = f
		}
	}
	return kept
}

func sameMap(f, first *survey.File, siteFile []byte) error {
	embedded, err := f.Site()
	switch {
	case err != nil:
		return err
	case !bytes.Equal(embedded, siteFile):
		return fmt.Errorf("%s: it is a survey of another site than %s is", f.Path(), first.Path())
	case f.Mission.Model != first.Mission.Model:
		return fmt.Errorf("%s: it was mapped with another --model than %s was", f.Path(), first.Path())
	case f.Simulated != first.Simulated:
		return fmt.Errorf("%s: only one of it and %s is simulated, and made-up samples must not join real ones", f.Path(), first.Path())
	}
	return nil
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
