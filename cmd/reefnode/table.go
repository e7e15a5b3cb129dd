package main

import (
	"errors"
	"math"
	"strconv"
	"time"

	"github.com/spf13/pflag"

	"reefnode/report"
	"reefnode/site/track"
)

// placingFlags say how map's tables are to be read, and their samples placed.
func placingFlags(f *pflag.FlagSet, t *report.Tables) {
	f.Var(&t.CRS, "crs", "coordinate system of a table's x and y, or easting and northing")
	f.Var(&value{kind: "factor", set: func(s string) (err error) {
		if t.Multiply, err = strconv.ParseFloat(s, 64); err != nil || !(t.Multiply > 0) || math.IsInf(t.Multiply, 0) {
			return errors.New("expected a number above 0")
		}
		return nil
	}}, "multiply", "bring the spectra to the library's scale: 0.01 for percent, 3.1416 for remote-sensing reflectance")
	f.StringArrayVar(&t.Tracks, "track", nil, "tlog, GPX or table `file` that places samples and photos by their times; repeats")
	f.Var(&value{kind: "ZONE", set: func(s string) (err error) {
		t.Zone, err = track.ParseZone(s)
		return err
	}}, "time-zone", "of times that name none: UTC, +10:00 or Australia/Brisbane")
	f.Var(&value{kind: "duration", set: func(s string) error {
		t.Offset = new(time.Duration)
		return duration(t.Offset).Set(s)
	}}, "clock-offset", "added to the samples' times: 12s if their clock was 12 s behind the track's")
	t.MaxGap = track.DefaultMaxGap
	f.Var(duration(&t.MaxGap), "max-gap", "longest gap in the track to bridge with a straight line")
}
