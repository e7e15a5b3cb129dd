package report

import (
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"strconv"
	"time"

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

// classified is a survey whose kept photos have been through another model.
type classified map[uint32][]float32

// reclassify replaces w's photos by the cover that model finds in each that the
// album still has.
func (r *Result) reclassify(ctx context.Context, w *node.Worker, f *survey.File, model *photo.Model, tell func(int)) (classified, error) {
	album := r.Albums[f]
	covers, done := classified{}, 0
	if err := w.ForgetPhotos(); err != nil {
		return nil, err
	}
	err := node.Samples(w.Map.Site().Grid, f, func(_ time.Duration, s *survey.Sample) error {
		if s.Photo == nil {
			return nil
		}
		done++
		defer tell(done)
		file, err := album.Read(s.Photo)
		if err == nil {
			// It passed the gates on board, as they were set that day.
			s.Photo.Cover, err = model.Examine(file, photo.Gates{})
		}
		if _, rejected := errors.AsType[photo.Rejection](err); rejected || errors.Is(err, survey.ErrNotKept) || errors.Is(err, survey.ErrAltered) {
			r.Summary.Rejected[err.Error()]++
			return ctx.Err()
		} else if err != nil {
			return err
		}
		covers[s.Photo.Number] = s.Photo.Cover
		w.Add(s)
		return ctx.Err()
	})
	if err == nil && done > 0 && len(covers) == 0 {
		err = fmt.Errorf("%s: none of the survey's %d photos is there as it was taken: copy that folder along with the survey", album.Dir, done)
	}
	return covers, err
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
