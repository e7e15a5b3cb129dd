package main

import (
	"context"

	"github.com/spf13/cobra"

	"reefnode/node/check"
)

func checkCommand() *cobra.Command {
	var o check.Options
	var report *check.Report
	c := &cobra.Command{
		Use:   "check X.site --autopilot URL [run's flags]",
		Short: "Check before a dive that run would work, and be safe",
		Long: `Give it the flags, or the --config, that run will have. It prints a line for each
thing checked, with the remedy for a failure, and exits with status 1 if any
failed. It never arms, moves or sets anything, nor writes to the survey.`,
		Example: `  reefnode check reef.site --survey dive.db --autopilot tcp:127.0.0.1:5777 \
      --spectrometer serial:/dev/ttyUSB0:115200 --distance 2000`,
		Args: takes(1, 1, "one site file"),
		RunE: job(func(ctx context.Context, _ []string) (_ outcome, err error) {
			report, err = check.Run(ctx, o)
			return outcome{report, report.String()}, err
		}),
		PostRunE: func(*cobra.Command, []string) error {
			if err := report.Err(); err != nil {
				return failure{err}
			}
			return nil
		},
	}
	runFlags(c, &o.Options)
	c.Flags().BoolVar(&o.Tethered, "tethered", false, "a pilot stays in touch, so the autopilot's failsafes should watch the ground station")
	require(c, "autopilot")
	return c
}
