package track

import (
	"fmt"
	"math"
	"slices"
	"sort"
	"time"

	"reefnode/site/geo"
)

// MaxFixes is over 50 hours at ten a second.
const MaxFixes = 2_000_000

// Fix is a position that can be trusted.
type Fix struct {
	Time   time.Time
	At     geo.LatLon
	Seabed float64 // m below the surface, or NaN
}

// Track is one or more fixes, as they were logged.
type Track struct {
	Name  string // of its file or files
	Fixes []Fix
}

// Add appends a fix, within the limit.
func (t *Track) Add(f Fix) error {
	if len(t.Fixes) == MaxFixes {
		return fmt.Errorf("beyond the limit of %d positions in a track", MaxFixes)
	}
	t.Fixes = append(t.Fixes, f)
	return nil
}

// jitter is the furthest that a log's time may step back: a late datagram, or a
// nudge to the clock.
const jitter = 2 * time.Second

// Join returns the tracks as one, in order of time. It refuses a time at which
// they give two places.
func Join(tracks ...*Track) (*Track, error) {
	tracks = slices.SortedFunc(slices.Values(tracks), func(a, b *Track) int { return a.start().Compare(b.start()) })
	all := &Track{Name: tracks[0].Name}
	for n, t := range tracks {
		if n > 0 {
			all.Name += " and " + t.Name
		}
		for i, f := range t.Fixes {
			var err error
			switch {
			case all.Fixes == nil || f.Time.After(all.end()):
				err = all.Add(f)
			case all.end().Sub(f.Time) <= jitter:
			case i == 0:
				err = fmt.Errorf("it overlaps %s in time: give one vehicle's tracks only", tracks[n-1].Name)
			default:
				err = fmt.Errorf("its clock steps back from %s to %s, so one time has two places", utc(all.end()), utc(f.Time))
			}
			if err != nil {
				return nil, fmt.Errorf("%s: %w", t.Name, err)
			}
		}
	}
	return all, nil
}

func (t *Track) start() time.Time { return t.Fixes[0].Time }
func (t *Track) end() time.Time   { return t.Fixes[len(t.Fixes)-1].Time }

func utc(t time.Time) string { return t.UTC().Format(time.DateTime) + " UTC" }

// Miss is why a sample has no place. Its text is counted.
type Miss string

func (m Miss) Error() string { return string(m) }

// The misses.
const (
	NoTime  Miss = "no time"
	Outside Miss = "before or after the track"
	InGap   Miss = "in a gap in the track"
)

// locate interpolates between fixes that are at most maxGap apart, and gives the
// speed between them in m/s.
func (t *Track) locate(when time.Time, maxGap time.Duration) (at geo.LatLon, speed float64, err error) {
	i := sort.Search(len(t.Fixes), func(i int) bool { return t.Fixes[i].Time.After(when) }) - 1
	if i < 0 || when.After(t.end()) {
		return at, 0, Outside
	}
	a, b := t.Fixes[i], t.Fixes[min(i+1, len(t.Fixes)-1)]
	gap := b.Time.Sub(a.Time)
	switch {
	case gap > 0 && gap <= maxGap:
	case when.Equal(a.Time):
		return a.At, 0, nil
	default:
		return at, 0, InGap
	}
	const metresPerDegree = 111_195
	north, east, share := b.At.Lat-a.At.Lat, math.Remainder(b.At.Lon-a.At.Lon, 360), when.Sub(a.Time).Seconds()/gap.Seconds()
	at = geo.LatLon{Lat: a.At.Lat + share*north, Lon: a.At.Lon + share*east}.Wrapped()
	return at, metresPerDegree * math.Hypot(north, east*math.Cos(at.Lat*math.Pi/180)) / gap.Seconds(), nil
}

// Stretches returns the track's positions, cut at every gap.
func (p Placer) Stretches() [][]geo.LatLon {
	var all [][]geo.LatLon
	for i, f := range p.Track.Fixes {
		if i == 0 || f.Time.Sub(p.Track.Fixes[i-1].Time) > p.maxGap() {
			all = append(all, nil)
		}
		all[len(all)-1] = append(all[len(all)-1], f.At)
	}
	return all
}
