package report

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"

	"reefnode/internal/whole"
	"reefnode/node"
	"reefnode/node/survey"
	"reefnode/site"
	"reefnode/site/geo"
)

// FromSurveys rebuilds the map of one survey, or pools several of one site. The
// files must stay open until the result is written.
func FromSurveys(files ...*survey.File) (*Result, error) {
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
	r := &Result{Columns: wavelengthNames(s)}
	r.Summary = Summary{Model: first.Mission.Model, Simulated: first.Simulated, Rejected: map[string]int{}}
	if first.Mission.Budgeted() {
		r.Summary.Planner = first.Mission.Planner
	}
	for i, f := range files {
		worker, memory, err := node.Restore(s, f)
		if err != nil {
			return nil, err
		}
		if i == 0 {
			r.Map, r.Summary.EndReason = worker.Map, memory.EndReason()
		} else if err := r.Map.Merge(worker.Map.Summaries()); err != nil {
			return nil, whole.Blame(f.Path(), err)
		}
		r.Summary.Samples += memory.Samples
		r.Summary.Distance += memory.Pose.Distance
		r.Summary.Duration += memory.Time.Seconds()
		for reason, count := range memory.Rejected {
			r.Summary.Rejected[reason] += count
		}
		if err := r.follow(f); err != nil {
			return nil, err
		}
	}
	// No one survey's refit speaks for the pool.
	if len(files) > 1 {
		r.Map.Refit()
	}
	r.Samples = func(visit func(Sample) error) error {
		for _, f := range files {
			err := f.Replay(0, func(record survey.Record) error {
				if sample, ok := record.Body.(*survey.Sample); ok {
					return visit(Sample{record.Time, sample.At, sample.Depth, sample.Spectrum})
				}
				return nil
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

// follow adds a survey's track, waypoints and events.
func (r *Result) follow(f *survey.File) error {
	var track []geo.LatLon
	err := f.Replay(0, func(record survey.Record) error {
		switch b := record.Body.(type) {
		case *survey.Pose:
			if len(track) == 0 || track[len(track)-1] != b.At {
				track = append(track, b.At)
			}
		case *survey.Waypoint:
			r.Waypoints = append(r.Waypoints, Waypoint{len(r.Tracks) + 1, record.Time, b.At, b.Depth})
		case *survey.PhaseChange:
			r.Events = append(r.Events, Event{record.Time, string(b.Phase), b.Reason})
		}
		return nil
	})
	r.Tracks = append(r.Tracks, track)
	return err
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
