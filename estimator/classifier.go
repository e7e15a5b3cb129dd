package estimator

import (
	"fmt"
	"slices"
	"strings"

	"reefnode/models/classify"
	"reefnode/site"
)

// Classifiers are the names that [Classifier] takes.
var Classifiers = []string{"default", "gpr", "gpc", "bnn", "svm"}

// Classifier returns a learner of a site's classes.
func Classifier(name string, s *site.Site, o classify.Options) (classify.Learner, error) {
	bare := *s
	bare.Spectral, bare.Image = nil, nil
	m, err := newMap(&bare)
	if err != nil {
		return nil, err
	}
	in := inputs(s, looks(s, m.mapped))
	if o.NoPosition && s.Learned != nil {
		in = inputs(s, nil)
	}
	m.prepareOn(in, o.NoPosition)
	m.assemble(m)
	return m.Classifier(name, o)
}

// Classifier returns a learner on the features that the map's labels have. Only
// "gpr", which is the map itself, also draws on the map's other samples.
func (m *Map) Classifier(name string, o classify.Options) (classify.Learner, error) {
	if m.labels == nil {
		return nil, errOnlySpectra
	}
	in := m.labels.channels[0].ground().Inputs
	space := classify.Space{Grid: m.site.Grid, Position: !o.NoPosition, Dims: in.Features(), Describe: func(cell int, x []float32) { in.Look(x[:0], cell) }}
	switch name {
	case "default":
		return classify.Balanced(space.Grid, classify.Blend(space.Grid, o.Seed, m.Fresh().regression(), classify.Forest(space, o.Seed))), nil
	case "gpr":
		return m.regression(), nil
	case "gpc":
		return classify.GPC(space, o.Seed), nil
	case "bnn":
		return classify.BNN(space, o.Seed), nil
	case "svm":
		return classify.SVM(space, o.Seed), nil
	}
	return nil, fmt.Errorf("unknown classifier %q: choose from %s", name, strings.Join(Classifiers, ", "))
}

// regression fits copies of the map, with other labels in place of its own.
func (m *Map) regression() classify.Learner {
	empty, others, tuning := m.Fresh(), m.Ledgers().Clone(), m.Tuning()
	others[1] = Summaries{}
	return func(train []classify.Label) classify.Model {
		f := empty.Fresh()
		_ = f.MergeAll(others) // they are its own
		for _, l := range train {
			_ = f.AddCover(l.At, l.PositionSD, l.Shares) // a label is in a mapped cell
		}
		f.Adopt(tuning)
		f.labels.channels[0].refit()
		return func(cells []int) classify.Prediction {
			cover := f.Cover(cells)
			p := classify.Prediction{Classes: cover.Width, Shares: cover.Mean, Variance: cover.Variance}
			for shares := range slices.Chunk(p.Shares, p.Classes) {
				p.Class = append(p.Class, classify.Greatest(shares))
			}
			return p
		}
	}
}
