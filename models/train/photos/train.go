package photos

import (
	"context"
	"fmt"
	"io"
	"slices"

	"reefnode/internal/whole"
	"reefnode/models/card"
	"reefnode/models/photo"
)

// Limits on the labelled photos.
const (
	fewestLabelled = 2 * outerFolds
	mostLabelled   = 4000
)

// Options configure [Run].
type Options struct {
	// Folders hold the photos. Unless there are points, a subfolder names a class.
	Folders []string
	// Points are tables, CPCe files or folders of those; default: the CPCe files in Folders.
	Points  []string
	Groups  []Group
	Ignore  []string
	Encoder photo.Source  // with no path, the built-in one
	Balance photo.Balance // empty to choose by validation
	Suggest int
	Out     string // empty to fit nothing, and only suggest
}

// Result describes a fit.
type Result struct {
	Labelled   int `json:"labelled"`
	Unlabelled int `json:"unlabelled"`
	Points     int `json:"points"`
	// Absent counts the photos that have annotations and no file.
	Absent  int      `json:"absent"`
	Skipped []string `json:"skipped,omitempty"` // labelled photos, each with its reason

	Classes []string      `json:"classes,omitempty"`
	Shares  []float64     `json:"shares,omitempty"` // of the labels
	Balance photo.Balance `json:"balance,omitempty"`
	Penalty float64       `json:"penalty,omitempty"`
	RMSE    *Errors       `json:"cover_rmse,omitempty"`

	Suggested []string `json:"suggested"`
}

// Run writes a model, and suggests photos to label next.
func Run(ctx context.Context, o Options) (*Result, error) {
	if err := card.Replaceable(o.Out, "train photos", photo.IsTrained); err != nil {
		return nil, err
	}
	var encoder photo.Encoder
	shots, absent, err := gather(o)
	if err == nil && o.Encoder.Path != "" {
		encoder, err = photo.ImportEncoder(o.Encoder)
	}
	if err != nil {
		return nil, err
	}
	unlabelled := slices.DeleteFunc(slices.Clone(shots), (*shot).labelled)
	r := &Result{Unlabelled: len(unlabelled), Absent: absent}
	balances := []photo.Balance{photo.White, photo.None}
	if o.Balance != "" {
		balances = []photo.Balance{o.Balance}
	}
	var examples []*example
	if len(unlabelled) < len(shots) {
		if examples, err = r.read(ctx, slices.DeleteFunc(shots, func(s *shot) bool { return !s.labelled() }), o, encoder, balances); err != nil {
			return nil, err
		}
	}
	// Photos are compared unbalanced if they may be, as other light is worth labelling too.
	var known [][]float32
	for _, e := range examples {
		known = append(known, e.gist)
	}
	if r.Suggested, err = suggest(ctx, unlabelled, known, encoder, balances[len(balances)-1], o.Suggest); err != nil || o.Out == "" {
		return r, err
	}
	if len(examples) < fewestLabelled {
		return nil, fmt.Errorf("%d photos are labelled, and a fit needs %d: give a subfolder for each class or --points, or leave out --out to be told which to label", len(examples), fewestLabelled)
	}
	f, errs, err := validate(ctx, examples)
	if err != nil {
		return nil, err
	}
	r.Balance, r.Penalty, r.RMSE = balances[f.view], f.penalty, &errs
	file, err := encoder.Classifier(f.head, r.Balance, r.Classes, errs.Model.ByClass)
	if err != nil {
		return nil, err
	}
	return r, whole.File(o.Out, func(w io.Writer) error { _, err := w.Write(file); return err })
}

func (r *Result) read(ctx context.Context, shots []*shot, o Options, e photo.Encoder, balances []photo.Balance) ([]*example, error) {
	if len(shots) > mostLabelled {
		return nil, fmt.Errorf("%d photos are labelled, over the limit of %d", len(shots), mostLabelled)
	}
	l, err := newLegend(shots, o.Groups, o.Ignore)
	if err != nil {
		return nil, err
	}
	examples := make([]*example, len(shots))
	r.Skipped, err = each(ctx, shots, e, func(i int, p *photo.Picture) (err error) {
		if examples[i], err = newExample(shots[i], p, e, balances, l); examples[i] != nil && i >= heldWhole {
			examples[i].lighten(shots[i], e, balances)
		}
		return err
	})
	examples = slices.DeleteFunc(examples, func(e *example) bool { return e == nil })
	r.Labelled, r.Classes, r.Shares = len(examples), l.classes, make([]float64, len(l.classes))
	for _, e := range examples {
		if e.stratum == "" {
			r.Points += len(e.marks)
		}
		for class, share := range e.cover {
			r.Shares[class] += share / float64(len(examples))
		}
	}
	return examples, err
}
