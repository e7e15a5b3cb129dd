package main

import (
	"context"
	"fmt"
	"runtime"

	"github.com/spf13/cobra"

	"reefnode/internal/version"
	"reefnode/node/survey"
	"reefnode/site"
)

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Print the version, and the newest file formats that it opens",
		Example: "  reefnode version",
		Args:    takes(0, 0, "no arguments"),
		RunE: job(func(context.Context, []string) (outcome, error) {
			v := struct {
				Version  string `json:"version"`
				Platform string `json:"platform"`
				Go       string `json:"go"`
				Site     int    `json:"site_format"`
				Survey   int    `json:"survey_format"`
			}{version.String(), runtime.GOOS + "/" + runtime.GOARCH, runtime.Version(), site.Format, survey.Format}
			return outcome{v, fmt.Sprintf("reefnode %s (%s, %s; site format %d, survey format %d)\n", v.Version, v.Platform, v.Go, v.Site, v.Survey)}, nil
		}),
	}
}
