package classify

import (
	"context"
	"errors"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"reefnode/site/geo"
)

// Scores compare held-out labels with what was predicted for them.
type Scores struct {
	// Hard counts each label's greatest class against its cell's predicted class.
	Hard Confusion
	// Soft counts each cell's proportions against the predicted, by [Confusion.Overlap].
	Soft Confusion
}

// ErrOneFold means that there is nothing to hold out.
var ErrOneFold = errors.New("the labels all lie in one fold")

// CrossValidate predicts each fold from the others, on all processors.
func CrossValidate(ctx context.Context, learn Learner, g geo.Grid, labels []Label, folds []int) (Scores, error) {
	if len(folds) == 0 || slices.Min(folds) == slices.Max(folds) {
		return Scores{}, ErrOneFold
	}
	each := make([]Scores, slices.Max(folds)+1)
	var fits errgroup.Group
	fits.SetLimit(runtime.GOMAXPROCS(0))
	for fold := range each {
		train, test := split(labels, folds, fold)
		fits.Go(func() error {
			if test != nil && ctx.Err() == nil {
				each[fold] = score(learn(train), g, test)
			}
			return ctx.Err()
		})
	}
	err := fits.Wait()
	classes := len(labels[0].Shares)
	all := Scores{NewConfusion(classes), NewConfusion(classes)}
	for _, s := range each {
		all.Hard.Add(1, s.Hard)
		all.Soft.Add(1, s.Soft)
	}
	return all, err
}

func score(model Model, g geo.Grid, test []Label) Scores {
	patches := Pool(g, test)
	cells := cellsOf(patches)
	predicted := model(cells)
	s := Scores{NewConfusion(predicted.Classes), NewConfusion(predicted.Classes)}
	for i, p := range patches {
		shares, _ := predicted.row(i)
		s.Soft.Overlap(p.Shares, shares)
	}
	for _, l := range test {
		cell, _ := g.Index(l.At)
		i, _ := slices.BinarySearch(cells, cell)
		s.Hard[Greatest(l.Shares)][predicted.Class[i]]++
	}
	return s
}

func split(labels []Label, folds []int, fold int) (train, test []Label) {
	for i, l := range labels {
		if folds[i] == fold {
			test = append(test, l)
		} else {
			train = append(train, l)
		}
	}
	return train, test
}

func cellsOf(patches []Patch) []int {
	cells := make([]int, len(patches))
	for i, p := range patches {
		cells[i] = p.Cell
	}
	return cells
}
