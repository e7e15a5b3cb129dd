package classify

import (
	"maps"
	"slices"

	"reefnode/internal/vec"
	"reefnode/site/geo"
)

// Label is what was seen at a place in a mapped cell.
type Label struct {
	At     geo.XY
	Shares []float32 // of each class, summing to 1
	// PositionSD is the error of At in metres, which only the live map heeds.
	PositionSD float64
}

// Learner fits a model to one or more labels. It is safe for concurrent use.
type Learner func(train []Label) Model

// Model predicts mapped cells. It is not safe for concurrent use.
type Model func(cells []int) Prediction

// Prediction is a model's answer for some cells.
type Prediction struct {
	Classes int
	// Shares has every class of the first cell, then of the second, and so on.
	// Variance is that of the true share about each.
	Shares, Variance []float32
	Class            []int // of each cell
}

func newPrediction(cells, classes int) Prediction {
	return Prediction{classes, make([]float32, cells*classes), make([]float32, cells*classes), make([]int, cells)}
}

// row returns the shares and variances of the i-th cell.
func (p Prediction) row(i int) (shares, variance []float32) {
	return p.Shares[i*p.Classes:][:p.Classes], p.Variance[i*p.Classes:][:p.Classes]
}

// centre completes the prediction of an ensemble, whose Variance holds mean squares.
func (p Prediction) centre() {
	for i, mean := range p.Shares {
		p.Variance[i] = max(0, min(p.Variance[i]-mean*mean, 0.25))
	}
	p.classify()
}

// classify gives each cell the class with the greatest share.
func (p Prediction) classify() {
	for i := range p.Class {
		shares, _ := p.row(i)
		p.Class[i] = Greatest(shares)
	}
}

// Options are common to all learners.
type Options struct {
	Seed uint64
	// NoPosition leaves a learner the features alone, as in Liang et al.
	NoPosition bool
}

// Patch is the labels of one cell.
type Patch struct {
	Cell   int
	Shares []float32 // their mean
	Labels int
}

// Pool returns a patch for each cell that has labels, in order of cell.
func Pool(g geo.Grid, labels []Label) []Patch {
	byCell := map[int]*Patch{}
	for _, l := range labels {
		cell, _ := g.Index(l.At)
		if byCell[cell] == nil {
			byCell[cell] = &Patch{Cell: cell, Shares: make([]float32, len(l.Shares))}
		}
		byCell[cell].Labels++
		vec.Axpy(1, l.Shares, byCell[cell].Shares)
	}
	var patches []Patch
	for _, cell := range slices.Sorted(maps.Keys(byCell)) {
		p := *byCell[cell]
		vec.Affine(p.Shares, p.Shares, 1/float32(p.Labels), 0)
		patches = append(patches, p)
	}
	return patches
}

// Greatest returns the place of the first of the greatest values.
func Greatest(values []float32) int { return max(0, slices.Index(values, slices.Max(values))) }

// normalise scales values to sum to 1.
func normalise(values []float32) {
	var sum float32
	for _, v := range values {
		sum += v
	}
	vec.Affine(values, values, 1/sum, 0)
}
