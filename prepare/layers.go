package prepare

import (
	"context"
	"fmt"
	"math"
	"slices"

	"reefnode/prepare/optics"
	"reefnode/site"
)

// Masks are the choices for [Options.Mask]; the first is the default.
var Masks = []string{"all", "land", "none"}

// addLayers fills in everything that has a place on the ground.
func addLayers(ctx context.Context, s *site.Site, in *sources, o Options) error {
	if err := addPriors(s, in); err != nil {
		return err
	}
	infrared, err := read(s.Grid, in.infrared)
	if err != nil {
		return err
	}
	image := optics.Image{Grid: s.Grid, Bands: slices.Concat(s.Prior, infrared)}
	land := image.Land()
	if !o.KeepGlint {
		if bands := image.Deglint(land); bands > 0 {
			note(s, "Sun glint is removed from %d bands.", bands)
		}
	}
	if in.depth == nil && o.Mask != "none" {
		if err := mask(s, image, land, o); err != nil {
			return err
		}
	} else if in.depth == nil {
		land = nil
	}
	return addWater(ctx, s, in, land, o)
}

// addPriors resamples every band, and marks as mapped what any of them covers.
func addPriors(s *site.Site, in *sources) error {
	s.Mapped = make([]bool, s.Grid.Cells())
	for _, f := range in.priors {
		bands, err := read(s.Grid, f)
		if err != nil {
			return err
		}
		covers := false
		for _, band := range bands {
			for cell, v := range band.Values {
				if !math.IsNaN(float64(v)) {
					s.Mapped[cell], covers = true, true
				}
			}
		}
		switch {
		case !covers && f.Product:
			return fmt.Errorf("%s: it has only cloud or fill over the site", f.Path)
		case !covers:
			return fmt.Errorf("%s: it has only no-data over the site", f.Path)
		}
		s.Prior = append(s.Prior, bands...)
	}
	if hidden := s.Grid.Cells() - count(s.Mapped); hidden > 0 && in.priors[0].Product {
		note(s, "%.1f ha is fill, or under cloud or its shadow, and is not mapped: see --keep-clouds.", hectares(s, hidden))
	}
	return nil
}

// mask unmaps the land and the deep water that the image shows.
func mask(s *site.Site, image optics.Image, land []bool, o Options) error {
	if land == nil {
		note(s, "Land is not masked: that takes --depth, or green and near-infrared bands of known wavelength.")
		return nil
	}
	var deep []bool
	if o.Mask == Masks[0] {
		deep = image.Deep(land)
	}
	for cell := range s.Mapped {
		s.Mapped[cell] = s.Mapped[cell] && !land[cell] && (deep == nil || !deep[cell])
	}
	if !slices.Contains(s.Mapped, true) {
		return fmt.Errorf("%s: it shows only land and deep water over the site: give --mask none to map it all the same", o.Priors[0])
	}
	note(s, "The image masks %.1f ha as land, and %.1f ha as too deep to show a seabed: see the preview, and --mask.", hectares(s, count(land)), hectares(s, count(deep)))
	return nil
}

func count(marks []bool) (n int) {
	for _, marked := range marks {
		if marked {
			n++
		}
	}
	return n
}

func hectares(s *site.Site, cells int) float64 {
	return float64(cells) * s.Grid.Cell * s.Grid.Cell / 1e4
}
