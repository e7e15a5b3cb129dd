package main

import (
	"context"
	"errors"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"reefnode/node"
	"reefnode/report/inspect"
)

func runCommand() *cobra.Command {
	var o node.Options
	c := &cobra.Command{
		Use:   "run X.site --survey FILE --autopilot URL",
		Short: "Run the onboard node",
		Long: `Record spectra, keep the map, and steer. The node steers only with a budget and
--auto-start, once the vehicle is armed in GUIDED; it never arms. An unfinished
survey FILE is resumed, with the settings that it was begun with; if it was
steering, it goes on steering.

A URL is serial:DEVICE:BAUD, tcp:HOST:PORT, tcp-listen:HOST:PORT, udp:HOST:PORT
or udp-listen:HOST:PORT.`,
		Example: `  reefnode run reef.site --survey dive.db --autopilot tcp:127.0.0.1:5777 \
      --spectrometer serial:/dev/ttyUSB0:115200 --distance 2000 --auto-start`,
		Args: takes(1, 1, "one site file"),
		RunE: job(func(ctx context.Context, args []string) (outcome, error) {
			// The heap is mostly large arrays without pointers, which cost the
			// collector next to nothing, and a board's memory is scarce.
			if os.Getenv("GOGC") == "" {
				debug.SetGCPercent(25)
			}
			o.Site = args[0]
			memory, err := node.Run(ctx, o)
			if err != nil {
				return outcome{}, err
			}
			return outcome{value: inspect.OfMemory(memory)}, nil
		}),
	}
	runFlags(c, &o)
	require(c, "survey", "autopilot")
	return c
}

// runFlags declares the node's flags, and sets the command's PreRunE to check
// them and complete o. The caller says which are required, and sets o.Site.
func runFlags(c *cobra.Command, o *node.Options) {
	o.Log = logger()
	clock := "system"
	c.PreRunE = func(*cobra.Command, []string) error {
		o.FollowAutopilot = clock == "autopilot"
		if o.IDs.System == 0 || o.IDs.Component < 2 {
			return errors.New("--system must be at least 1, and --component at least 2")
		}
		// Stops alone do not bound a dive: they are counted only as spectra come.
		if m := o.Mission; m.Samples > 0 && (m.Distance == 0 && m.Time == 0 || o.Spectrometer == "") {
			return errors.New("--samples needs --spectrometer, and --distance or --time")
		}
		return o.Mission.Validate()
	}
	f := c.Flags()
	f.SortFlags = false
	f.StringVar(&o.Survey, "survey", "", "survey `file` to create or resume")
	f.Var(url(&o.Autopilot), "autopilot", "the autopilot's MAVLink port")
	f.Var(url(&o.Spectrometer), "spectrometer", "a spectrometer that sends lines of reflectance, at the library's wavelengths")
	f.BoolVar(&o.AutoStart, "auto-start", false, "start steering as soon as the vehicle is armed in GUIDED")
	missionFlags(f, &o.Mission)
	f.Var(choice(&clock, "system", "autopilot"), "clock", "autopilot follows a sped-up simulator's time")
	f.Uint8Var(&o.IDs.System, "system", 1, "the vehicle's MAVLink system `id`")
	f.Uint8Var(&o.IDs.Component, "component", 192, "the node's MAVLink component `id`")
}
