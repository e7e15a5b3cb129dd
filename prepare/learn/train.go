package learn

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"reefnode/internal/whole"
	"reefnode/models/card"
	"reefnode/models/patch"
	"reefnode/models/train/patches"
)

// checkpointEvery is the least time between checkpoints.
const checkpointEvery = 30 * time.Second

// Result describes a trained encoder.
type Result struct {
	*Scene
	Learner  string  `json:"learner"`
	Backbone string  `json:"backbone"`
	Radius   float64 `json:"r_loc_m"`
	Features int     `json:"features"`
	Weights  int     `json:"weights"` // with the projection head's or the decoder's
	Steps    int     `json:"steps"`
	Resumed  int     `json:"resumed_steps"`
	// Losses has the mean over each tenth of the steps.
	Losses []float64 `json:"losses"`
	// StepMS is the mean time of a step in this run, drawing its batch included.
	StepMS float64 `json:"step_ms"`
}

// Train writes an encoder to o.Out. It keeps a checkpoint beside that until it
// has finished, and carries on from one that it finds there.
func Train(ctx context.Context, o Options) (r *Result, err error) {
	checkpoint := o.Out + ".checkpoint"
	if err := cmp.Or(o.spare("", o.Out, checkpoint), card.Replaceable(o.Out, "train patches", trained)); err != nil {
		return nil, err
	}
	err = visit(ctx, o, func(scene *Scene) error {
		t, err := patches.New(scene.stack, scene.cells, o.Training, o.Threads)
		if err != nil {
			return err
		}
		// Saving at once shows a folder that cannot be written before any work is lost.
		if err := cmp.Or(t.Resume(checkpoint), os.MkdirAll(filepath.Dir(o.Out), 0o777)); err != nil {
			return err
		} else if err := t.Save(checkpoint); err != nil {
			return err
		}
		r = &Result{Scene: scene, Learner: t.Learner, Backbone: t.Backbone, Radius: t.Radius, Features: t.Features, Weights: t.Weights(), Steps: t.Steps, Resumed: t.Done()}
		if err := r.run(ctx, t, checkpoint, o); err != nil {
			return err
		}
		_, file, err := t.Encoder()
		if err == nil {
			err = whole.File(o.Out, func(w io.Writer) error { _, err := w.Write(file); return err })
		}
		if err != nil {
			return err
		}
		return os.Remove(checkpoint)
	})
	return r, err
}

// trained tells an encoder that Train wrote from one that a user brought.
func trained(c card.Card) bool { return c[card.Role] == patch.Role && c[card.Method] != "" }

func (r *Result) run(ctx context.Context, t *patches.Trainer, checkpoint string, o Options) error {
	var spent time.Duration
	for saved := time.Now(); t.Done() < t.Steps; {
		began := time.Now()
		if err := t.Step(); err != nil {
			os.Remove(checkpoint) // it leads only to the same end
			return err
		}
		spent += time.Since(began)
		each := spent / time.Duration(t.Done()-r.Resumed)
		r.StepMS = each.Seconds() * 1e3
		left := (each * time.Duration(t.Steps-t.Done())).Round(time.Second)
		o.report(fmt.Sprintf("Step %d of %d, loss %.3f, about %v left", t.Done(), t.Steps, t.Losses[10*(t.Done()-1)/t.Steps], left), 0)
		if ctx.Err() == nil && time.Since(saved) < checkpointEvery {
			continue
		}
		if err := t.Save(checkpoint); err != nil {
			return err
		}
		if saved = time.Now(); ctx.Err() != nil {
			return fmt.Errorf("interrupted at step %d of %d: the same command carries on from %s", t.Done(), t.Steps, checkpoint)
		}
	}
	for _, loss := range t.Losses {
		if loss != 0 { // with under ten steps, some tenths have none
			r.Losses = append(r.Losses, loss)
		}
	}
	return nil
}
