package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"reefnode/sim"
)

func hilCommand() *cobra.Command {
	o := sim.HILOptions{Log: logger()}
	c := &cobra.Command{
		Use:   "hil X.site --truth-cover RASTER (--start LAT,LON | --attach) --autopilot URL",
		Short: "Play the autopilot and the sensors for a separate run",
		Long: `Play a vehicle, armed and in GUIDED, and its sensors over real ports, until
interrupted. With --attach, play only the sensors, from where a real
autopilot or its simulator says that it is. The URL pty:PATH makes a
pseudo-terminal, which the node opens as serial:PATH:115200.`,
		Example: `  reefnode hil reef.site --truth-cover cover.tif --start -14.693061,145.457194 \
      --autopilot tcp-listen:127.0.0.1:5760 --spectrometer pty:spectrometer --speedup 20
  reefnode hil reef.site --truth-cover cover.tif --attach --autopilot tcp:127.0.0.1:5762 \
      --spectrometer serial:/dev/ttyUSB1:115200`,
		Args: takes(1, 1, "one site file"),
		PreRunE: func(c *cobra.Command, _ []string) error {
			if !o.Attach && !c.Flags().Changed("start") {
				return errors.New("give --start, or --attach to a real autopilot")
			}
			for _, name := range []string{"vehicle", "speed", "true-current", "true-drift", "no-origin", "endurance", "param", "speedup", "lockstep"} {
				if o.Attach && c.Flags().Changed(name) {
					return fmt.Errorf("--%s is for the simulated vehicle, which --attach replaces", name)
				}
			}
			return o.Validate()
		},
		RunE: job(func(ctx context.Context, args []string) (outcome, error) {
			o.Site = args[0]
			flown, err := sim.HIL(ctx, o)
			return outcome{value: flown}, err
		}),
	}
	f := c.Flags()
	f.SortFlags = false
	sceneFlags(c, &o.Scene)
	delete(f.Lookup("start").Annotations, cobra.BashCompOneRequiredFlag)
	f.Var(url(&o.Autopilot), "autopilot", "where to speak MAVLink")
	f.BoolVar(&o.Attach, "attach", false, "there is a real autopilot, or its simulator, at --autopilot")
	vehicleFlags(f, &o.Link)
	f.Var(url(&o.Spectrometer), "spectrometer", "where to send spectra")
	f.Var(url(&o.Downwelling), "downwelling", "where to play a second --device, which looks up")
	f.Var(&value{kind: "URL", set: func(s string) error {
		o.Feed = s
		return sim.CheckFeed(s)
	}}, "camera", "where to play a camera: http://HOST:PORT serves MJPEG, and stills at /thumbnail; dir:FOLDER writes files")
	f.Var(duration(&o.Camera.Every), "photo-every", "time between photos")
	instrumentFlags(f, &o.Instrument)
	f.Float64Var(&o.Speed, "speed", 0, "the vehicle's speed through the water, in `m/s` (default 1)")
	conditionFlags(f, &o.Conditions)
	f.Float64Var(&o.Speedup, "speedup", 1, "times real time; give run --clock autopilot too")
	f.BoolVar(&o.Lockstep, "lockstep", false, "slow down whenever the node falls behind, as on a busy computer")
	f.Uint64Var(&o.Seed, "seed", 1, "seed of the spectrometer's noise and the DVL's drift")
	require(c, "autopilot")
	return c
}
