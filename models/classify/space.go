package classify

import (
	"math"
	"math/rand/v2"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/stat"

	"reefnode/internal/vec"
	"reefnode/site/geo"
)

// Space describes the cells of a site to a classifier.
type Space struct {
	Grid geo.Grid
	Dims int
	// Describe sets x to a cell's features, which are finite and on any scale.
	Describe func(cell int, x []float32)
	// Position says that where a cell is may count too.
	Position bool
}

// fitted returns the space as a learner sees it: with any position added, as
// distances along some bearings, and scaled to unit variance over the labelled
// cells. The bearings share one scale.
func (s Space) fitted(train []Label, bearings int) Space {
	if !s.Position {
		bearings = 0
	}
	along := make([]geo.XY, bearings)
	for i := range along {
		along[i].Y, along[i].X = math.Sincos(math.Pi * float64(i) / float64(bearings))
	}
	patches := Pool(s.Grid, train)
	origin := s.Grid.Centre(patches[0].Cell)
	dims := max(1, s.Dims+bearings)
	mean, scale := make([]float32, dims), slices.Repeat([]float32{1}, dims)
	describe := func(cell int, x []float32) {
		s.Describe(cell, x[:s.Dims])
		p := s.Grid.Centre(cell)
		for i, u := range along {
			x[s.Dims+i] = float32((p.X-origin.X)*u.X + (p.Y-origin.Y)*u.Y)
		}
		for d := range x {
			x[d] = (x[d] - mean[d]) * scale[d]
		}
	}
	columns, x := make([][]float64, dims), make([]float32, dims)
	for _, p := range patches {
		describe(p.Cell, x)
		for d, v := range x {
			columns[d] = append(columns[d], float64(v))
		}
	}
	variances := make([]float64, dims)
	for d, column := range columns {
		m, variance := stat.PopMeanVariance(column, nil)
		mean[d], variances[d] = float32(m), variance
	}
	for d, variance := range variances {
		if d >= s.Dims {
			variance = stat.Mean(variances[s.Dims:], nil)
		}
		if scale[d] = 0; variance > 1e-12 {
			scale[d] = float32(1 / math.Sqrt(variance))
		}
	}
	return Space{Grid: s.Grid, Dims: dims, Describe: describe}
}

// example is a patch, or one that SMOTE has made up.
type example struct {
	x, shares []float32
	class     int     // with the greatest share
	weight    float32 // the root of its count of labels, as they are far from independent
}

// examples returns at most limit of the patches, sparing the rare classes.
func (s Space) examples(labels []Label, limit int, rng *rand.Rand) []example {
	var all []example
	for _, p := range Pool(s.Grid, labels) {
		e := example{make([]float32, s.Dims), p.Shares, Greatest(p.Shares), float32(math.Sqrt(float64(p.Labels)))}
		s.Describe(p.Cell, e.x)
		all = append(all, e)
	}
	return thin(all, limit, rng)
}

// thin draws examples from each class in turn, until it has limit.
func thin(all []example, limit int, rng *rand.Rand) []example {
	if len(all) <= limit {
		return all
	}
	groups := byClass(all)
	var kept []example
	for class := 0; len(kept) < limit; class = (class + 1) % len(groups) {
		if g := groups[class]; len(g) > 0 {
			i := rng.IntN(len(g))
			kept, g[i], groups[class] = append(kept, g[i]), g[len(g)-1], g[:len(g)-1]
		}
	}
	return kept
}

func byClass(all []example) [][]example {
	groups := make([][]example, len(all[0].shares))
	for _, e := range all {
		groups[e.class] = append(groups[e.class], e)
	}
	return groups
}

// stripCells is how many cells are predicted together.
const stripCells = 256

// model makes a Model of a function that fills in the prediction for a strip of
// cells from their features. It is called on all processors.
func (s Space) model(classes int, predict func(x [][]float32, into Prediction)) Model {
	return func(cells []int) Prediction {
		p := newPrediction(len(cells), classes)
		var strips errgroup.Group
		strips.SetLimit(runtime.GOMAXPROCS(0))
		for from := 0; from < len(cells); from += stripCells {
			strips.Go(func() error {
				to := min(from+stripCells, len(cells))
				x := slices.Collect(slices.Chunk(make([]float32, (to-from)*s.Dims), s.Dims))
				for i, cell := range cells[from:to] {
					s.Describe(cell, x[i])
				}
				predict(x, Prediction{classes, p.Shares[from*classes : to*classes], p.Variance[from*classes : to*classes], p.Class[from:to]})
				return nil
			})
		}
		_ = strips.Wait() // none fails
		return p
	}
}

func featuresOf(examples []example) [][]float32 {
	x := make([][]float32, len(examples))
	for i, e := range examples {
		x[i] = e.x
	}
	return x
}

// distances returns the squared distance from each of a to each of b, by rows of a.
func distances(a, b [][]float32) []float32 {
	squares, column, apart := make([]float32, len(a)*len(b)), make([]float32, len(b)), make([]float32, len(b))
	for d := range a[0] {
		for j, x := range b {
			column[j] = x[d]
		}
		for i, x := range a {
			vec.Affine(apart, column, 1, -x[d])
			vec.MulAdd(squares[i*len(b):][:len(b)], apart, apart)
		}
	}
	return squares
}
