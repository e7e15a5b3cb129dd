package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"reefnode/models/photo"
	"reefnode/models/train/photos"
)

func trainPhotosCommand() *cobra.Command {
	var o photos.Options
	var encoder photo.Source
	balance := "auto"
	c := &cobra.Command{
		Use:   "photos DIR... [--points FILE] --out MODEL.onnx",
		Short: "Fit cover to labelled photos, and suggest which to label next",
		Long: `Labels are points, from --points or from the CPCe files among the photos; or else
each subfolder of DIR is a class. Other photos are unlabelled, and the most useful
of them are listed. Without --out nothing is fitted, and no labels are needed.

The model is for --image-model in prepare, map and export.`,
		Example: `  reefnode train photos dive.photos --suggest 30
  reefnode train photos dive.photos --points coralnet.csv \
      --group coral=Acr,Por --group 'other=*' --ignore TWS --out photos.onnx`,
		Args: takes(1, 1000, "one or more folders of photos"),
		PreRunE: func(*cobra.Command, []string) error {
			if o.Suggest < 0 || o.Suggest > 500 {
				return errors.New("--suggest must be from 0 to 500")
			}
			return encoder.Validate("--encoder")
		},
		RunE: job(func(ctx context.Context, args []string) (outcome, error) {
			if o.Folders, o.Encoder = args, encoder; balance != "auto" {
				o.Balance = photo.Balance(balance)
			}
			r, err := photos.Run(ctx, o)
			if err != nil {
				return outcome{}, err
			}
			return outcome{r, describeFit(r, o.Out)}, nil
		}),
	}
	f := c.Flags()
	f.SortFlags = false
	f.StringArrayVar(&o.Points, "points", nil, "CoralNet `CSV` of Name, Row, Column and Label, a CPCe file or a folder of those; repeats")
	f.Var(&value{kind: "CLASS=LABEL,...", set: func(s string) error {
		class, labels, _ := strings.Cut(s, "=")
		if class = strings.TrimSpace(class); class == "" || labels == "" {
			return errors.New("give a class and its labels, such as coral=Acr,Por")
		}
		o.Groups = append(o.Groups, photos.Group{Class: class, Labels: strings.Split(labels, ",")})
		return nil
	}}, "group", "make these labels one class; * is every other label; repeats")
	f.StringSliceVar(&o.Ignore, "ignore", nil, "`labels` that are not seabed, such as tape and shadow")
	f.Var(choice(&balance, "auto", "white", "none"), "balance", "colour balance; auto takes the one that validates better")
	f.IntVar(&o.Suggest, "suggest", 10, "list `N` unlabelled photos to label next")
	f.StringVar(&o.Out, "out", "", "model `file` to write")
	f.StringVar(&encoder.Path, "encoder", "", "ONNX `file` to use in place of the built-in colour and texture encoder")
	pixelFlags(f, &encoder)
	return c
}

func describeFit(r *photos.Result, out string) string {
	var text strings.Builder
	fmt.Fprintf(&text, "%d labelled photos, with %d points; %d unlabelled\n", r.Labelled, r.Points, r.Unlabelled)
	if r.Absent > 0 {
		fmt.Fprintf(&text, "Warning: %d annotated photos were not found\n", r.Absent)
	}
	for _, line := range r.Skipped {
		fmt.Fprintf(&text, "Skipped %s\n", line)
	}
	if e := r.RMSE; e != nil {
		text.WriteString("Cover RMSE on held-out photos:\n")
		w := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
		fmt.Fprintln(w, "  class\tshare\tthis model\tmean colour\tmean cover")
		for i, class := range r.Classes {
			fmt.Fprintf(w, "  %s\t%.1f%%\t%.3f\t%.3f\t%.3f\n", class, 100*r.Shares[i], e.Model.ByClass[i], e.MeanColour.ByClass[i], e.MeanCover.ByClass[i])
		}
		fmt.Fprintf(w, "  all\t\t%.3f\t%.3f\t%.3f\n", e.Model.All, e.MeanColour.All, e.MeanCover.All)
		w.Flush()
		if e.Model.All >= e.MeanCover.All {
			text.WriteString("Warning: it does no better than the mean cover. Check the labels, or label more photos.\n")
		}
		if slices.Min(r.Shares) < 0.01 {
			text.WriteString("Classes under 1% are hardly learnt: merge them with --group.\n")
		}
		fmt.Fprintf(&text, "Colour balance: %s\nModel: %s\n", r.Balance, out)
	}
	if len(r.Suggested) > 0 {
		fmt.Fprintf(&text, "Label next:\n  %s\n", strings.Join(r.Suggested, "\n  "))
	}
	return text.String()
}
