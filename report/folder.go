package report

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"path/filepath"

	"reefnode/internal/still"
	"reefnode/internal/whole"
	"reefnode/models/photo"
	"reefnode/site/geo"
	"reefnode/site/table"
)

// Photos name a folder of photos that were taken without the node.
type Photos struct {
	Dir string
	// Positions is a table of photo, lat and lon, in place of their EXIF.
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
	at geo.LatLon
	sd float64 // NaN if not given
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
	places, err := p.places(r, names)
	if err != nil {
		return nil, err
	}
	var taken []Sample
	rejected := map[string]int{}
	for i, name := range names {
		file, err := still.Read(filepath.Join(p.Dir, name))
		if err != nil || ctx.Err() != nil {
			return nil, cmp.Or(ctx.Err(), err)
		}
		where, known := places[i]
		if err = noRow; places == nil {
			where.at, known = photo.Position(file)
			where.sd, err = math.NaN(), noExif
		}
		var cover []float32
		if known {
			cover, err = model.Examine(file, p.Gates)
		}
		if err == nil {
			err = r.Map.AddPhoto(r.Map.Site().Grid.Project(where.at), t.positionSD(where.sd), cover)
		}
		if p.tell(i+1, len(names)); err != nil {
			rejected[err.Error()]++
			r.reject(name, 0, err)
		} else {
			taken = append(taken, Sample{At: where.at, Values: cover, Photo: name})
		}
	}
	if taken == nil && rejected[string(noExif)] > 0 {
		return nil, fmt.Errorf("%s: none of its photos can be used (%s): give --positions", p.Dir, Tally(rejected))
	} else if taken == nil {
		return nil, fmt.Errorf("%s: none of its photos can be used (%s)", p.Dir, Tally(rejected))
	}
	r.Summary.Samples, r.Summary.Photos = r.Summary.Samples+len(taken), len(taken)
	return taken, nil
}

// places gives the table's position for each of names that it has, or nil with no table.
func (p Photos) places(r *Result, names []string) (map[int]place, error) {
	if p.Positions == "" {
		return nil, nil
	}
	rows, err := table.ReadNamedPositions(p.Positions, table.Options{})
	if err != nil {
		return nil, err
	}
	index, places := still.NewIndex(names), map[int]place{}
	for row, name := range rows.Names {
		i, err := index.Find(name)
		if old, twice := places[i]; twice && old.at != rows.Positions[row] {
			err = fmt.Errorf("%.80q already has another position", name)
		}
		switch {
		case err != nil:
			return nil, fmt.Errorf("%s: line %d: %w", p.Positions, rows.Lines[row], err)
		case i < 0:
			r.reject(p.Positions, rows.Lines[row], noFile)
		default:
			places[i] = place{rows.Positions[row], rows.PositionSD[row]}
		}
	}
	return places, nil
}
