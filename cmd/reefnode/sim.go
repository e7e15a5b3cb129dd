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
	var watching sim.Watching
	var settleWatching func() error
	var faults ordeal
	var c *cobra.Command
	c = &cobra.Command{
		Use:   "sim X.site --truth-cover RASTER --start LAT,LON --out DIR",
		Short: "Fly a simulated survey, or a fleet's, over replayed rasters",
		Long: `Run the onboard node against a simulated vehicle and its sensors, and score its
map against the truth. With no budget given, it flies 2,000 m. The --speed,
--current, --tide and --drift that the node is told are also the truth, unless a
--true- flag says otherwise.

With --vehicles, each has the whole budget and a survey file of its own. They
leave together, share one link, and their maps are merged. --fail strikes the first.

With --faults, a seed draws kills, disk, clock, link and sensor faults, takeovers
and more, and five safety rules are checked at every step. A broken one exits with
status 1. A range of seeds is a campaign, on every core, with no --out. With no site,
each seed also draws a generated reef, a vehicle and a mission.

The camera draws synthetic photos. If the site has no image model, labelled ones
are also written to synthetic-photos in the output folder, for train photos.`,
		Example: `  reefnode sim reef.site --truth-cover cover.tif --truth-spectra spectra.tif \
      --start -14.693061,145.457194 --distance 4000 --out survey
  reefnode sim reef.site --truth-cover cover.tif --start -14.693061,145.457194 \
      --vehicles 4 --link-bps 100 --link-loss 0.3 --partition 1,2@5m+10m --out fleet
  reefnode sim reef.site --truth-cover cover.tif --start -14.693061,145.457194 --faults 7 --out ordeal
  reefnode sim --faults 0-19`,
		Args: takes(0, 1, "one site file"),
		PreRunE: func(c *cobra.Command, args []string) error {
			if len(args) > 0 {
				o.Site = args[0]
			}
			if c.Flags().Changed("faults") {
				if err := faults.settle(c, args, o); err != nil {
					return err
				}
			} else if err := takes(1, 1, "one site file")(c, args); err != nil {
				return err
			}
			if c.Flags().Changed("latency") || c.Flags().Changed("lever-arm") {
				return errors.New("the simulated spectrometer has no --latency or --lever-arm")
			}
			believe(c.Flags(), &o.Conditions, o.Mission)
			return errors.Join(o.Validate(), settleWatching())
		},
		RunE: job(func(ctx context.Context, _ []string) (outcome, error) {
			if c.Flags().Changed("faults") {
				return faults.run(ctx, c, o)
			}
			summary, err := watching.Run(ctx, o)
			return mapOutcome(summary, o.Out), err
		}),
	}
	f := c.Flags()
	f.SortFlags = false
	sceneFlags(c, &o.Scene)
	o.Sensors = sim.Auto
	f.Var(choice(&o.Sensors, sim.Auto, sim.Spectrometer, sim.Camera, sim.Both), "sensors", "auto is those that the site has models for, or else a camera")
	photoFlags(f, &o.Camera)
	missionFlags(f, &o.Mission)
	onboardFlags(f, &o.Mission.Onboard)
	f.Lookup("latency").Hidden, f.Lookup("lever-arm").Hidden = true, true
	conditionFlags(f, &o.Conditions)
	faults.flag(f)
	companyFlags(f, &o.Company)
	extraFlags(c, &o.Extras)
	settleWatching = watchFlags(f, &watching)
	f.StringVar(&o.Out, "out", "", "output `folder`")
	f.BoolVar(&o.Overwrite, "overwrite", false, "replace an earlier simulation in the output folder")
	require(c, "out")
	return c
}
