package main

import (
	"errors"

	"github.com/spf13/cobra"
)

func trainCommand() *cobra.Command {
	c := &cobra.Command{
		Use:     "train",
		Short:   "Train models, and write them as ONNX",
		Example: "  reefnode train spectra --library library.csv --out models",
		Args:    cobra.NoArgs,
		RunE:    func(*cobra.Command, []string) error { return errors.New("say what to train") },
	}
	c.AddCommand(trainSpectraCommand(), trainPhotosCommand(), trainPatchesCommand())
	return c
}
