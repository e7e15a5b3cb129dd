package main

import (
	"cmp"
	"context"
	"errors"
	"math"
	"strconv"

	"github.com/spf13/cobra"

	"reefnode/node/tablet"
	"reefnode/report/inspect"
)

func tabletCommand() *cobra.Command {
	var o tablet.Options
	o.Log = logger()
	c := &cobra.Command{
		Use:   "tablet X.site --survey FILE [--link URL] [--time DURATION]",
		Short: "Follow vehicles over a link, or guide a diver",
		Long: `Keep the live map on a tablet, and serve the console, until interrupted.

With --link it rebuilds the map from what vehicles and other divers send, and
passes on orders. With --time it guides a diver from station to station and back
to the exit, by --position or by the diver's word. With both, the diver is one
of the fleet. A survey FILE that exists is resumed, with its own settings.

It is not a dive computer. It knows nothing of depth, gas or decompression.`,
		Example: `  reefnode tablet reef.site --survey tablet.db --link serial:/dev/ttyUSB0:9600 --link-key fleet.key
  reefnode tablet reef.site --survey swim.db --time 40m --position serial:/dev/ttyUSB0:4800
  reefnode tablet reef.site --survey swim.db --time 40m --start -14.693061,145.457194 --variation 7`,
		Args: takes(1, 1, "one site file"),
		RunE: job(func(ctx context.Context, args []string) (outcome, error) {
			o.Site = args[0]
			memory, err := tablet.Run(ctx, o)
			if err != nil {
				return outcome{}, err
			}
			return outcome{value: inspect.OfMemory(memory)}, nil
		}),
	}
	f := c.Flags()
	f.SortFlags = false
	f.StringVar(&o.Survey, "survey", "", "the tablet's own survey `file`, to create or resume")
	fromFlag(f, &o.From)
	linkFlags(f, &o.Link)
	o.Console = consoleFlags(f)
	f.Var(url(&o.Position), "position", "the diver's position in NMEA: GGA, RMC or GLL from a GPS float, or TLL from an underwater GPS")
	f.Var(&value{kind: "N", set: func(s string) error {
		n, err := strconv.Atoi(s)
		if o.Target = &n; err != nil || n < 0 {
			return errors.New("give the target's number")
		}
		return nil
	}}, "position-target", "the diver's number in TLL, if there are several")
	f.Var(url(&o.Guidance), "guidance", "send WPL, RMB and BWC here each second, for a navigation app; it may be the --position port")
	f.Var(&value{kind: "degrees", set: func(s string) error {
		east, err := strconv.ParseFloat(s, 64)
		if o.Variation = &east; err != nil || !(math.Abs(east) <= 180) {
			return errors.New("give degrees east, or west as a negative number")
		}
		return nil
	}}, "variation", "magnetic variation, east positive, so that bearings are for a compass (default: the receiver's, else bearings are true)")
	f.BoolVar(&o.AutoStart, "auto-start", false, "begin the swim without a press, once any --position is at --start or near the site")
	settle := swimFlags(f, &o.Mission)
	spectrometerFlags(f, &o.Spectrometer)
	require(c, "survey")
	c.PreRunE = func(*cobra.Command, []string) error {
		if o.Target != nil && o.Position == "" {
			return errors.New("--position-target needs --position")
		}
		return cmp.Or(settle(), o.Link.Validate(), o.Spectrometer.Validate(), o.Console.Validate())
	}
	return c
}
