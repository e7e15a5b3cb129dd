package prepare

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"reefnode/internal/vec"
	"reefnode/internal/whole"
	"reefnode/models/card"
	"reefnode/models/patch"
	"reefnode/site"
	"reefnode/site/geo"
	"reefnode/site/raster"
)

// paperStride is in metres. With patches, a finer prior does not make the default cell finer.
const paperStride = 5

// Patches say what is done with patches of the rasters.
type Patches struct {
	Encoder card.Source // its Path is empty for none

	leastCell float64 // of the default
	use       func(*site.Site, []patch.Layer) error
}

func (p Patches) validate() error {
	switch e := p.Encoder; {
	case e.Path == "" && len(e.Stated)+len(e.Reference) > 0:
		return errors.New("the --patch- flags describe a network: give --patch-encoder too")
	case e.Reference != nil && len(e.Reference) != 2:
		return errors.New("--patch-reference takes two files: IN.npy,OUT.npy")
	}
	return nil
}

// Visit builds a site for patches that are stride metres apart, and calls use
// while its rasters are open.
func Visit(ctx context.Context, o Options, stride float64, use func(*site.Site, []patch.Layer) error) error {
	o.Patches = Patches{leastCell: min(paperStride, stride), use: use}
	_, err := build(ctx, o)
	return err
}

// openEncoder reads the encoder before the rasters, so that a wrong one is refused at once.
func (o *Options) openEncoder(ctx context.Context) error {
	path := o.Patches.Encoder.Path
	if path == "" {
		return nil
	}
	model, _, err := o.Patches.Encoder.Open()
	if err != nil {
		return fmt.Errorf("--patch-encoder %w", err)
	}
	e, err := patch.NewEncoder(model)
	if err != nil {
		return whole.Blame(path, err)
	}
	o.Patches.leastCell = min(paperStride, e.Stride())
	o.Patches.use = func(s *site.Site, have []patch.Layer) error {
		layers, err := e.Arrange(have)
		if err != nil {
			return whole.Blame(path, err)
		}
		if err := site.CheckSize(s.Grid, len(s.Prior)+len(s.Classes)+e.Outputs()); err != nil {
			return fmt.Errorf("%s: with its features the site would be %w: give a larger --cell or a --boundary", path, err)
		}
		encoded, err := e.Encode(ctx, layers, s.Grid, s.Mapped, func(share float64) { o.report("Encoding patches", share) })
		if err != nil {
			return whole.Blame(path, err)
		}
		s.Learned = encoded.Features
		note(s, "%s gives each cell %d features of the %g m patch around it.", filepath.Base(path), e.Outputs(), e.Side)
		for _, warning := range encoded.Warnings {
			note(s, "Warning: %s.", warning)
		}
		return nil
	}
	return nil
}

// addPatches hands on the priors, and then the depth raster twice: as it is, and relative.
func addPatches(s *site.Site, in *sources, o Options) error {
	if o.Patches.use == nil {
		return nil
	}
	var layers []patch.Layer
	var faults error
	add := func(kind string, f *raster.File, read func(geo.Grid) ([][]float32, error)) {
		_, _, pixel, err := f.Footprint(s.Grid.EPSG)
		f.Progress, faults = nil, errors.Join(faults, err)
		layers = append(layers, patch.Layer{Kind: kind, File: filepath.Base(f.Path), Bands: len(f.Bands), Pixel: pixel, Read: read})
	}
	for _, f := range in.priors {
		add(patch.Prior, f, f.Mean)
	}
	if in.depth != nil {
		f := in.depth.Select([]int{0})
		for _, kind := range []string{patch.Depth, patch.Relative} {
			add(kind, f, func(g geo.Grid) ([][]float32, error) {
				bands, err := f.Mean(g)
				if err == nil {
					vec.Affine(bands[0], bands[0], in.toDepth, 0)
				}
				return bands, err
			})
		}
	}
	if faults != nil {
		return faults
	}
	return o.Patches.use(s, layers)
}
