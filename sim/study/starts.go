package study

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"reefnode/node/loop"
	"reefnode/planner"
	"reefnode/sim"
	"reefnode/site"
	"reefnode/site/geo"
)

// unconstrain makes all mapped water navigable, with the least margin.
func unconstrain(s *site.Site) {
	old := s.Chart
	if old == nil {
		old = &site.Chart{Grid: s.Grid, MinDepth: 1, Depth: make([]float32, s.Grid.Cells()), Inside: make([]bool, s.Grid.Cells())}
	}
	c := &site.Chart{Grid: old.Grid, MinDepth: old.MinDepth, Margin: site.MinMargin, Depth: slices.Clone(old.Depth), Inside: slices.Clone(old.Inside)}
	for cell := range c.Depth {
		if _, mapped := s.MappedCell(c.Grid.Centre(cell)); mapped {
			if c.Inside[cell] = true; !c.Navigable(cell) {
				c.Depth[cell] = math.Nextafter32(float32(c.MinDepth), math.MaxFloat32)
			}
		}
	}
	s.Chart = c
}

// homeShare is the most of the smallest budget that the way from a start to a
// fixed recovery point may take.
const homeShare = 0.8

// startsOf spreads the starts over one body of water, where there is a truth to sample.
func startsOf(w *sim.World, o Options) ([]geo.LatLon, error) {
	s := w.Site
	if s.Chart == nil {
		return nil, site.ErrNoChart
	}
	var from *geo.XY
	farthest, where := math.Inf(1), "connected navigable water"
	name, anchor := "start", o.Start
	if !o.Mission.OpenEnded && o.Mission.Recovery != (geo.LatLon{}) {
		name, anchor = "recovery point", o.Mission.Recovery
		if o.Distances != nil {
			farthest = homeShare * o.Distances[0]
			where = fmt.Sprintf("water within %.0f m of the recovery point", farthest)
		}
	}
	if anchor != (geo.LatLon{}) {
		from = new(s.Grid.Project(anchor))
		if err := s.Chart.Require(name, *from); err != nil {
			return nil, err
		}
	}
	berths, err := planner.Water(s, loop.VehicleOf(s, o.Mission), from)
	if err != nil {
		return nil, err
	}
	var points []geo.XY
	for _, b := range berths {
		if b.Far <= farthest && w.Truth.SpectrumAt(b.At) != nil {
			points = append(points, b.At)
		}
	}
	if len(points) < o.Starts {
		return nil, fmt.Errorf("the %s has %d mapped cells with a truth, too few for %d starts: lower --starts, or give --unconstrained", where, len(points), o.Starts)
	}
	var starts []geo.LatLon
	for _, p := range spread(points, o.Starts) {
		starts = append(starts, s.Grid.Unproject(p))
	}
	return starts, nil
}

// spread cuts the points into count compact parts of equal size, always across
// the longer side, and returns the most central point of each. It reorders them.
func spread(points []geo.XY, count int) []geo.XY {
	if count == 1 {
		return []geo.XY{points[central(points)]}
	}
	xs, ys := coordinates(points)
	wide := stat.Variance(xs, nil) > stat.Variance(ys, nil)
	slices.SortFunc(points, func(a, b geo.XY) int {
		across, down := cmp.Compare(a.X, b.X), cmp.Compare(b.Y, a.Y)
		if wide {
			return cmp.Or(across, down)
		}
		return cmp.Or(down, across)
	})
	half := count / 2
	cut := len(points) * half / count
	return append(spread(points[:cut], half), spread(points[cut:], count-half)...)
}

// central returns the place of the point nearest to the mean of them all.
func central(points []geo.XY) int {
	xs, ys := coordinates(points)
	mean := geo.XY{X: stat.Mean(xs, nil), Y: stat.Mean(ys, nil)}
	return slices.Index(points, slices.MinFunc(points, func(a, b geo.XY) int { return cmp.Compare(a.Distance(mean), b.Distance(mean)) }))
}

func coordinates(points []geo.XY) (xs, ys []float64) {
	for _, p := range points {
		xs, ys = append(xs, p.X), append(ys, p.Y)
	}
	return xs, ys
}
