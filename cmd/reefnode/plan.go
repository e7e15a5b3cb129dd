package main

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"reefnode/sim/predive"
)

func planCommand() *cobra.Command {
	o := predive.Defaults()
	c := &cobra.Command{
		Use:   "plan X.site --start LAT,LON --distance M --out FILE",
		Short: "Plan a fixed route before the dive, for QGroundControl, divers or a GIS",
		Long: `Plan a whole survey for a vehicle or a dive team with no computer aboard. FILE's
extension picks the format: .plan (QGroundControl, for ArduSub), .gpx, .kml or .geojson.
The route keeps clear of the charted seabed, and ends at the surface.`,
		Example: `  reefnode plan reef.site --start -14.693061,145.457194 --distance 2000 --out dive.plan
  reefnode plan reef.site --start -14.693061,145.457194 --samples 8 --distance 900 --out divers.gpx`,
		Args: takes(1, 1, "one site file"),
		PreRunE: func(c *cobra.Command, _ []string) error {
			if err := c.ValidateRequiredFlags(); err != nil {
				return err
			}
			return o.Validate()
		},
		RunE: job(func(ctx context.Context, args []string) (outcome, error) {
			o.Site = args[0]
			summary, err := predive.Run(ctx, o)
			if err != nil {
				return outcome{}, err
			}
			return outcome{summary, planText(summary)}, nil
		}),
	}
	f := c.Flags()
	f.SortFlags = false
	f.Var(position(&o.Start), "start", "where the dive begins")
	var mission pflag.FlagSet
	missionFlags(&mission, &o.Mission)
	borrow(f, &mission, "distance", "time", "samples", "recovery", "altitude", "depth-limit", "seed")
	f.IntVar(&o.Hold, "hold", o.Hold, "`seconds` at each stop, with --samples")
	planningFlags(f, &o.Mission.Planning)
	fromFlag(f, &o.From)
	cobra.CheckErr(f.MarkHidden("until-sd"))
	f.IntVar(&o.MaxItems, "max-items", o.MaxItems, "how many mission items the autopilot holds; a longer .plan is refused")
	f.StringVar(&o.Out, "out", "", "output `file`: .plan, .gpx, .kml or .geojson")
	require(c, "start", "out")
	return c
}

func planText(s *predive.Summary) string {
	var text strings.Builder
	if s.Synthetic {
		text.WriteString("This site is synthetic: it was generated, and is not a real place.\n")
	}
	fmt.Fprintf(&text, "%.0f m in about %v, by %d stations and %d waypoints, down to %.1f m.\nIt surfaces at %v; end: %s.\n",
		s.Distance, time.Duration(s.Seconds)*time.Second, s.Stations, s.Waypoints, s.Deepest, s.End, s.Why)
	if s.SDBefore > 0 {
		fmt.Fprintf(&text, "The model expects the standard deviation of cover to fall from %.3f to %.3f.\n", s.SDBefore, s.SDAfter)
	}
	fmt.Fprintf(&text, "Route: %s\n", s.File)
	return text.String()
}
