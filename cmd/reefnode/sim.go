package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"reefnode/sim"
	"reefnode/sim/demo"
)

func demoCommand() *cobra.Command {
	var out string
	var seed uint64
	c := &cobra.Command{
		Use:   "demo",
		Short: "Do the whole job on a synthetic reef, with no input files",
		Long: `Generate a reef, prepare its site, fly a simulated survey of it and write the map.
The generated inputs are kept in the output folder, to try other commands on.`,
		Example: "  reefnode demo --out my-demo",
		Args:    cobra.NoArgs,
		RunE: job(func(ctx context.Context, _ []string) (outcome, error) {
			summary, err := demo.Run(ctx, out, seed)
			return mapOutcome(summary, out), err
		}),
	}
	c.Flags().StringVar(&out, "out", "reefnode-demo", "output `folder`")
	c.Flags().Uint64Var(&seed, "seed", 1, "which reef to generate")
	return c
}

func simCommand() *cobra.Command {
	var o sim.Options
	c := &cobra.Command{
		Use:   "sim X.site --truth-cover RASTER --start LAT,LON --out DIR",
		Short: "Fly one simulated survey over replayed rasters",
		Long: `Run the onboard node against a simulated ArduSub and spectrometer, and score its
map against the truth. With no budget given, it flies 2,000 m.`,
		Example: `  reefnode sim reef.site --truth-cover cover.tif --truth-spectra spectra.tif \
      --start -14.693061,145.457194 --distance 4000 --out survey`,
		Args: takes(1, 1, "one site file"),
		PreRunE: func(c *cobra.Command, _ []string) error {
			believe(c.Flags(), &o.Conditions, o.Mission)
			return errors.Join(o.Mission.Validate(), o.Validate())
		},
		RunE: job(func(ctx context.Context, args []string) (outcome, error) {
			o.Site = args[0]
			summary, err := sim.Run(ctx, o)
			return mapOutcome(summary, o.Out), err
		}),
	}
	f := c.Flags()
	f.SortFlags = false
	sceneFlags(c, &o.Scene)
	missionFlags(f, &o.Mission)
	conditionFlags(f, &o.Conditions)
	spectrumFlag(f, &o.SpectraAt)
	f.StringVar(&o.Out, "out", "", "output `folder`")
	f.BoolVar(&o.Overwrite, "overwrite", false, "replace an earlier simulation in the output folder")
	require(c, "out")
	return c
}

func hilCommand() *cobra.Command {
	o := sim.HILOptions{Log: logger()}
	c := &cobra.Command{
		Use:   "hil X.site --truth-cover RASTER --start LAT,LON --autopilot URL",
		Short: "Play the autopilot and the spectrometer for a separate run",
		Long: `Play an ArduSub, armed and in GUIDED, and a line-format spectrometer over real
ports, until interrupted. The URL pty:PATH makes a pseudo-terminal, which the
node opens as serial:PATH:115200.`,
		Example: `  reefnode hil reef.site --truth-cover cover.tif --start -14.693061,145.457194 \
      --autopilot tcp-listen:127.0.0.1:5760 --spectrometer pty:spectrometer --speedup 20`,
		Args: takes(1, 1, "one site file"),
		PreRunE: func(*cobra.Command, []string) error {
			if !(o.Speedup >= 0.1 && o.Speedup <= 1000) {
				return errors.New("--speedup must be from 0.1 to 1000")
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
	conditionFlags(f, &o.Conditions)
	f.Float64Var(&o.Speed, "speed", 0, "the vehicle's speed through the water, in `m/s` (default 1)")
	f.Var(url(&o.Autopilot), "autopilot", "where to speak MAVLink")
	f.Var(url(&o.Spectrometer), "spectrometer", "where to send spectra")
	f.Float64Var(&o.Speedup, "speedup", 1, "times real time; give run --clock autopilot too")
	f.Uint64Var(&o.Seed, "seed", 1, "seed of the spectrometer's noise")
	require(c, "autopilot")
	return c
}
