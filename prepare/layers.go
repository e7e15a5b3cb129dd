package prepare

import (
	"context"
	"fmt"
	"math"
	"slices"

	"reefnode/prepare/optics"
	"reefnode/site"
	"reefnode/site/geo"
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
		if err := mask(s, in, image, land, o); err != nil {
			return err
		}
	} else if in.depth == nil {
		land = nil
	}
	return addWater(ctx, s, in, land, o)
}

// addPriors resamples every band, and marks as mapped what any of them covers.
func addPriors(s *site.Site, in *sources) error {
	for _, f := range in.priors {
		bands, err := read(s.Grid, f)
		if err != nil {
			return err
		}
		switch covers := slices.ContainsFunc(bands, func(b site.Band) bool { return slices.ContainsFunc(b.Values, known) }); {
		case !covers && f.Product:
			return fmt.Errorf("%s: it has only cloud or fill over the site", f.Path)
		case !covers:
			return fmt.Errorf("%s: it has only no-data over the site", f.Path)
		}
		s.Prior = append(s.Prior, bands...)
	}
	black := dropBlack(s.Prior)
	s.Mapped = make([]bool, s.Grid.Cells())
	for _, band := range s.Prior {
		for cell, v := range band.Values {
			s.Mapped[cell] = s.Mapped[cell] || known(v)
		}
	}
	if !slices.Contains(s.Mapped, true) {
		return fmt.Errorf("%s: it has only zeros over the site", in.priors[0].Path)
	} else if black > 0 {
		note(s, "%.1f ha is 0 in every band, and is taken as no data.", hectares(s, black))
	}
	if hidden := s.Grid.Cells() - site.Count(s.Mapped); hidden > 0 && in.priors[0].Product {
		note(s, "%.1f ha is fill, or under cloud or its shadow, and is not mapped: see --keep-clouds.", hectares(s, hidden))
	}
	return nil
}

// mask unmaps the land and the deep water that the image shows.
func mask(s *site.Site, in *sources, image optics.Image, land []bool, o Options) error {
	if land == nil && image.ShowsLand() {
		note(s, "Land is not masked, as nothing in the image is darker in infrared than in green, as water is: check --wavelengths and the preview.")
		return nil
	} else if land == nil {
		note(s, "Land is not masked: that takes --depth, or green and near-infrared bands of known wavelength.")
		return nil
	}
	var deep []bool
	if o.Mask == Masks[0] {
		deep = image.Deep(land)
	}
	if deep != nil && s.Cropped && s.Grid.Cells() <= wholeScene {
		if err := confirmDeep(deep, s.Grid, in, o); err != nil {
			return err
		}
	}
	for cell := range s.Mapped {
		s.Mapped[cell] = s.Mapped[cell] && !land[cell] && (deep == nil || !deep[cell])
	}
	if !slices.Contains(s.Mapped, true) {
		return fmt.Errorf("%s: it shows only land and deep water over the site: give --mask none to map it all the same", o.Priors[0])
	}
	note(s, "The image masks %.1f ha as land, and %.1f ha as too deep to show a seabed: see the preview, and --mask.", hectares(s, site.Count(land)), hectares(s, site.Count(deep)))
	return nil
}

// confirmDeep unmarks water that is not deep when it is seen with its surroundings.
// Within a small boundary on a reef, the darkest water is the coral.
func confirmDeep(deep []bool, g geo.Grid, in *sources, o Options) error {
	const around = 200 // cells
	files, _, err := in.depthBands(g.EPSG)
	if err != nil {
		return err
	}
	extent := box{geo.XY{X: g.West, Y: g.North - float64(g.Height)*g.Cell}, geo.XY{X: g.West + float64(g.Width)*g.Cell, Y: g.North}}
	wide, corner := widen(g, extent.grown(around*g.Cell))
	image, land, err := view(wide, files, o)
	if err != nil {
		return err
	}
	there := image.Deep(land)
	for cell := range deep {
		deep[cell] = deep[cell] && there != nil && there[corner+cell/g.Width*wide.Width+cell%g.Width]
	}
	return nil
}

func known(v float32) bool { return !math.IsNaN(float64(v)) }

func hectares(s *site.Site, cells int) float64 {
	return float64(cells) * s.Grid.Cell * s.Grid.Cell / 1e4
}
