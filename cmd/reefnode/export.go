package main

import (
	"context"
	"fmt"
	"math"
	"os"

	"github.com/spf13/cobra"

	"reefnode/report"
)

func exportCommand() *cobra.Command {
	var out report.Output
	var site string
	classifier := report.Classifier{Progress: photoProgress()}
	c := &cobra.Command{
		Use:   "export FILE... --out DIR",
		Short: "Write maps and a report from survey files alone",
		Long: `Write maps and a report from a survey, finished or not, or pool several of one site.
With --image-model, the photos that were kept beside it are classified afresh.
A damaged survey gives all that can be read, with a warning of what was lost.`,
		Example: "  reefnode export dive.db --out map",
		Args:    takes(1, math.MaxInt, "one or more survey files"),
		PreRunE: func(*cobra.Command, []string) error { return classifier.Validate("--image-model") },
		RunE: job(func(ctx context.Context, args []string) (outcome, error) {
			summary, err := report.ExportOn(ctx, site, args, classifier, out)
			if err == nil {
				warnOfLoss(summary.Losses())
			}
			return mapOutcome(summary, out.Dir), err
		}),
	}
	c.Flags().SortFlags = false
	outputFlags(c, &out)
	imageFlags(c.Flags(), &classifier.Source)
	c.Flags().StringVar(&site, "site", "", "the site `file`, for a damaged survey that has lost its own copy")
	return c
}

// warnOfLoss goes to stderr, so that it is seen even if the result is piped away.
func warnOfLoss(loss string) {
	if loss != "" {
		fmt.Fprintln(os.Stderr, "reefnode: warning:", loss)
	}
}
