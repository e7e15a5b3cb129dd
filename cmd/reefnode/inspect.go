package main

import (
	"context"

	"github.com/spf13/cobra"

	"reefnode/report/inspect"
)

func inspectCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "inspect FILE",
		Short:   "Say what a raster, site, survey or model holds",
		Example: "  reefnode inspect dive.db --json",
		Args:    takes(1, 1, "one file"),
		RunE: job(func(_ context.Context, args []string) (outcome, error) {
			description, err := inspect.File(args[0])
			return outcome{value: description}, err
		}),
	}
}
