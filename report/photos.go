package report

import (
	"cmp"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strconv"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"reefnode/models/photo"
	"reefnode/node"
	"reefnode/node/survey"
	"reefnode/site"
	"reefnode/site/table"
)

// Classifier is an image model that takes the place of a site's own.
type Classifier struct {
	photo.Source
	// Progress, if set, is told of each photo done.
	Progress func(done, total int)
}

// install gives the site the model, if there is one, and returns the site's. A
// site's classes give way to the model's unless a library has fixed them.
func (c Classifier) install(s *site.Site) (*photo.Model, error) {
	if c.Path != "" {
		if s.Spectral == nil {
			if c.AddTo(s) == nil {
				return photo.OfSite(s)
			}
			s.Classes = nil
		}
		if err := c.AddTo(s); err != nil {
			return nil, err
		}
	}
	return photo.OfSite(s)
}

func (c Classifier) tell(done, total int) {
	if c.Progress != nil {
		c.Progress(done, total)
	}
}

// eachPhoto calls do for every photo from 0 to n-1, on all cores, and tells how many are done.
func eachPhoto(ctx context.Context, n int, tell func(done int), do func(i int) error) error {
	group, stopped := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	var telling sync.Mutex
	done := 0
	for i := 0; i < n && stopped.Err() == nil; i++ {
		group.Go(func() error {
			err := do(i)
			telling.Lock()
			defer telling.Unlock()
			done++
			tell(done)
			return err
		})
	}
	return cmp.Or(group.Wait(), ctx.Err())
}

// classified is a survey whose kept photos have been through another model.
type classified map[uint32][]float32

// reclassify replaces w's photos by the cover that model finds in each that the
// album still has.
func (r *Result) reclassify(ctx context.Context, w *node.Worker, f *survey.File, model *photo.Model, tell func(int)) (classified, error) {
	if err := w.ForgetPhotos(); err != nil {
		return nil, err
	}
	var taken []*survey.Sample
	err := node.Samples(w.Map.Site().Grid, f, func(_ time.Duration, s *survey.Sample) error {
		if s.Photo != nil {
			taken = append(taken, s)
		}
		return ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	album, refusals := r.Albums[f], make([]error, len(taken))
	err = eachPhoto(ctx, len(taken), tell, func(i int) error {
		p := taken[i].Photo
		file, err := album.Read(p)
		if err == nil {
			// It passed the gates on board, as they were set that day.
			p.Cover, err = model.Examine(file, photo.Gates{})
		}
		if _, rejected := errors.AsType[photo.Rejection](err); rejected || errors.Is(err, survey.ErrNotKept) || errors.Is(err, survey.ErrAltered) {
			refusals[i], err = err, nil
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	covers := classified{}
	for i, s := range taken {
		if refusals[i] != nil {
			r.Summary.Rejected[refusals[i].Error()]++
			continue
		}
		covers[s.Photo.Number] = s.Photo.Cover
		w.Add(s)
	}
	if len(taken) > 0 && len(covers) == 0 {
		return nil, fmt.Errorf("%s: none of the survey's %d photos is there as it was taken: copy that folder along with the survey", album.Dir, len(taken))
	}
	return covers, nil
}

// writePhotos writes where each photo that has a file was taken, as `map
// --positions` reads it, and the cover in it.
func (r *Result) writePhotos(w io.Writer) error {
	out, header := csv.NewWriter(w), []string{"photo", "lat", "lon"}
	for _, class := range r.Map.Site().Classes {
		header = append(header, table.Text(class))
	}
	_ = out.Write(header) // Error reports it
	err := r.Samples(func(s Sample) error {
		if s.Photo == "" {
			return nil
		}
		row := make([]string, len(header))
		copy(row, []string{table.Text(s.Photo), strconv.FormatFloat(s.At.Lat, 'f', -1, 64), strconv.FormatFloat(s.At.Lon, 'f', -1, 64)})
		for i, share := range s.Values[:min(len(s.Values), len(row)-3)] {
			row[3+i] = strconv.FormatFloat(float64(share), 'f', -1, 32)
		}
		return out.Write(row)
	})
	out.Flush()
	return errors.Join(err, out.Error())
}
