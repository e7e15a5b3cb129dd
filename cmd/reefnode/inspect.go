package main

import (
	"context"

	"github.com/spf13/cobra"

	"reefnode/report/inspect"
)

func inspectCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "inspect FILE",
		Short:   "Say what a raster, satellite product, site, survey or model holds",
		Example: "  reefnode inspect dive.db --json\n  reefnode inspect LC08_L2SP_094073_20230219_20230223_02_T1.tar",
		Args:    takes(1, 1, "one file"),
		RunE: job(func(ctx context.Context, args []string) (outcome, error) {
			show, finish := stages()
			defer finish()
			description, err := inspect.File(ctx, args[0], func(share float64) { show("Reading", share) })
			if s, ok := description.(*inspect.Survey); ok && err == nil {
				warnOfLoss(s.Loss)
			}
			return outcome{value: description}, err
		}),
	}
}
