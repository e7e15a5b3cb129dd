package main

import (
	"fmt"

	"github.com/spf13/pflag"

	"reefnode/node/survey"
)

// swimFlags declares a swim's settings. settle then makes the mission of them,
// which without --time only maps.
func swimFlags(all *pflag.FlagSet, m *survey.Mission) (settle func() error) {
	swim, vehicle := survey.DefaultSwim(), pflag.NewFlagSet("", pflag.ContinueOnError)
	speed := swim.Speed
	planningFlags(vehicle, &swim.Planning)
	onboardFlags(vehicle, &swim.Onboard)

	f := pflag.NewFlagSet("", pflag.ContinueOnError)
	f.SortFlags = false
	f.Var(duration(&swim.Time), "time", "guide a swim of this long, such as 40m, from the entry to the exit; leave room for the ascent")
	f.Var(realPosition(&swim.Entry), "start", "the entry (default: where --position has the diver, else the exit)")
	f.Var(realPosition(&swim.Recovery), "recovery", "the exit (default: where the swim begins)")
	f.Float64Var(&swim.Speed, "speed", speed, "the diver's speed through the water, in `m/s`")
	f.Var(duration(&swim.Dwell), "dwell", "time at each station")
	f.Float64Var(&swim.DepthLimit, "depth-limit", swim.DepthLimit, "greatest charted depth of a station, in `metres`")
	f.IntVar(&swim.Samples, "samples", 0, "go to the exit after `N` stations, and take spectra only at stations")
	f.Float64Var(&swim.Altitude, "altitude", swim.Altitude, "`metres` above the seabed that the spectrometer is held")
	f.Float64Var(&swim.PositionSD, "position-sd", 0, "error of the diver's positions, in `metres`; less sure samples count for less")
	f.IntVar(&swim.Member, "member", 0, "this diver's `number` in a --fleet, from 1")
	f.IntVar(&swim.Fleet, "fleet", 0, "how many `members` set out together, up to 8")
	f.Uint64Var(&swim.Seed, "seed", swim.Seed, "seed of everything random")
	for _, name := range []string{"current", "tide", "planner", "stations", "focus-class", "focus-region"} {
		f.AddFlag(vehicle.Lookup(name))
	}
	all.AddFlagSet(f)
	return func() (err error) {
		if *m = swim; f.Changed("time") {
			return m.ValidateSwim()
		}
		*m = survey.DefaultMission()
		f.VisitAll(func(flag *pflag.Flag) {
			if flag.Changed {
				err = fmt.Errorf("--%s is for a swim: give --time too", flag.Name)
			}
		})
		return err
	}
}
