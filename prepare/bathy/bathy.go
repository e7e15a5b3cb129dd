// Package bathy estimates depth from an image and some soundings.
//
// It gives two depths for each cell: the likeliest, for the map, and a shallower
// one for the chart, which the seabed should almost never rise above. The gap
// between them is set by the errors on blocks of soundings that the fit has not
// seen, and widens where the water looks unlike any that was sounded.
package bathy

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	"reefnode/site/geo"
)

const (
	// LeastCells is the fewest cells with soundings that give an estimate.
	LeastCells = 10
	// mostCells are used of a dense survey.
	mostCells = 20_000
	// halvings split the soundings into 8 blocks for cross-validation.
	halvings = 3
	// risk is the share of held-out soundings that may be shallower than the chart.
	risk = 0.01
	// leastSpreads is the least gap, in standard deviations.
	leastSpreads = 2.5
	// brighter is how far beyond the soundings a feature may be: about 10% in brightness.
	brighter = 0.1
	// censoring is how many times over a bound is lowered for what it lies beyond the shallowest soundings.
	censoring = 2
)

// Sounding is a depth in metres, positive down.
type Sounding struct {
	At    geo.XY
	Depth float64
}

// Estimate holds depths in metres for each cell; NaN where unknown.
type Estimate struct {
	Likely, Safe []float32
	// Used counts the soundings on water, and Cells the cells that hold them.
	Used, Cells int
	// RMSE is the error of Likely on held-out blocks.
	RMSE float64
	// Shallowest is the depth that all but a few soundings exceed.
	Shallowest float64
}

// point is the soundings in one cell. Depths are y = ln(1 + metres), as the error grows with depth.
type point struct {
	cell        int
	at          geo.XY
	x           []float32
	mean, least float64
}

// Fit estimates depth from features of each cell, which are NaN off the water and
// rise as it gets brighter. progress hears what share is done.
func Fit(ctx context.Context, g geo.Grid, features [][]float32, soundings []Sounding, progress func(share float64)) (*Estimate, error) {
	all, used := gather(g, features, soundings)
	if len(all) < LeastCells {
		return nil, fmt.Errorf("its soundings lie in %d water cells of the image, and it takes %d to estimate depth", len(all), LeastCells)
	}
	points := make([]point, min(len(all), mostCells))
	depths := make([]float64, len(points))
	brightest := slices.Clone(all[0].x)
	for i := range points {
		points[i] = all[i*len(all)/len(points)]
		depths[i] = points[i].least
		for j, v := range points[i].x {
			brightest[j] = max(brightest[j], v)
		}
	}
	slices.Sort(depths)
	// The second shallowest at least, so that one false echo vouches for nothing.
	low, high := depths[max(1, len(depths)/50)], depths[len(depths)-1]
	spreads, rmse := crossValidate(points)
	m := fit(points)

	nan := []float32{float32(math.NaN())}
	e := &Estimate{slices.Repeat(nan, g.Cells()), slices.Repeat(nan, g.Cells()), used, len(all), rmse, math.Expm1(low)}
	const batch = 256
	var cells []int
	var x []float32
	for first := 0; first < g.Cells() && ctx.Err() == nil; first += batch {
		progress(float64(first) / float64(g.Cells()))
		cells, x = cells[:0], x[:0]
		for cell := first; cell < min(first+batch, g.Cells()); cell++ {
			if more, ok := appendFeatures(x, features, cell); ok {
				cells, x = append(cells, cell), more
			}
		}
		m.predict(x, func(i int, mean, sd float64) {
			e.Likely[cells[i]] = float32(max(0.1, math.Expm1(min(mean, high))))
			// Nobody pilots over a shoal, so errors on the shallow side go unseen below the shallowest soundings.
			safe := min(mean-spreads*sd, high)
			safe -= censoring * max(0, low-safe)
			for j, most := range brightest {
				if features[j][cells[i]] > most+brighter {
					return
				}
			}
			if safe > 0 {
				e.Safe[cells[i]] = float32(math.Expm1(safe))
			}
		})
	}
	for _, p := range all {
		e.Safe[p.cell] = min(e.Safe[p.cell], float32(math.Expm1(p.least)))
	}
	return e, ctx.Err()
}

func appendFeatures(x []float32, features [][]float32, cell int) ([]float32, bool) {
	for _, layer := range features {
		if math.IsNaN(float64(layer[cell])) {
			return nil, false
		}
		x = append(x, layer[cell])
	}
	return x, true
}

// gather pools the soundings by cell, so that a hovering vehicle counts once.
func gather(g geo.Grid, features [][]float32, soundings []Sounding) (points []point, used int) {
	byCell := map[int][]float64{}
	for _, s := range soundings {
		if cell, ok := g.Index(s.At); ok {
			byCell[cell] = append(byCell[cell], math.Log1p(max(0, s.Depth)))
		}
	}
	for _, cell := range slices.Sorted(maps.Keys(byCell)) {
		if x, ok := appendFeatures(nil, features, cell); ok {
			p := point{cell: cell, at: g.Centre(cell), x: x, least: slices.Min(byCell[cell])}
			for _, y := range byCell[cell] {
				p.mean += y / float64(len(byCell[cell]))
			}
			points, used = append(points, p), used+len(byCell[cell])
		}
	}
	return points, used
}

// crossValidate predicts each block from the others. It returns how many standard
// deviations to take off a prediction, and the error in metres.
func crossValidate(points []point) (spreads, rmse float64) {
	blocks := split(slices.Clone(points), halvings)
	var scores []float64
	var squares, metres float64
	for b, held := range blocks {
		var x []float32
		for _, p := range held {
			x = append(x, p.x...)
		}
		fit(slices.Concat(slices.Concat(blocks[:b], blocks[b+1:])...)).predict(x, func(i int, mean, sd float64) {
			score, miss := (mean-held[i].least)/sd, math.Expm1(mean)-math.Expm1(held[i].mean)
			scores, squares, metres = append(scores, score), squares+score*score, metres+miss*miss
		})
	}
	slices.Sort(scores)
	n := float64(len(scores))
	// A few soundings show no tail, so a normal one is assumed too, widened for its own uncertainty.
	const normal = 2.33 // exceeded with a chance of risk
	return max(leastSpreads, scores[int((1-risk)*n)], normal*math.Sqrt(squares/n)*(1+3/math.Sqrt(n))), math.Sqrt(metres / n)
}

// split halves the points across their longer extent, several times over.
func split(points []point, times int) [][]point {
	if times == 0 {
		return [][]point{points}
	}
	var places []geo.XY
	for _, p := range points {
		places = append(places, p.at)
	}
	lo, hi := geo.Bounds(places)
	slices.SortStableFunc(points, func(a, b point) int {
		if hi.X-lo.X > hi.Y-lo.Y {
			return cmp.Compare(a.at.X, b.at.X)
		}
		return cmp.Compare(a.at.Y, b.at.Y)
	})
	return append(split(points[:len(points)/2], times-1), split(points[len(points)/2:], times-1)...)
}
