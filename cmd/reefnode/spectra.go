package main

import (
	"context"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"reefnode/models/chain"
	"reefnode/models/train"
	"reefnode/prepare/spectra"
)

func trainSpectraCommand() *cobra.Command {
	o := spectra.Defaults()
	c := &cobra.Command{
		Use:   "spectra --library FILE --out DIR",
		Short: "Train an encoder, a decoder and an unmixer on a spectral library",
		Long: `Train an encoder, a decoder and an unmixer, and write them as ONNX files that
prepare can use with or without the library.

--compare also runs the two comparisons of Candela et al. (2021), PCA against
the VAE and least squares against the network, and says which findings hold.`,
		Example: `  reefnode train spectra --library library.csv --method vae --features 3 --out models
  reefnode train spectra --library cube.tif --library-cover cover.tif --compare --out models`,
		Args:    takes(0, 0, "only flags"),
		PreRunE: func(*cobra.Command, []string) error { return o.Validate() },
		RunE: job(func(ctx context.Context, _ []string) (outcome, error) {
			r, err := spectra.Run(ctx, o)
			if err != nil {
				return outcome{}, err
			}
			if train.SmallLibrary(r.Rows, len(r.Classes)) {
				warnOfSmallLibrary(r.Rows)
			}
			return outcome{r, describeTraining(r)}, nil
		}),
	}
	f, l := c.Flags(), &o.Library
	f.SortFlags = false
	libraryFlags(f, &l.Path, &l.Cover, &l.Classes, &l.Wavelengths)
	f.IntVar(&l.Rows, "rows", 0, "train on this many spectra, chosen by k-means++ (default: all of a table, 3000 of a raster)")
	f.Var(choice(&o.Method, train.Best, train.PCA, train.VAE), "method", "the encoder; best goes by validation error")
	f.IntVar(&o.Features, "features", o.Features, "features to keep of each spectrum")
	f.StringVar(&o.Scaling, "scaling", o.Scaling, "`how` to scale each spectrum first: none, minmax, unit, or a factor")
	f.Var(choice(&o.UnmixerTakes, chain.Features, chain.Spectra), "unmixer-takes", "what the unmixer takes")
	f.BoolVar(&o.Compare, "compare", false, "also compare the methods, in a page and two CSV files")
	f.Uint64Var(&l.Seed, "seed", l.Seed, "seed of the selection and the training")
	f.StringVar(&o.Out, "out", "", "`folder` to write into")
	require(c, "library", "out")
	return c
}

func describeTraining(r *spectra.Result) string {
	var text strings.Builder
	w := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintf(w, "%d spectra of %s\n%s", r.Rows, strings.Join(r.Classes, ", "), describeModels(r.Classes, len(r.Wavelengths), r.Features, r.Method, r.UnmixerRMSE))
	fmt.Fprintln(w, "\nValidation RMSE\tspectrum\tcover")
	for _, t := range r.Trials {
		chosen := map[bool]string{true: "  (written)"}[t.Chosen]
		fmt.Fprintf(w, "%s + %s\t%.3g\t%.3f%s\n", t.Encoder, t.Unmixer, t.SpectrumRMSE, t.CoverRMSE, chosen)
	}
	if c := r.Comparison; c != nil {
		fmt.Fprintf(w, "\nThe paper found that\there, on %d test spectra\t\n", c.Rows)
		for _, claim := range c.Claims {
			fmt.Fprintf(w, "%s\t%s\t%s\n", claim.Claim, claim.Verdict, claim.Evidence)
		}
	}
	fmt.Fprintf(w, "\n%s\n", strings.Join(r.Files, "\n"))
	w.Flush()
	return text.String()
}

func describeModels(classes []string, bands, features int, method string, rmse []float64) string {
	var errors []string
	for i, class := range classes {
		errors = append(errors, fmt.Sprintf("%s %.3f", class, rmse[i]))
	}
	return fmt.Sprintf("%d wavelengths to %d features (%s); unmixer RMSE: %s\n", bands, features, method, strings.Join(errors, ", "))
}
