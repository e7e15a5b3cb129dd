package track

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"reefnode/site/geo"
)

// DefaultMaxGap lets a vehicle at 0.5 m/s stray by about a metre from the line.
const DefaultMaxGap = 15 * time.Second

// Placer says how samples' times are to be matched to a track.
type Placer struct {
	Track *Track         // from [Join]
	Zone  *time.Location // of times that name none; nil if unknown
	// Offset is added to the samples' times. If it is nil the clocks are taken to
	// agree, unless the samples suggest otherwise.
	Offset *time.Duration
	MaxGap time.Duration // default: DefaultMaxGap
}

// Place is where a sample was taken, unless Err holds a [Miss].
type Place struct {
	At  geo.LatLon
	Err error
}

func (p Placer) maxGap() time.Duration { return cmp.Or(p.MaxGap, DefaultMaxGap) }

// Place returns a place for each stamp, and a note of what was assumed.
func (p Placer) Place(stamps []Stamp) (places []Place, note string, err error) {
	timed := slices.DeleteFunc(slices.Clone(stamps), func(s Stamp) bool { return s.readings == nil })
	switch {
	case len(timed) == 0:
		return nil, "", errors.New("none of its samples has a time")
	case p.Track.end().Sub(p.Track.start()) > day/2 && slices.ContainsFunc(timed, func(s Stamp) bool { return s.undated }):
		return nil, "", errors.New("its times have no date, and the track is over 12 hours long: add a date column")
	}
	var probes []Stamp
	for i := 0; i < len(timed); i += 1 + len(timed)/1000 {
		probes = append(probes, timed[i])
	}
	var assumed string
	if slices.ContainsFunc(timed, func(s Stamp) bool { return !s.zoned }) {
		if assumed = " Times with no zone are taken as " + p.Zone.String() + "."; p.Zone == nil {
			if err := p.onlyUTC(probes); err != nil {
				return nil, "", err
			}
		}
	}
	if err := p.checkClock(probes); err != nil {
		return nil, "", err
	}
	places = make([]Place, len(stamps))
	placed, speeds := 0, 0.0
	for i, s := range stamps {
		if places[i].Err = NoTime; s.readings != nil {
			var speed float64
			if places[i].At, speed, places[i].Err = p.Track.locate(p.when(s), p.maxGap()); places[i].Err == nil {
				placed, speeds = placed+1, speeds+speed
			}
		}
	}
	if slices.ContainsFunc(places, func(p Place) bool { return errors.Is(p.Err, InGap) }) {
		if placed == 0 {
			return nil, "", fmt.Errorf("its samples fall in gaps of over %v in %s: give a longer --max-gap to bridge them in a straight line", p.maxGap(), p.Track.Name)
		}
		assumed += fmt.Sprintf(" Gaps of over %v (--max-gap) are not bridged.", p.maxGap())
	}
	if placed == 0 {
		return nil, "", fmt.Errorf("none of its samples is on the track: %s", p.spans(timed))
	}
	if slices.ContainsFunc(timed, func(s Stamp) bool { return s.coarse }) {
		assumed += " The times have no seconds, so they may be a minute out."
	}
	clocks := "The clocks are taken to agree (--clock-offset)"
	if p.Offset != nil {
		clocks = fmt.Sprintf("%v is added to their times", *p.Offset)
	}
	return places, fmt.Sprintf("%d of %d placed by time on %s.%s %s: 10 s of error would move a sample by about %.0f m.",
		placed, len(stamps), filepath.Base(p.Track.Name), assumed, clocks, 10*speeds/float64(placed)), nil
}

// when is a sample's time on the track's clock.
func (p Placer) when(s Stamp) time.Time {
	middle := p.Track.start().Add(p.Track.end().Sub(p.Track.start()) / 2)
	if p.Offset == nil {
		return s.near(middle, p.Zone)
	}
	return s.near(middle.Add(-*p.Offset), p.Zone).Add(*p.Offset)
}

// fit is the share of the stamps that fall while the track was being logged. A
// dropout of a few minutes counts as that, and the time between dives does not.
func (p Placer) fit(stamps []Stamp) float64 {
	on := 0
	for _, s := range stamps {
		if _, _, err := p.Track.locate(p.when(s), max(p.maxGap(), 10*time.Minute)); err == nil {
			on++
		}
	}
	return float64(on) / float64(len(stamps))
}

// clearly is the difference in fit that tells one clock from another.
const clearly = 0.1

// onlyUTC accepts times with no zone if UTC fits, and clearly better than any other.
func (p Placer) onlyUTC(stamps []Stamp) error {
	fits, best := map[time.Duration]float64{}, 0.0
	var zones []time.Duration
	for east := -12 * time.Hour; east <= 14*time.Hour; east += 15 * time.Minute {
		// Only Nepal's, Eucla's and the Chathams' are off the half hour, and none is half an hour from UTC.
		if east%(30*time.Minute) == 0 && east.Abs() != 30*time.Minute || slices.Contains([]float64{5.75, 8.75, 12.75, 13.75}, east.Hours()) {
			p.Zone = fixedZone(east)
			zones, fits[east] = append(zones, east), p.fit(stamps)
			best = max(best, fits[east])
		}
	}
	var names []string
	for _, east := range zones {
		if fits[east] > best-clearly {
			names = append(names, fixedZone(east).String())
		}
	}
	switch p.Zone = nil; {
	case best == 0:
		return fmt.Errorf("its times name no zone, and none would put them on the track: taken as UTC, %s", p.spans(stamps))
	case len(names) == 1 && names[0] == "UTC" && best > 1-clearly:
		return nil
	}
	return fmt.Errorf("its times name no zone: give --time-zone (they fit the track best in %.80s)", strings.Join(names, " or "))
}

// checkClock refuses samples that fit the track clearly better a whole number of
// hours away, as they do when a clock was left on home or summer time.
func (p Placer) checkClock(stamps []Stamp) error {
	given := p.fit(stamps)
	if p.Offset != nil {
		return nil
	}
	best, by := given+clearly, 0
	for hours := 1; hours <= 26; hours++ {
		for _, hours := range []int{hours, -hours} {
			p.Offset = new(time.Duration(hours) * time.Hour)
			if fit := p.fit(stamps); fit > best {
				best, by = fit, hours
			}
		}
	}
	if by == 0 {
		return nil
	}
	return fmt.Errorf("%.0f%% of its times are on the track, but %.0f%% would be with --clock-offset %dh: check the time zone, or give --clock-offset 0 if the clocks agree",
		100*given, 100*best, by)
}

func (p Placer) spans(stamps []Stamp) string {
	times := make([]time.Time, len(stamps))
	for i, s := range stamps {
		times[i] = p.when(s)
	}
	return fmt.Sprintf("they run from %s to %s, and %s from %s to %s: check --time-zone and --clock-offset",
		utc(slices.MinFunc(times, time.Time.Compare)), utc(slices.MaxFunc(times, time.Time.Compare)), p.Track.Name, utc(p.Track.start()), utc(p.Track.end()))
}
