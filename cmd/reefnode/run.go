package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"runtime/debug"
	"sync"

	"github.com/spf13/cobra"

	"reefnode/node"
	"reefnode/report/inspect"
)

func runCommand() *cobra.Command {
	var o node.Options
	c := &cobra.Command{
		Use:   "run X.site --survey FILE --autopilot URL",
		Short: "Run the onboard node",
		Long: `Record spectra and photos, keep the map, and steer an ArduSub or an ArduRover boat.
It never arms. It steers only with a budget and a start order, while the vehicle is
armed in GUIDED: --auto-start, or MAV_CMD_USER_1 with a first parameter of 1 (0
brings it home). A pilot's change of mode silences it until a new order.

An unfinished survey FILE is resumed, with the settings that it was begun with.
SIGINT or SIGTERM sends up a vehicle that the node is steering, and then exits.

A URL is serial:DEVICE:BAUD, tcp:HOST:PORT, tcp-listen:HOST:PORT, udp:HOST:PORT
or udp-listen:HOST:PORT.

With --link it shares its map, route and alarms with tablets and other vehicles
that have the same site file, and obeys orders made with its --link-key.`,
		Example: `  reefnode run reef.site --survey dive.db --autopilot tcp:127.0.0.1:5777 \
      --spectrometer serial:/dev/ttyUSB0:115200 --distance 2000 --auto-start`,
		Args: takes(1, 1, "one site file"),
		RunE: job(func(ctx context.Context, _ []string) (outcome, error) {
			// A board's memory is scarce, even while the heap is small; but a restart has no time to spare.
			thrift, alive := sync.OnceFunc(func() {
				if os.Getenv("GOGC") == "" {
					debug.SetGCPercent(25)
				}
			}), watchdog()
			o.Alive = func() { thrift(); alive() }
			memory, err := node.Run(ctx, o)
			if err != nil {
				return outcome{}, err
			}
			return outcome{value: inspect.OfMemory(memory)}, nil
		}),
	}
	runFlags(c, &o)
	require(c, "autopilot")
	c.MarkFlagsOneRequired("survey", "survey-dir")
	return c
}

// runFlags declares the node's flags, and sets the command's PreRunE to check
// them and complete o. The caller says which are required.
func runFlags(c *cobra.Command, o *node.Options) {
	o.Log = logger()
	clock := "system"
	c.PreRunE = func(_ *cobra.Command, args []string) error {
		o.Site, o.FollowAutopilot = args[0], clock == "autopilot"
		if o.Passive && o.AutoStart {
			return errors.New("--passive never steers: leave out --auto-start")
		}
		// Stops alone do not bound a dive: they are counted only as spectra come.
		if m := o.Mission; m.Samples > 0 && (m.Distance == 0 && m.Time == 0 && m.Battery == 0 || o.Spectrometer.URL+o.Camera.URL == "") {
			return errors.New("--samples needs --spectrometer or --camera, and --distance, --time or --battery")
		}
		return cmp.Or(o.Mission.Validate(), o.Spectrometer.Validate(), o.Camera.Validate(), o.Link.Validate(), o.Console.Validate())
	}
	f := c.Flags()
	f.SortFlags = false
	f.StringVar(&o.Survey, "survey", "", "survey `file` to create or resume")
	f.StringVar(&o.SurveyDir, "survey-dir", "", "without --survey: resume the newest survey in this `folder`, or begin the next once that has ended")
	fromFlag(f, &o.From)
	f.Var(url(&o.Autopilot), "autopilot", "the autopilot's MAVLink port")
	f.BoolVar(&o.AutoStart, "auto-start", false, "start steering as soon as the vehicle is armed in GUIDED; acts once a survey")
	f.BoolVar(&o.Passive, "passive", false, "only map: refuse start orders, and send nothing that moves the vehicle")
	missionFlags(f, &o.Mission)
	onboardFlags(f, &o.Mission.Onboard)
	spectrometerFlags(f, &o.Spectrometer)
	cameraFlags(f, &o.Camera)
	linkFlags(f, &o.Link)
	f.IntVar(&o.Mission.Member, "member", 0, "this vehicle's `number` in a --fleet, from 1; each begins on its own part of the site")
	f.IntVar(&o.Mission.Fleet, "fleet", 0, "how many `vehicles` set out together, up to 8")
	o.Console = consoleFlags(f)
	f.Var(choice(&clock, "system", "autopilot"), "clock", "autopilot follows a sped-up simulator's time")
	autopilotFlags(f, &o.IDs)
}
