package main

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"reefnode/prepare/learn"
)

func patchGridCommand() *cobra.Command {
	d := learn.PaperDesign()
	c := &cobra.Command{
		Use:   "grid [--prior FILE...] [--depth FILE] --labels CSV --out DIR",
		Short: "Compare learners, layers and classifiers, as Liang et al. do",
		Long: `Train each learner on each layer and on all of them, vary r_loc and the offset
between layers, and score each classifier on random folds and on spatial blocks.
If it is stopped, the same command carries on.`,
		Example: "  reefnode train patches grid --prior backscatter.tif --depth depth.tif --labels labels.csv --out grid",
		PreRunE: func(_ *cobra.Command, more []string) error {
			d.Site.Priors = append(d.Site.Priors, more...)
			return d.Validate()
		},
		RunE: job(func(ctx context.Context, _ []string) (outcome, error) {
			var finish func()
			d.Site.Progress, finish = stages()
			r, err := learn.RunGrid(ctx, d)
			if finish(); err != nil {
				return outcome{}, err
			}
			return outcome{r, fmt.Sprintf("%s\n%d runs, %d from before: %s\n", r.Summary, r.Runs, r.Resumed, filepath.Join(d.Out, learn.TableFile))}, nil
		}),
	}
	f := c.Flags()
	f.StringVar(&d.Labels, "labels", "", "`table` of lat, lon and a label, or a column per class")
	f.StringVar(&d.Table.LabelColumn, "label-column", "", "`name` of the column of labels")
	f.StringSliceVar(&d.Table.Columns, "columns", nil, "`names` for the columns of a table with no header")
	f.Var(&d.Table.CRS, "crs", "coordinate system of a table of x and y")
	f.StringSliceVar(&d.Learners, "learners", d.Learners, "`names` of those to train")
	f.StringSliceVar(&d.Classifiers, "classifiers", d.Classifiers, "`names` of those to score")
	f.BoolVar(&d.FusedOnly, "fused-only", false, "do not try each layer alone")
	lengths := func(name string, to *[]float64, usage string) {
		f.Float64SliceVar(to, name, *to, usage+", in `metres` for a 10 m patch; they are scaled to the patch")
		f.Lookup(name).DefValue = strings.ReplaceAll(fmt.Sprint(*to), " ", ",")
	}
	lengths("r-locs", &d.Radii, "values of r_loc")
	lengths("offsets", &d.Offsets, "offsets between layers")
	f.IntVar(&d.Seeds, "seeds", d.Seeds, "how many seeds, from --seed on")
	f.IntVar(&d.Folds, "folds", d.Folds, "folds of the cross-validation")
	f.Float64Var(&d.Block, "block", 0, "side of a spatial block in `metres` (default: from the labels)")
	learningFlags(c, &d.Options)
	f.StringVar(&d.Out, "out", "", "`folder` for results.csv and summary.md")
	require(c, "labels", "out")
	return c
}
