package main

import (
	"context"
	"fmt"
	"os"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"reefnode/models/train"
	"reefnode/prepare"
	"reefnode/prepare/library"
	"reefnode/report"
	"reefnode/report/inspect"
	"reefnode/site"
)

func prepareCommand() *cobra.Command {
	o := prepare.Defaults()
	var c *cobra.Command
	c = &cobra.Command{
		Use:   "prepare --prior FILE... --out X.site",
		Short: "Turn rasters, a boundary and a spectral library into a site file",
		Long: `Align the inputs on one metric grid, fit the spectral models or import your
own, and write one self-contained site file, with a preview picture beside it.`,
		Example: `  reefnode prepare --prior landsat.tif --depth depth.tif --boundary area.geojson \
      --library library.csv --max-depth 12 --out reef.site
  reefnode prepare --prior S2B_MSIL2A_20230721.zip --soundings dive.tlog --boundary area.kml --out reef.site
  reefnode prepare --prior landsat.tif --depth depth.tif --encoder vae.onnx --unmixer mlp.onnx \
      --wavelengths 420:680:92 --scaling minmax --classes coral,algae,sand --out reef.site`,
		PreRunE: func(*cobra.Command, []string) error { return o.Validate() },
		RunE: job(func(ctx context.Context, more []string) (outcome, error) {
			o.Priors = append(o.Priors, more...) // as from --prior band_*.tif
			// The heap is a few large arrays, so collecting often costs little and halves the peak.
			debug.SetMemoryLimit(300 << 20)
			var finish func()
			o.Progress, finish = stages()
			o.Command, _ = report.Spell(asRun(c))
			s, preview, err := prepare.Run(ctx, o)
			finish()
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
	f.StringArrayVar(&o.Priors, "prior", nil, "satellite, aerial or sonar `raster`, or a Landsat or Sentinel-2 folder or archive; repeats")
	f.Var(list("NM", func(s string) error {
		more, err := library.ParseWavelengths(s)
		o.PriorWavelengths = append(o.PriorWavelengths, more...)
		return err
	}), "prior-wavelengths", "wavelengths of the priors' bands, where --wavelengths is needed for the models")
	f.Var(choice(&o.Mask, prepare.Masks...), "mask", "what to mask from the image when there is no depth raster, or a coarse one")
	f.BoolVar(&o.KeepClouds, "keep-clouds", false, "ignore a product's cloud mask, which can take bright sand for cloud")
	f.BoolVar(&o.KeepGlint, "keep-glint", false, "do not remove sun glint")
	f.StringVar(&o.Depth, "depth", "", "depth `raster`, with no data on land")
	f.StringArrayVar(&o.Soundings, "soundings", nil, "table or .tlog `file` of depths, from which the prior's depth is estimated; repeats")
	f.StringSliceVar(&o.Columns, "columns", nil, "column `names`, for soundings with no header (default: lat,lon,depth)")
	f.Var(&o.CRS, "crs", "coordinate system of the soundings, such as EPSG:32755")
	f.Var(choice(&o.DepthPositive, "down", "up"), "depth-positive", "up if the depth raster or the soundings hold elevations")
	f.Var(choice(&o.DepthUnit, prepare.DepthUnits...), "depth-unit", "unit of the depths (default: what the file says, or else metres)")
	f.Float64Var(&o.AssumeDepth, "assume-depth", 0, "with no depth raster, take all the water as this many `metres` deep")
	f.StringVar(&o.Boundary, "boundary", "", "GeoJSON, KML, KMZ, shapefile or .plan `file` of the area to stay within; holes are keep-outs")
	f.StringArrayVar(&o.KeepOuts, "keep-out", nil, "`file` of places to stay out of, in the same formats; repeats")
	libraryFlags(f, &o.Library, &o.LibraryCover, &o.Classes, &o.Wavelengths)
	f.Lookup("wavelengths").Usage = "wavelengths of the prior's bands, if there are as many; otherwise those for the models to work on. A list, or FIRST:LAST:COUNT"
	ownModelFlags(f, &o.Own)
	f.Float64Var(&o.Cell, "cell", 0, "side of a map cell in `metres` (default: the finest prior's pixel)")
	f.Float64Var(&o.MaxDepth, "max-depth", 0, "deepest water to map, in `metres` (default: no limit)")
	f.Float64Var(&o.MinDepth, "min-depth", o.MinDepth, "shallowest water to enter, in `metres`")
	f.Float64Var(&o.Margin, "margin", o.Margin, "`metres` to keep from shallows and the boundary; allow for navigation error")
	f.IntVar(&o.Features, "features", o.Features, "features to keep of each spectrum")
	f.Uint64Var(&o.Seed, "seed", o.Seed, "seed of the models' training")
	imageFlags(f, &o.Image)
	patchEncoderFlags(f, &o.Patches.Encoder)
	f.BoolVar(&o.Synthetic, "synthetic", false, "label the site, and every report of it, as made up")
	f.StringVar(&o.Out, "out", "", "site `file` to write")
	require(c, "prior", "out")
	return c
}

func describeSite(d *inspect.Site) string {
	text := fmt.Sprintf("%d x %d cells of %.4g m in EPSG:%d, %d prior bands\n%.1f ha mapped, %.1f ha navigable\n",
		d.Width, d.Height, d.Cell, d.EPSG, d.Bands, d.Mapped, d.Navigable)
	for _, note := range d.Notes {
		text += note + "\n"
	}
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
		fmt.Fprintln(os.Stderr, "Without depth this site can be mapped but not flown: give --depth, --soundings or --assume-depth to fly it.")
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
		fmt.Fprintln(os.Stderr, "The prior is large, so the site is only its part around the depths and the boundary.")
	}
}
