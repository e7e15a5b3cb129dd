package learn

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"reefnode/estimator"
	"reefnode/internal/version"
	"reefnode/internal/whole"
	"reefnode/models/classify"
	"reefnode/models/patch"
	"reefnode/models/train/patches"
	"reefnode/site"
)

// The two ways to hold labels out.
const (
	Random = "random"
	Blocks = "blocks"
)

// What a grid writes in its folder.
const (
	TableFile   = "results.csv"
	SummaryFile = "summary.md"
	runsFolder  = "runs"
)

var splits = []string{Random, Blocks}

// build names the program. Another may train or classify otherwise, and its runs
// must not be compared with these.
var build = version.Digest

// Score is a classifier's cross-validated macro F1 on one run's features.
type Score struct {
	Setting
	Seed       uint64  `json:"seed"`
	Classifier string  `json:"classifier"`
	Split      string  `json:"split"`
	Hard       float64 `json:"f1"`      // on each label's class
	Soft       float64 `json:"soft_f1"` // on each cell's proportions
}

// experiment is a grid being run.
type experiment struct {
	*plan
	scene    *Scene
	build    string
	labels   []classify.Label
	labelled *site.Site // with only the labelled cells mapped
}

// RunGrid trains and scores each setting with each seed. A run's scores are kept
// under a name made from all that decides them, so a grid that was stopped, or
// is widened, does only what is missing.
func RunGrid(ctx context.Context, d Design) (r *Findings, err error) {
	if err := d.spare(d.Labels, filepath.Join(d.Out, TableFile), filepath.Join(d.Out, SummaryFile)); err != nil {
		return nil, err
	}
	program, err := build()
	if err != nil {
		return nil, err
	}
	err = visit(ctx, d.Options, func(scene *Scene) error {
		e := &experiment{plan: newPlan(d, scene), scene: scene, build: program}
		if err := e.readLabels(); err != nil {
			return err
		}
		if err := os.MkdirAll(filepath.Join(d.Out, runsFolder), 0o777); err != nil {
			return whole.Blame(d.Out, err)
		}
		settings := e.settings()
		r = &Findings{Scene: scene, Labels: len(e.labels), Block: e.Block, Runs: len(settings) * d.Seeds}
		for i := range r.Runs {
			stage := fmt.Sprintf("Run %d of %d", i+1, r.Runs)
			scores, before, err := e.run(ctx, settings[i/d.Seeds], d.Training.Seed+uint64(i%d.Seeds), stage)
			if errors.Is(err, context.Canceled) {
				return fmt.Errorf("interrupted in run %d of %d: the same command carries on", i+1, r.Runs)
			} else if err != nil {
				return err
			}
			if r.scores = append(r.scores, scores...); before {
				r.Resumed++
			}
		}
		return r.write(e.plan)
	})
	return r, err
}

func (e *experiment) run(ctx context.Context, s Setting, seed uint64, stage string) (scores []Score, before bool, err error) {
	key := sha256.New()
	fmt.Fprint(key, e.build, s, seed, e.labels, e.scene.site.Grid, e.Classifiers, e.Folds, e.Block)
	features := func() (*site.Site, error) { return e.scene.site, nil }
	if s.Learner == Terrain {
		// Terrain is of the whole site, whichever layers were picked. A hash takes anything.
		_ = binary.Write(key, binary.LittleEndian, e.scene.site.Mapped)
		_ = binary.Write(key, binary.LittleEndian, e.scene.site.Depth)
		for _, band := range e.scene.site.Prior {
			_ = binary.Write(key, binary.LittleEndian, band.Values)
		}
	} else {
		layers := e.shifted(s, seed)
		t, err := e.begin(s, layers, seed)
		if err != nil {
			return nil, false, err
		}
		key.Write(t.Fingerprint())
		features = func() (*site.Site, error) { return e.learn(ctx, t, layers, stage) }
	}
	path := filepath.Join(e.Out, runsFolder, fmt.Sprintf("%x.json", key.Sum(nil)[:12]))
	if kept, err := os.ReadFile(path); err == nil && json.Unmarshal(kept, &scores) == nil && len(scores) == len(e.Classifiers)*len(splits) {
		return scores, true, ctx.Err()
	}
	described, err := features()
	if err != nil {
		return nil, false, err
	}
	e.report(stage+", classifying", 0)
	if scores, err = e.score(ctx, described, s, seed); err != nil {
		return nil, false, err
	}
	return scores, false, whole.File(path, func(w io.Writer) error { return json.NewEncoder(w).Encode(scores) })
}

// begin gives every setting the same places to train on.
func (e *experiment) begin(s Setting, layers []patch.Layer, seed uint64) (*patches.Trainer, error) {
	stack, err := patch.Read(layers, e.scene.Shape, e.scene.stack.Cells)
	if err != nil {
		return nil, err
	}
	stack.Standardise(e.scene.cells)
	o := e.Training
	o.Learner, o.Radius, o.Seed = s.Learner, s.Radius, seed
	return patches.New(stack, e.scene.cells, o, e.Threads)
}

// learn trains, and encodes the labelled cells as prepare would.
func (e *experiment) learn(ctx context.Context, t *patches.Trainer, layers []patch.Layer, stage string) (*site.Site, error) {
	for t.Done() < t.Steps {
		if err := cmp.Or(ctx.Err(), t.Step()); err != nil {
			return nil, err
		}
		e.report(stage+", training", float64(t.Done())/float64(t.Steps))
	}
	model, _, err := t.Encoder()
	if err != nil {
		return nil, err
	}
	encoder, err := patch.NewEncoder(model)
	if err != nil {
		return nil, err
	}
	s := *e.labelled
	encoded, err := encoder.Encode(ctx, layers, s.Grid, s.Mapped, func(float64) {})
	if err != nil {
		return nil, err
	}
	s.Learned = encoded.Features
	return &s, nil
}

// score gives the classifiers the features alone, as the paper does. A seed's
// folds are the same in every setting, so that differences are paired.
func (e *experiment) score(ctx context.Context, described *site.Site, s Setting, seed uint64) (scores []Score, err error) {
	g := described.Grid
	folds := map[string][]int{Random: classify.RandomFolds(g, e.labels, e.Folds, seed), Blocks: classify.BlockFolds(g, e.labels, e.Folds, e.Block, seed)}
	for _, name := range e.Classifiers {
		learner, err := estimator.Classifier(name, described, classify.Options{Seed: seed, NoPosition: true})
		if err != nil {
			return nil, err
		}
		for _, split := range splits {
			c, err := classify.CrossValidate(ctx, learner, g, e.labels, folds[split])
			if errors.Is(err, classify.ErrOneFold) {
				return nil, fmt.Errorf("%s: %w, with blocks of %g m: give a smaller --block", e.Labels, err, e.Block)
			} else if err != nil {
				return nil, err
			}
			scores = append(scores, Score{s, seed, name, split, c.Hard.MacroF1(), c.Soft.MacroF1()})
		}
	}
	return scores, nil
}
