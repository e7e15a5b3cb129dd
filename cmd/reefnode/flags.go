package main

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"reefnode/drivers/port"
	"reefnode/estimator"
	"reefnode/node/survey"
	"reefnode/sim"
	"reefnode/site/geo"
	"reefnode/site/raster"
)

// value is a flag that is parsed by a function.
type value struct {
	kind, text string
	given      []string // each text, if it was set more than once
	set        func(string) error
}

func (v *value) Type() string   { return v.kind }
func (v *value) String() string { return v.text }
func (v *value) Set(s string) error {
	v.text, v.given = s, append(v.given, s)
	return v.set(s)
}

const positionsKind = "LAT,LON..."

// repeats reports whether a flag may be given several times.
func repeats(flag *pflag.Flag) bool {
	_, isSlice := flag.Value.(pflag.SliceValue)
	return isSlice || strings.HasSuffix(flag.Value.Type(), "...")
}

func position(p *geo.LatLon) *value {
	return &value{kind: "LAT,LON", set: func(s string) (err error) {
		*p, err = geo.ParseLatLon(s)
		return err
	}}
}

// realPosition is for a setting in which 0,0 stands for none.
func realPosition(p *geo.LatLon) *value {
	return &value{kind: "LAT,LON", set: func(s string) error {
		err := position(p).Set(s)
		if err == nil && *p == (geo.LatLon{}) {
			return errors.New("0,0 is what a receiver with no fix reports")
		}
		return err
	}}
}

// duration takes a bare number as seconds.
func duration(d *time.Duration) *value {
	v := &value{kind: "duration", set: func(s string) (err error) {
		if _, bare := strconv.ParseFloat(s, 64); bare == nil {
			s += "s"
		}
		*d, err = time.ParseDuration(s)
		return err
	}}
	if *d != 0 {
		v.text = d.String()
	}
	return v
}

func choice(p *string, among ...string) *value {
	return &value{kind: strings.Join(among, "|"), text: *p, set: func(s string) error {
		if *p = s; !slices.Contains(among, s) {
			return fmt.Errorf("choose from %s", strings.Join(among, ", "))
		}
		return nil
	}}
}

func url(p *string) *value {
	return &value{kind: "URL", set: func(s string) error {
		*p = s
		return port.Check(s)
	}}
}

func require(c *cobra.Command, names ...string) {
	for _, name := range names {
		cobra.CheckErr(c.MarkFlagRequired(name))
	}
}

// takes checks the number of arguments, and names what is missing.
func takes(least, most int, what string) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return fmt.Errorf("expected %s, not %d arguments", what, len(args))
		}
		return nil
	}
}

func modelFlags(f *pflag.FlagSet, model *string, positionSD *float64) {
	f.Var(choice(model, estimator.Models...), "model", "how the map is estimated; paper is the baseline of Candela et al.")
	f.Float64Var(positionSD, "position-sd", 0, "error of the samples' positions, in `metres`; less sure samples count for less")
}

func spectrumFlag(f *pflag.FlagSet, places *[]geo.LatLon) {
	f.Var(&value{kind: positionsKind, set: func(s string) error {
		p, err := geo.ParseLatLon(s)
		*places = append(*places, p)
		return err
	}}, "spectrum-at", "also report the predicted spectrum here, with its 90% band; repeats")
}

func missionFlags(f *pflag.FlagSet, m *survey.Mission) {
	*m = survey.DefaultMission()
	f.Float64Var(&m.Distance, "distance", 0, "budget in `metres`, the way to the recovery point included")
	f.Var(duration(&m.Time), "time", "budget in time, such as 45m; a bare number is seconds")
	f.IntVar(&m.Samples, "samples", 0, "sample at `N` stops only, not all along the way")
	f.Var(&value{kind: "LAT,LON|none", set: func(s string) error {
		if m.OpenEnded = s == "none"; m.OpenEnded {
			return nil
		}
		return realPosition(&m.Recovery).Set(s)
	}}, "recovery", "where the survey ends (default: where it starts)")
	planningFlags(f, &m.Planning)
	f.Float64Var(&m.Altitude, "altitude", m.Altitude, "`metres` above the shallowest point of each leg")
	f.Float64Var(&m.DepthLimit, "depth-limit", m.DepthLimit, "greatest depth to fly at, in `metres`")
	f.Uint64Var(&m.Seed, "seed", m.Seed, "seed of everything random")
	modelFlags(f, &m.Model, &m.PositionSD)
}

func sceneFlags(c *cobra.Command, s *sim.Scene) {
	*s = sim.DefaultScene()
	f := c.Flags()
	f.StringVar(&s.TruthCover, "truth-cover", "", "`raster` of true cover, a band per class; or one band of class ids")
	f.StringVar(&s.TruthSpectra, "truth-spectra", "", "`raster` of true seabed reflectance (default: mixed from the cover and the library)")
	f.Var(&value{kind: "FILE.nc", set: func(path string) error {
		s.TruthSpectra = path + raster.SpectraPart
		return c.Flags().Set("truth-cover", path+raster.CoverPart)
	}}, "truth", "CORAL Level-2 file, for both the cover and the spectra")
	f.Var(position(&s.Start), "start", "where the vehicle is launched")
	f.Float64Var(&s.Rate, "rate", s.Rate, "spectra a second")
	f.Float64Var(&s.Noise, "noise", s.Noise, "spectrometer noise, as a share of the library's brightest value")
	require(c, "truth-cover", "start")
}

func logger() *slog.Logger { return slog.New(slog.NewTextHandler(os.Stderr, nil)) }
