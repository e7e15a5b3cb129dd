package prepare

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"reefnode/models/photo"
	"reefnode/models/train"
	"reefnode/site"
	"reefnode/site/geo"
)

// Options are the inputs to a site. Lengths are metres.
type Options struct {
	Priors                   []string
	Depth, Boundary, Library string // each may be empty
	KeepOuts                 []string
	LibraryCover             string // a raster of cover, if Library is one of spectra
	Own                      OwnModels
	Image                    photo.Source
	Patches                  Patches
	Out                      string

	// PriorWavelengths, in nm, are for the priors' bands: all, or those that have none.
	PriorWavelengths []float64
	// Wavelengths are those that the site works on; nil takes the models' or the
	// library's. If they can only be the priors', they stand for PriorWavelengths.
	Wavelengths []float64

	Cell    float64  // 0 takes the finest prior's pixel
	Classes []string // needed only without a library
	// DepthPositive is "down" for depths, "up" for elevations, or empty to
	// accept only a raster that is plainly of depths.
	DepthPositive string
	DepthUnit     string // one of [DepthUnits], or empty for what the file says
	// Soundings are tables or tlogs to estimate depth from, in place of a raster.
	Soundings   []string
	Columns     []string   // of such a table, if it has no header
	CRS         geo.System // of its coordinates
	AssumeDepth float64    // in place of a depth raster; 0 for none
	MaxDepth    float64    // of mapped cells; 0 for no limit
	MinDepth    float64    // of navigable cells
	Margin      float64
	Features    int
	Seed        uint64
	Synthetic   bool
	Command     string // that asked for it, to keep in the site
	// Mask is what the image masks when there is no depth raster: one of [Masks].
	Mask                  string
	KeepGlint, KeepClouds bool

	// Progress, if set, hears what is being done, and what share of it, if known.
	Progress func(stage string, share float64)
}

// Defaults returns the options with no inputs.
func Defaults() Options {
	return Options{MinDepth: 1.5, Margin: 4, Mask: Masks[0], Features: 6, Seed: 1}
}

// Validate names the first option that is out of range, by its flag.
func (o Options) Validate() error {
	within := func(v, least, most float64) bool { return v >= least && v <= most }
	switch {
	case !within(o.Cell, 0, 1e4):
		return errors.New("--cell must be a length of at most 10,000 m")
	case !within(o.MaxDepth, 0, math.Inf(1)) || !within(o.AssumeDepth, 0, 11000):
		return errors.New("--max-depth and --assume-depth are metres, positive down")
	case !within(o.MinDepth, 0.3, 11000):
		return errors.New("--min-depth must be at least 0.3 m")
	case !within(o.Margin, site.MinMargin, 500):
		return fmt.Errorf("--margin must be from %g to 500 m", site.MinMargin)
	case o.Features < 1 || o.Features > train.MaxFeatures:
		return fmt.Errorf("--features must be from 1 to %d", train.MaxFeatures)
	case o.LibraryCover != "" && o.Library == "":
		return errors.New("--library-cover goes with a raster of spectra as --library")
	case o.DepthUnit != "" && !slices.Contains(DepthUnits, o.DepthUnit):
		return errors.New(askUnit)
	case !slices.Contains([]string{"", "up", "down"}, o.DepthPositive):
		return errors.New("--depth-positive must be down or up")
	case o.Depth != "" && o.AssumeDepth > 0:
		return errors.New("give --depth or --assume-depth, not both")
	case o.Soundings != nil && (o.Depth != "" || o.AssumeDepth > 0):
		return errors.New("--soundings estimates depth, so it does not go with --depth or --assume-depth")
	case o.Soundings == nil && (o.CRS != "" || o.Columns != nil):
		return errors.New("--crs and --columns describe a table of --soundings")
	}
	return cmp.Or(o.Own.validate(o.Library != ""), o.Image.Validate("--image-model"), o.Patches.validate())
}

func (o Options) inputs() []string {
	return slices.DeleteFunc(slices.Concat(o.Priors, []string{o.Depth, o.Boundary, o.Library, o.LibraryCover, o.Own.Encoder.Path, o.Own.Decoder.Path, o.Own.Unmixer.Path, o.Image.Path, o.Patches.Encoder.Path}, o.KeepOuts, o.Soundings), func(s string) bool { return s == "" })
}

func (o Options) report(stage string, share float64) {
	if o.Progress != nil {
		o.Progress(stage, share)
	}
}
