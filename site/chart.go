package site

import (
	"errors"
	"fmt"
	"math"

	"reefnode/site/geo"
)

// MinMargin is the least margin that a chart may have, in metres. A vehicle
// turns onto its next leg a little short of a waypoint, and that must not use
// up the margin.
const MinMargin = 1.0

// ErrNoChart is the error for an attempt to steer on a site with no depth.
var ErrNoChart = errors.New("the site has no depth, so it can be mapped but not flown: prepare it with --depth or --assume-depth")

// Chart says where a vehicle may go. Its grid subdivides the site's down to
// the depth raster's resolution, so that a rock smaller than a map cell still
// blocks the way.
type Chart struct {
	Grid     geo.Grid `json:"grid"`
	MinDepth float64  `json:"min_depth_m"`
	// Margin is the distance that routes keep from any cell that is not
	// navigable, and from the chart's edge.
	Margin float64 `json:"margin_m"`

	// Depth is the shallowest depth anywhere in each cell; NaN on land or
	// where it is unknown.
	Depth []float32 `json:"-"`
	// Inside marks the cells wholly within the boundary.
	Inside []bool `json:"-"`
}

// Navigable reports whether cell i is inside the boundary and deep enough.
func (c *Chart) Navigable(i int) bool {
	return c.Inside[i] && float64(c.Depth[i]) >= c.MinDepth
}

// Clear reports whether the straight leg from a to b stays at least margin
// from every cell that is not navigable.
func (c *Chart) Clear(a, b geo.XY, margin float64) bool {
	return c.sweep(a, b, margin, c.Navigable)
}

// Shallowest returns the least depth within margin of the leg from a to b,
// whatever the boundary: 0 if it touches land or leaves the chart.
func (c *Chart) Shallowest(a, b geo.XY, margin float64) float64 {
	least := float32(math.Inf(1))
	wet := c.sweep(a, b, margin, func(i int) bool {
		least = min(least, c.Depth[i])
		return c.Depth[i] > 0
	})
	if !wet {
		return 0
	}
	return float64(least)
}

// WayBackLimit is the length, in metres, of the longest way back.
func (c *Chart) WayBackLimit() float64 { return 30 + 2*c.Margin + c.Grid.Cell }

// WayBack reports whether a vehicle that is too near a hazard, or outside the
// boundary, may take this leg to clear water. It must be short, over water that
// is deep enough, and not leave navigable water if it starts there.
func (c *Chart) WayBack(from, to geo.XY) bool {
	if from.Distance(to) > c.WayBackLimit() {
		return false
	}
	if c.Check(from) == nil {
		return c.Clear(from, to, 0)
	}
	return c.Shallowest(from, to, 0) >= c.MinDepth
}

// Check returns nil if p is in navigable water, and otherwise says what is
// there, as a phrase that follows "is".
func (c *Chart) Check(p geo.XY) error {
	i, ok := c.Grid.Index(p)
	switch {
	case !ok:
		return errors.New("outside the site")
	case !(c.Depth[i] > 0):
		return errors.New("on land, or where depth is unknown")
	case float64(c.Depth[i]) < c.MinDepth:
		return fmt.Errorf("in shallows %.2f m deep, under the minimum of %g m", c.Depth[i], c.MinDepth)
	case !c.Inside[i]:
		return errors.New("outside the boundary")
	}
	return nil
}

// Require is Check for a named position that a user gave: its error also says
// where the nearest water is that would do.
func (c *Chart) Require(name string, p geo.XY) error {
	err := c.Check(p)
	if err == nil {
		return nil
	}
	best, least := -1, math.Inf(1)
	for i := range c.Depth {
		if q := c.Grid.Centre(i); c.Navigable(i) && p.Distance(q) < least && c.Clear(q, q, c.Margin) {
			best, least = i, p.Distance(q)
		}
	}
	if best < 0 {
		return fmt.Errorf("the %s is %w, and the site has no navigable water", name, err)
	}
	// Thousands of kilometres off, the projection no longer gives p back.
	if !(least < 1e5) {
		return fmt.Errorf("the %s is %w, far from any navigable water; give it as LAT,LON", name, err)
	}
	return fmt.Errorf("the %s %v is %w; the nearest navigable water is at %v", name, c.Grid.Unproject(p), err, c.Grid.Unproject(c.Grid.Centre(best)))
}

// sweep calls ok on each cell touched by a square of half-width margin that is
// dragged from a to b. It returns false as soon as ok does, or if the square
// leaves the chart.
func (c *Chart) sweep(a, b geo.XY, margin float64, ok func(i int) bool) bool {
	g := c.Grid
	r := margin / g.Cell
	ax, ay := (a.X-g.West)/g.Cell, (g.North-a.Y)/g.Cell
	bx, by := (b.X-g.West)/g.Cell, (g.North-b.Y)/g.Cell
	if ay > by {
		ax, ay, bx, by = bx, by, ax, ay
	}
	left, right := min(ax, bx), max(ax, bx)
	// Written so that a NaN fails.
	if !(left-r >= 0 && ay-r >= 0 && right+r < float64(g.Width) && by+r < float64(g.Height)) {
		return false
	}
	for row := int(ay - r); row <= int(by+r); row++ {
		// The stretch of the leg whose square reaches this row.
		x0, x1 := left, right
		if by > ay {
			t0 := max(0, (float64(row)-r-ay)/(by-ay))
			t1 := min(1, (float64(row+1)+r-ay)/(by-ay))
			x0, x1 = ax+t0*(bx-ax), ax+t1*(bx-ax)
			x0, x1 = max(left, min(x0, x1)), min(right, max(x0, x1))
		}
		for col := int(x0 - r); col <= int(x1+r); col++ {
			if !ok(row*g.Width + col) {
				return false
			}
		}
	}
	return true
}
