package main

import (
	"cmp"
	"context"
	"errors"

	"github.com/spf13/cobra"

	"reefnode/estimator"
	"reefnode/report"
)

func outputFlags(c *cobra.Command, out *report.Output) {
	extraFlags(c, &out.Extras)
	c.Flags().StringVar(&out.Dir, "out", "", "output `folder`")
	require(c, "out")
}

func mapCommand() *cobra.Command {
	t := report.Tables{Model: "default"}
	var out report.Output
	c := &cobra.Command{
		Use:   "map X.site (--spectra CSV | --labels CSV | --photos DIR) --out DIR",
		Short: "Make a map from samples already collected",
		Example: "  reefnode map reef.site --spectra samples.csv --out map\n  reefnode map reef.site --photos card --image-model photos.onnx --out map\n" +
			"  reefnode map loch.site --labels grabs.csv --label-column substrate --out map\n" +
			"  reefnode map reef.site --spectra timed.csv --track dive.tlog --time-zone +10:00 --out map",
		Args: takes(1, 1, "one site file"),
		PreRunE: func(*cobra.Command, []string) error {
			switch {
			case t.Spectra == "" && t.Labels == "" && t.Photos.Dir == "":
				return errors.New("give --spectra, --labels or --photos")
			case t.Photos.Dir == "" && (t.Photos.Path != "" || t.Spectra == "" && t.Photos.Positions != ""):
				return errors.New("--positions and --image-model go with --photos")
			case t.Model == "paper" && t.Labels+t.Photos.Dir != "":
				return errors.New("--model paper takes only --spectra")
			case t.Model != "paper" && t.Pretrain != "":
				return errors.New("--pretrain goes with --model paper")
			case t.Spectra != "" && t.Classifying.Name != "" && t.Classifying.Name != "gpr":
				return errors.New("with --spectra the only --classifier is gpr, which fuses them with the labels")
			case t.Classifying.Folds < 0 || t.Classifying.Folds == 1 || t.Classifying.Folds > 100:
				return errors.New("--folds must be from 2 to 100, or 0")
			case t.Classifying.Block != 0 && !(t.Classifying.Block >= 0.01 && t.Classifying.Block < 1e7):
				return errors.New("--block must be a length in metres")
			case !(t.PositionSD >= 0 && t.PositionSD < 1e6):
				return errors.New("--position-sd must be a length in metres")
			}
			return cmp.Or(t.Photos.Gates.Validate(), t.Photos.Validate("--image-model"))
		},
		RunE: job(func(ctx context.Context, args []string) (outcome, error) {
			t.Site, t.Photos.Progress = args[0], photoProgress()
			t.Classifying.Progress = slowProgress("fits")
			summary, err := report.Map(ctx, t, out)
			return mapOutcome(summary, out.Dir), err
		}),
	}
	f := c.Flags()
	f.SortFlags = false
	f.StringVar(&t.Spectra, "spectra", "", "`table` of lat, lon and a column per wavelength in nm, or Ocean Optics or ASD exports (a file or folder)")
	f.StringVar(&t.Labels, "labels", "", "`CSV` of lat, lon and a label, or a column per class")
	f.StringSliceVar(&t.Columns, "columns", nil, "column `names`, for a table with no header")
	f.StringVar(&t.LabelColumn, "label-column", "", "`name` of the column of labels (default: label, or class)")
	f.Var(choice(&t.Classifying.Name, estimator.Classifiers...), "classifier", "for labels or photos; if not given, default for labels alone, and else gpr")
	f.IntVar(&t.Classifying.Folds, "folds", 5, "`count` of folds that accuracy is cross-validated in; 0 for none")
	f.Float64Var(&t.Classifying.Block, "block", 0, "side of the blocks that are held out, in `metres` (default: a round size that gives 40 or more)")
	f.Uint64Var(&t.Classifying.Seed, "seed", 1, "of the classifier and the folds")
	placingFlags(f, &t)
	modelFlags(f, &t.Model, &t.PositionSD)
	f.StringVar(&t.Pretrain, "pretrain", "", "`CSV` of other spectra from the site, to pre-train the paper's hyperparameters on")
	f.StringVar(&t.Photos.Dir, "photos", "", "`folder` of JPEG or PNG photos, placed by their EXIF")
	f.StringVar(&t.Photos.Positions, "positions", "", "`table` that places photos or exported spectra: name, and lat and lon or a time")
	gateFlags(f, &t.Photos.Gates)
	imageFlags(f, &t.Photos.Source)
	outputFlags(c, &out)
	return c
}
