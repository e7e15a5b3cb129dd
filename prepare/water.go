package prepare

import (
	"context"
	"fmt"
	"math"
	"slices"

	"reefnode/site"
	"reefnode/site/geo"
)

// addWater adds depth and the chart, and unmaps land and water that is too deep.
// land is the image's view, or nil.
func addWater(ctx context.Context, s *site.Site, in *sources, land []bool, o Options) (err error) {
	if in.boundary != nil && in.boundary.Strays(s.Grid) > 0 {
		note(s, "Keep-outs that lie off the site: %d. Check that none has its latitude and longitude swapped.", in.boundary.Strays(s.Grid))
	}
	source := o.Depth
	switch {
	case in.depth != nil:
		if err := sound(s, in, land, o); err != nil {
			return err
		}
	case in.soundings != nil:
		source = o.Soundings[0]
		if err := estimate(ctx, s, in, o); err != nil {
			return err
		}
	case o.AssumeDepth > 0:
		source = "--assume-depth"
		s.Depth = make([]float32, s.Grid.Cells())
		for cell := range s.Depth {
			covered := slices.ContainsFunc(s.Prior, func(b site.Band) bool { return known(b.Values[cell]) })
			if s.Depth[cell] = float32(math.NaN()); covered && (land == nil || !land[cell]) {
				s.Depth[cell] = float32(o.AssumeDepth)
			}
		}
		s.Chart = &site.Chart{Grid: s.Grid, Depth: s.Depth}
	case in.boundary != nil:
		s.Inside = in.boundary.Covers(s.Grid)
		return nil
	default:
		return nil
	}

	for cell, depth := range s.Depth {
		s.Mapped[cell] = s.Mapped[cell] && depth > 0 && (o.MaxDepth == 0 || float64(depth) <= o.MaxDepth)
	}
	if !slices.Contains(s.Mapped, true) {
		return fmt.Errorf("%s: it shows no water under the prior that is within --max-depth", source)
	}
	c := s.Chart
	c.MinDepth, c.Margin = o.MinDepth, o.Margin
	c.Inside, err = inside(c.Grid, in, o)
	return err
}

// inside marks the cells within the boundary and clear of keep-outs.
func inside(g geo.Grid, in *sources, o Options) ([]bool, error) {
	if in.boundary == nil {
		return slices.Repeat([]bool{true}, g.Cells()), nil
	}
	cells := in.boundary.Covers(g)
	switch {
	case slices.Contains(cells, true):
		return cells, nil
	case o.KeepOuts != nil:
		return nil, fmt.Errorf("%s: no whole cell of the site is left outside the keep-outs", o.KeepOuts[0])
	}
	return nil, fmt.Errorf("%s: it encloses no whole cell of %s", o.Boundary, in.priors[0].Path)
}
