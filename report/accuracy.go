package report

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"gonum.org/v1/gonum/floats"

	"reefnode/models/classify"
)

// Classifying says how a map is made from labels, and tested.
type Classifying struct {
	// Name is one of estimator.Classifiers. Empty is the default for labels
	// alone, and otherwise the live map, which fuses every kind of sample.
	Name  string
	Folds int     // of cross-validation; 0 for none
	Block float64 // the side of a spatial block, in metres; 0 to have one proposed
	Seed  uint64
	// Progress, if set, is told of each fit done.
	Progress func(done, total int)
}

// Accuracy is how well the map predicts labels that it was not given.
type Accuracy struct {
	Classifier string `json:"classifier"`
	Labels     int    `json:"labels"`
	Cells      int    `json:"labelled_cells"`
	Folds      int    `json:"folds"`
	// Block is the side of the spatial blocks, in metres.
	Block  float64     `json:"block_m"`
	Blocks *Validation `json:"spatial_blocks,omitempty"`
	Random *Validation `json:"random_cells,omitempty"`
}

// Validation is the outcome of one way of holding labels out.
type Validation struct {
	MacroF1  float64 `json:"macro_f1"`
	Accuracy float64 `json:"accuracy"`
	// ProportionF1 is the macro F1 of each cell's shares, by their overlap.
	ProportionF1 float64         `json:"proportion_f1"`
	Classes      []ClassAccuracy `json:"classes"`
	// Confusion has a row for each labelled class, and a column for each mapped.
	Confusion classify.Confusion `json:"confusion"`
}

// ClassAccuracy is a row of the accuracy table.
type ClassAccuracy struct {
	Class     string  `json:"class"`
	Labels    int     `json:"labels"`
	Precision float64 `json:"precision"`
	Recall    float64 `json:"recall"`
	F1        float64 `json:"f1"`
}

func validationOf(s classify.Scores, classes []string) *Validation {
	v := &Validation{MacroF1: s.Hard.MacroF1(), Accuracy: s.Hard.Accuracy(), ProportionF1: s.Soft.MacroF1(), Confusion: s.Hard}
	for i, name := range classes {
		precision, recall, f1 := s.Hard.Class(i)
		v.Classes = append(v.Classes, ClassAccuracy{name, int(floats.Sum(s.Hard[i])), precision, recall, f1})
	}
	return v
}

// Main is the validation to quote: by blocks, if the labels fill more than one.
func (a *Accuracy) Main() *Validation { return cmp.Or(a.Blocks, a.Random) }

// String is the headline figures, as a line.
func (a *Accuracy) String() string {
	var parts []string
	if v := a.Blocks; v != nil {
		parts = append(parts, fmt.Sprintf("%.3f on held-out blocks of %g m (%.0f%% of labels right)", v.MacroF1, a.Block, 100*v.Accuracy))
	}
	parts = append(parts, fmt.Sprintf("%.3f on random cells", a.Random.MacroF1))
	return fmt.Sprintf("Macro F1 of the %s classifier: %s", a.Classifier, strings.Join(parts, "; "))
}

// classify makes the map's classes with the classifier, and cross-validates it.
func (c Classifying) classify(ctx context.Context, r *Result, labels []classify.Label) error {
	s := r.Map.Site()
	learn, err := r.Map.Classifier(c.Name, classify.Options{Seed: c.Seed})
	if err != nil {
		return err
	}
	learn = counted(learn, 1+2*c.Folds, c.Progress)
	if model := learn(labels); c.Name != live {
		r.classified = func(cells []int) (p classify.Prediction) {
			if ctx.Err() == nil {
				p = model(cells)
			}
			return p
		}
	}
	if r.Summary.Classifier = c.Name; evened(c.Name) {
		r.note("The %s classifier evens out its classes, so its rasters show too much of the rare ones. The totals are those of %s.", c.Name, live)
	}
	a := &Accuracy{Classifier: c.Name, Labels: len(labels), Cells: len(classify.Pool(s.Grid, labels)), Folds: c.Folds, Block: c.Block}
	if c.Folds == 0 {
		return nil
	}
	if !slices.ContainsFunc(labels, func(l classify.Label) bool { return !slices.Equal(l.Shares, labels[0].Shares) }) {
		r.note("The labels in the map all say the same, so its accuracy cannot be measured.")
		return nil
	}
	if a.Block == 0 {
		a.Block = classify.BlockSize(s.Grid, labels)
	}
	validate := func(folds []int, what string) (*Validation, error) {
		scores, err := classify.CrossValidate(ctx, learn, s.Grid, labels, folds)
		if errors.Is(err, classify.ErrOneFold) {
			r.note("The labels all lie in one %s, so none can be held out to measure accuracy.", what)
			return nil, nil
		}
		return validationOf(scores, s.Classes), err
	}
	if a.Random, err = validate(classify.RandomFolds(s.Grid, labels, c.Folds, c.Seed), "cell"); a.Random == nil || err != nil {
		return err
	}
	r.Summary.Accuracy = a
	a.Blocks, err = validate(classify.BlockFolds(s.Grid, labels, c.Folds, a.Block, c.Seed), fmt.Sprintf("block of %g m", a.Block))
	return err
}

// counted tells progress, unless it is nil, of each fit.
func counted(learn classify.Learner, total int, progress func(done, total int)) classify.Learner {
	var lock sync.Mutex
	done := 0
	return func(train []classify.Label) classify.Model {
		model := learn(train)
		lock.Lock()
		defer lock.Unlock()
		if done++; progress != nil {
			progress(done, total)
		}
		return model
	}
}
