package report

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"math"
	"path/filepath"
	"slices"

	"github.com/gen2brain/jpegn"

	"reefnode/internal/still"
	"reefnode/internal/whole"
	"reefnode/models/photo"
	"reefnode/site/geo"
	"reefnode/site/table"
	"reefnode/site/track"
)

// Photos name a folder of photos that were taken without the node.
type Photos struct {
	Dir string
	// Positions is a table of photo, and lat and lon or a time, in place of their EXIF.
	Positions string
	Gates     photo.Gates
	Classifier
}

// Why a photo, or a row of positions, is left out.
const (
	noExif photo.Rejection = "photo with no GPS position in its EXIF"
	noRow  photo.Rejection = "photo not in the table of positions"
	noFile photo.Rejection = "position with no photo"
)

type place struct {
	at  geo.LatLon
	sd  float64 // NaN if not given
	err error   // why there is none
}

// addPhotos puts a folder's photos in the map, and returns those that it took.
func (t Tables) addPhotos(ctx context.Context, r *Result, model *photo.Model) ([]Sample, error) {
	p := t.Photos
	var names []string
	err := still.Walk(p.Dir, func(name string) {
		if still.Named(name) {
			names = append(names, name)
		}
	})
	if err != nil {
		return nil, whole.Blame(p.Dir, err)
	} else if names == nil {
		return nil, fmt.Errorf("%s: it holds no JPEG or PNG photos", p.Dir)
	}
	places, err := t.places(ctx, r, names)
	if err != nil {
		return nil, err
	}
	covers := make([][]float32, len(names))
	err = eachPhoto(ctx, len(names), func(done int) { p.tell(done, len(names)) }, func(i int) error {
		file, err := still.Read(filepath.Join(p.Dir, names[i]))
		if err == nil && places[i].err == nil {
			covers[i], places[i].err = model.Examine(file, p.Gates)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	var taken []Sample
	rejected := map[string]int{}
	for i, name := range names {
		where, cover, err := places[i], covers[i], places[i].err
		if err == nil {
			err = r.Map.AddPhoto(r.Map.Site().Grid.Project(where.at), t.positionSD(where.sd), cover)
		}
		if err != nil {
			rejected[err.Error()]++
			r.reject(name, 0, err)
		} else {
			taken = append(taken, Sample{At: where.at, Values: cover, Photo: name})
		}
	}
	if taken == nil && rejected[string(noExif)] > 0 {
		return nil, fmt.Errorf("%s: none of its photos can be used (%s): give --positions or --track", p.Dir, Tally(rejected))
	} else if taken == nil {
		return nil, fmt.Errorf("%s: none of its photos can be used (%s)", p.Dir, Tally(rejected))
	}
	r.Summary.Samples, r.Summary.Photos = r.Summary.Samples+len(taken), len(taken)
	return taken, nil
}

// places finds each photo's place: by the table if there is one, else by its time
// if there is a track, else by its EXIF. Under water a camera's own GPS is stale.
func (t Tables) places(ctx context.Context, r *Result, names []string) ([]place, error) {
	if t.Photos.Positions != "" {
		return t.listedPlaces(r, names)
	}
	places, stamps := make([]place, len(names)), make([]track.Stamp, len(names))
	for i, name := range names {
		file, err := still.Read(filepath.Join(t.Photos.Dir, name))
		if err != nil || ctx.Err() != nil {
			return nil, cmp.Or(ctx.Err(), err)
		}
		at, known := photo.Position(file)
		if places[i], stamps[i] = (place{at, math.NaN(), nil}), whenTaken(file); !known {
			places[i].err = noExif
		}
	}
	if t.Track == nil {
		return places, nil
	}
	found, note, err := t.Place(stamps)
	if err != nil {
		return nil, whole.Blame(t.Photos.Dir, err)
	}
	for i, f := range found {
		places[i].at, places[i].err = f.At, f.Err
	}
	t.heed(r, "", &table.Samples{Notes: []string{filepath.Base(t.Photos.Dir) + ": " + note}})
	return places, nil
}

// whenTaken is when a JPEG's EXIF says that it was taken, by the camera's clock.
func whenTaken(file []byte) (stamp track.Stamp) {
	defer func() { _ = recover() }() // the decoder may slip on a damaged file
	if exif, err := jpegn.DecodeExif(bytes.NewReader(file)); err == nil {
		stamp, _ = track.ParseStamp(cmp.Or(exif.DateTimeOriginal, exif.DateTime), false)
	}
	return stamp
}

func (t Tables) listedPlaces(r *Result, names []string) ([]place, error) {
	path := t.Photos.Positions
	rows, err := table.ReadNamedPositions(path, t.Options)
	if err != nil {
		return nil, err
	}
	index, places := still.NewIndex(names), slices.Repeat([]place{{err: noRow}}, len(names))
	for _, skip := range rows.Skipped {
		if i, err := index.Find(skip.Name); err == nil && i >= 0 {
			places[i].err = skip.Reason
		}
	}
	rows.Skipped = nil // their photos are counted
	t.heed(r, path, rows)
	for row, name := range rows.Names {
		i, err := index.Find(name)
		if err == nil && i >= 0 && places[i].err == nil && places[i].at != rows.Positions[row] {
			err = fmt.Errorf("%.80q already has another position", name)
		}
		switch {
		case err != nil:
			return nil, fmt.Errorf("%s: line %d: %w", path, rows.Lines[row], err)
		case i < 0:
			r.reject(path, rows.Lines[row], noFile)
		default:
			places[i] = place{rows.Positions[row], rows.PositionSD[row], nil}
		}
	}
	return places, nil
}
