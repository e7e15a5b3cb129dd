package main

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"reefnode/models/train"
	"reefnode/prepare"
	"reefnode/report/inspect"
	"reefnode/site"
)

func prepareCommand() *cobra.Command {
	o := prepare.Defaults()
	c := &cobra.Command{
		Use:   "prepare --prior FILE... --out X.site",
		Short: "Turn rasters, a boundary and a spectral library into a site file",
		Long: `Align the inputs on one metric grid, fit the spectral models or import your
own, and write one self-contained site file, with a preview picture beside it.`,
		Example: `  reefnode prepare --prior landsat.tif --depth depth.tif --boundary area.geojson \
      --library library.csv --max-depth 12 --out reef.site
  reefnode prepare --prior landsat.tif --depth depth.tif --encoder vae.onnx --unmixer mlp.onnx \
      --wavelengths 420:680:92 --scaling minmax --classes coral,algae,sand --out reef.site`,
		PreRunE: func(*cobra.Command, []string) error { return o.Validate() },
		RunE: job(func(ctx context.Context, more []string) (outcome, error) {
			o.Priors = append(o.Priors, more...) // as from --prior band_*.tif
			s, preview, err := prepare.Run(ctx, o)
			if err != nil {
				return outcome{}, err
			}
			d := inspect.OfSite(s)
			warnOfLimits(s, d)
			return outcome{d, describeSite(d) + fmt.Sprintf("Site: %s\nPreview: %s\n", o.Out, preview)}, nil
		}),
	}
	f := c.Flags()
	f.SortFlags = false
	f.StringArrayVar(&o.Priors, "prior", nil, "satellite, aerial or sonar `raster`; repeats")
	f.StringVar(&o.Depth, "depth", "", "depth `raster`, with no data on land")
	f.Var(choice(&o.DepthPositive, "down", "up"), "depth-positive", "up if the depth raster holds elevations")
	f.Float64Var(&o.AssumeDepth, "assume-depth", 0, "with no depth raster, take all the prior as water this many `metres` deep, land included")
	f.StringVar(&o.Boundary, "boundary", "", "GeoJSON `file` of the area to stay within; holes are keep-outs")
	libraryFlags(f, &o.Library, &o.LibraryCover, &o.Classes, &o.Wavelengths)
	ownModelFlags(f, &o.Own)
	f.Float64Var(&o.Cell, "cell", 0, "side of a map cell in `metres` (default: the finest prior's pixel)")
	f.Float64Var(&o.MaxDepth, "max-depth", 0, "deepest water to map, in `metres` (default: no limit)")
	f.Float64Var(&o.MinDepth, "min-depth", o.MinDepth, "shallowest water to enter, in `metres`")
	f.Float64Var(&o.Margin, "margin", o.Margin, "`metres` to keep from shallows and the boundary; allow for navigation error")
	f.IntVar(&o.Features, "features", o.Features, "features to keep of each spectrum")
	f.Uint64Var(&o.Seed, "seed", o.Seed, "seed of the models' training")
	imageFlags(f, &o.Image)
	f.BoolVar(&o.Synthetic, "synthetic", false, "label the site, and every report of it, as made up")
	f.StringVar(&o.Out, "out", "", "site `file` to write")
	require(c, "prior", "out")
	return c
}

func describeSite(d *inspect.Site) string {
	text := fmt.Sprintf("%d x %d cells of %g m in EPSG:%d, %d prior bands\n%.1f ha mapped, %.1f ha navigable\n",
		d.Width, d.Height, d.Cell, d.EPSG, d.Bands, d.Mapped, d.Navigable)
	if d.Features > 0 {
		text += describeModels(d.Classes, len(d.Wavelengths), d.Features, d.Method, d.UnmixerRMSE)
	}
	if d.ImageRMSE != nil {
		text += fmt.Sprintf("Photos to %s; image model RMSE: %.3f\n", strings.Join(d.Classes, ", "), d.ImageRMSE)
	}
	return text
}

func warnOfLimits(s *site.Site, d *inspect.Site) {
	switch {
	case s.Chart == nil:
		fmt.Fprintln(os.Stderr, "Without depth this site can be mapped but not flown, and any land in it is mapped too: give --depth or --assume-depth to fly it.")
	case !d.Flyable:
		fmt.Fprintln(os.Stderr, "No water inside the boundary is --min-depth deep, so this site can be mapped but not flown.")
	}
	switch {
	case s.Spectral == nil:
		fmt.Fprintln(os.Stderr, "Without --library this site takes photos and labels, not spectra.")
	case s.Spectral.Rows == 0:
		fmt.Fprintf(os.Stderr, "Without --library the unmixer is untested: its error is taken from its metadata, or else as %g.\n", train.AssumedError)
	case train.SmallLibrary(s.Spectral.Rows, len(s.Classes)):
		warnOfSmallLibrary(s.Spectral.Rows)
	}
	if s.Cropped {
		fmt.Fprintln(os.Stderr, "The prior is large, so the site is only its part around the depth raster and the boundary.")
	}
}
