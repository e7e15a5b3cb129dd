package photos

import (
	"cmp"
	"context"
	"math"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"reefnode/models/onnx"
)

const outerFolds, innerFolds = 5, 3

// penalties fall, so that each fit starts near the one before.
var penalties = []float64{3, 0.3, 0.03, 0.003, 0.0003}

// split holds out one of several runs of photos. Runs, because neighbours in a
// dive may show the same seabed; and a run from each folder, so that no class
// is held out whole.
func split(examples []*example, fold, folds int) (training, held []*example) {
	size, seen, turn := map[string]int{}, map[string]int{}, map[string]int{}
	for _, e := range examples {
		if size[e.stratum]++; size[e.stratum] == 1 {
			turn[e.stratum] = len(turn)
		}
	}
	for _, e := range examples {
		if (seen[e.stratum]*folds/size[e.stratum]+turn[e.stratum])%folds == fold {
			held = append(held, e)
		} else {
			training = append(training, e)
		}
		seen[e.stratum]++
	}
	return training, held
}

// fitted is a model, and the settings that were chosen for it.
type fitted struct {
	head    onnx.Layer
	view    int
	penalty float64
}

// tune fits photos with the settings that cross-validate best among them.
func tune(ctx context.Context, examples []*example) (fitted, error) {
	misses := make([]float64, len(examples[0].views)*len(penalties))
	for fold := range innerFolds {
		training, held := split(examples, fold, innerFolds)
		for view := 0; view < len(examples[0].views) && len(training) > 0; view++ {
			r := newRegression(training, view)
			for i, penalty := range penalties {
				if ctx.Err() != nil {
					return fitted{}, ctx.Err()
				}
				head := r.fit(penalty)
				for _, e := range held {
					misses[view*len(penalties)+i] += brier(head, e, view)
				}
			}
		}
	}
	best := floats.MinIdx(misses)
	f := fitted{view: best / len(penalties)}
	r := newRegression(examples, f.view)
	for _, f.penalty = range penalties[:best%len(penalties)+1] {
		f.head = r.fit(f.penalty)
	}
	return f, nil
}

// brier is the mean squared miss at a photo's marks. It is a steadier judge
// than cover, which photos that all look much alike cannot tell from a constant.
func brier(head onnx.Layer, e *example, view int) (sum float64) {
	for _, m := range e.marks {
		miss := cover(head, e.views[view].Row(m.tile))
		miss[m.class]--
		sum += floats.Dot(miss, miss)
	}
	return sum / float64(len(e.marks))
}

// Error is the root mean square error of cover, on photos that were held out.
type Error struct {
	All     float64   `json:"all"`
	ByClass []float64 `json:"by_class"`
}

// Errors sets the model's beside those of two simpler predictions.
type Errors struct {
	Model      Error `json:"model"`
	MeanColour Error `json:"mean_colour"` // a regression on mean red, green and blue
	MeanCover  Error `json:"mean_cover"`
}

// validate fits all the photos, and scores the same procedure on each fold.
func validate(ctx context.Context, examples []*example) (final fitted, errs Errors, err error) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	group.Go(func() (err error) {
		final, err = tune(ctx, examples)
		return err
	})
	var truths, model, colour, mean [outerFolds][][]float64
	for fold := range outerFolds {
		group.Go(func() error {
			training, held := split(examples, fold, outerFolds)
			f, err := tune(ctx, training)
			if err != nil {
				return err
			}
			byColour, byNothing := linear(training, 3), linear(training, 0)
			for _, e := range held {
				tiles, err := e.allTiles(f.view)
				if err = cmp.Or(err, ctx.Err()); err != nil {
					return err
				}
				truths[fold], model[fold] = append(truths[fold], e.cover), append(model[fold], cover(f.head, tiles.Values))
				colour[fold], mean[fold] = append(colour[fold], byColour(e)), append(mean[fold], byNothing(e))
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return final, errs, err
	}
	score := func(got [outerFolds][][]float64) Error {
		return rmse(slices.Concat(got[:]...), slices.Concat(truths[:]...))
	}
	return final, Errors{score(model), score(colour), score(mean)}, nil
}

func rmse(got, want [][]float64) Error {
	e := Error{ByClass: make([]float64, len(want[0]))}
	for class := range e.ByClass {
		for i := range want {
			e.ByClass[class] = math.Hypot(e.ByClass[class], (got[i][class]-want[i][class])/math.Sqrt(float64(len(want))))
		}
	}
	e.All = floats.Norm(e.ByClass, 2) / math.Sqrt(float64(len(e.ByClass)))
	return e
}

// linear is the least-squares fit of cover to a constant and the first few of
// the mean colours, with its answers made into shares.
func linear(examples []*example, colours int) func(*example) []float64 {
	terms := func(e *example) []float64 { return append([]float64{1}, e.colour[:colours]...) }
	x, y := mat.NewDense(len(examples), 1+colours, nil), mat.NewDense(len(examples), len(examples[0].cover), nil)
	for i, e := range examples {
		x.SetRow(i, terms(e))
		y.SetRow(i, e.cover)
	}
	var svd mat.SVD // as grey photos have only one colour
	var weights mat.Dense
	svd.Factorize(x, mat.SVDThin)
	svd.SolveTo(&weights, y, svd.Rank(1e-9))
	return func(e *example) []float64 {
		shares := make([]float64, len(e.cover))
		for class := range shares {
			shares[class] = max(0, floats.Dot(terms(e), mat.Col(nil, class, &weights)))
		}
		floats.Scale(1/cmp.Or(floats.Sum(shares), 1), shares)
		return shares
	}
}
