package report

import (
	"cmp"
	"errors"
	"path/filepath"
	"strings"

	"reefnode/drivers/tlog"
	"reefnode/site"
	"reefnode/site/table"
	"reefnode/site/track"
)

// ready completes the options by which tables are read for a site.
func (t *Tables) ready(s *site.Site) (err error) {
	t.Grid, t.Library, t.Positions = s.Grid, s.Spectral, t.Photos.Positions
	if t.Tracks == nil {
		if t.Zone != nil || t.Offset != nil {
			return errors.New("--time-zone and --clock-offset go with --track")
		}
		return nil
	}
	tracks := make([]*track.Track, len(t.Tracks))
	for i, path := range t.Tracks {
		switch strings.ToLower(filepath.Ext(path)) {
		case ".tlog":
			tracks[i], err = tlog.Read(path)
		case ".gpx":
			tracks[i], err = track.ReadGPX(path)
		default:
			tracks[i], err = table.ReadTrack(path, t.Options)
		}
		if err != nil {
			return err
		}
	}
	t.Track, err = track.Join(tracks...)
	return err
}

// heed records what a reader assumed and left out, and counts the latter by reason.
func (t Tables) heed(r *Result, path string, samples *table.Samples) (rejected map[string]int) {
	rejected = map[string]int{}
	for _, skip := range samples.Skipped {
		rejected[skip.Reason.Error()]++
		r.reject(cmp.Or(skip.Name, path), skip.Line, skip.Reason)
	}
	r.Summary.Notes = append(r.Summary.Notes, samples.Notes...)
	if t.Track != nil && r.piloted == nil {
		r.piloted = t.Stretches()
	}
	return rejected
}
