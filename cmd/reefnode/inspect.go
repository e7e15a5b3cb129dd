package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"reefnode/models/infer"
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

func inferCommand() *cobra.Command {
	var out string
	var repeat int
	c := &cobra.Command{
		Use:     "infer MODEL.onnx IN.npy --out OUT.npy",
		Short:   "Run a dense ONNX model on rows of float32",
		Example: "  reefnode infer encoder.onnx spectra.npy --out features.npy --repeat 100 --json",
		Args:    takes(2, 2, "a model and an input file"),
		PreRunE: func(*cobra.Command, []string) error {
			if repeat < 1 || repeat > 1e7 {
				return errors.New("--repeat must be from 1 to 10,000,000")
			}
			return nil
		},
		RunE: job(func(_ context.Context, args []string) (outcome, error) {
			result, err := infer.Run(args[0], args[1], out, repeat)
			return outcome{value: result}, err
		}),
	}
	c.Flags().StringVar(&out, "out", "", "`file` for the model's first output")
	c.Flags().IntVar(&repeat, "repeat", 1, "`runs` to take the median time of")
	require(c, "out")
	return c
}
