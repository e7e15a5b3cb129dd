package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"reefnode/models/infer"
)

func inferCommand() *cobra.Command {
	var o infer.Options
	c := &cobra.Command{
		Use:   "infer MODEL.onnx IN.npy --out OUT.npy",
		Short: "Run an ONNX model on a NumPy file of float32",
		Example: `  reefnode infer encoder.onnx spectra.npy --out features.npy --repeat 100 --json
  reefnode infer resnet18.onnx images.npy --out scores.npy --threads 2`,
		Args: takes(2, 2, "a model and an input file"),
		PreRunE: func(*cobra.Command, []string) error {
			if o.Repeat < 1 || o.Repeat > 1e7 {
				return errors.New("--repeat must be from 1 to 10,000,000")
			}
			if o.Threads < 1 {
				return errors.New("--threads must be at least 1")
			}
			return nil
		},
		RunE: job(func(ctx context.Context, args []string) (outcome, error) {
			o.Model, o.In = args[0], args[1]
			result, err := infer.Run(ctx, o)
			return outcome{value: result}, err
		}),
	}
	c.Flags().StringVar(&o.Out, "out", "", "`file` for the model's answer")
	c.Flags().IntVar(&o.Repeat, "repeat", 1, "`runs` to take the median time of")
	c.Flags().IntVar(&o.Threads, "threads", 1, "`cores` to use, at most")
	require(c, "out")
	return c
}
