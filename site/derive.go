package site

import (
	"slices"

	"reefnode/site/geo"
)

// AtTide returns the chart with the water some metres above its datum. Land
// stays land, as its height is unknown.
func (c *Chart) AtTide(height float64) *Chart {
	if height == 0 {
		return c
	}
	d := *c
	d.Depth = slices.Clone(c.Depth)
	for i, depth := range d.Depth {
		if depth > 0 {
			d.Depth[i] += float32(height)
		}
	}
	return &d
}

// Widened returns the chart with some metres more margin.
func (c *Chart) Widened(extra float64) *Chart {
	d := *c
	d.Margin += extra
	return &d
}

// Without returns the chart with a square about p, of some half-width, put
// outside the boundary.
func (c *Chart) Without(p geo.XY, half float64) *Chart {
	d := *c
	d.Inside = slices.Clone(c.Inside)
	shut := func(i int) bool { d.Inside[i] = false; return true }
	// A square that overlaps the chart's edge is not swept at all.
	if !c.sweep(p, p, half, shut) {
		c.sweep(p, p, 0, shut)
	}
	return &d
}
