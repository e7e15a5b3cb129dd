package estimator

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"reefnode/estimator/gp"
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
		empty, smooth := m.Fresh(), func(c *channel) { m.smoothly(c, o.NoPosition) }
		all := classify.Stack(space.Grid, o.Seed, empty.regression((*channel).refit), empty.regression(smooth), classify.Forest(space, o.Seed))
		return classify.Balanced(space.Grid, all), nil
	case "gpr":
		return m.regression((*channel).refit), nil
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
func (m *Map) regression(tune func(*channel)) classify.Learner {
	empty, others, tuning := m.Fresh(), m.Ledgers().Clone(), m.Tuning()
	others[1] = Summaries{}
	return func(train []classify.Label) classify.Model {
		f := empty.Fresh()
		_ = f.MergeAll(others) // they are its own
		for _, l := range train {
			_ = f.AddCover(l.At, l.PositionSD, l.Shares) // a label is in a mapped cell
		}
		f.Adopt(tuning)
		tune(f.labels.channels[0])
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

// smoothly gives a channel one Matérn term on position and features together,
// with lengths set by how widely the labelled cells are spread in each. A fit by
// likelihood is ruled by close pairs of labels, so it learns short lengths, and
// says little across the gaps between clusters. This carries across them.
func (m *Map) smoothly(c *channel, placeless bool) {
	in := c.inputs()
	columns := make([][]float64, 2+in.Features())
	for _, cell := range slices.Sorted(slices.Values(c.ledger.Cells)) {
		for d, v := range in.Look(slices.Clone(in.Values[int(cell)*in.Dims:][:2]), int(cell)) {
			columns[d] = append(columns[d], float64(v))
		}
	}
	spread := math.Sqrt(stat.PopVariance(columns[0], nil) + stat.PopVariance(columns[1], nil))
	k := &gp.Additive{Offset: 0.45, LookLength: 1, Place: 0.8, PlaceLength: max(0.55*spread, m.site.Grid.Cell), AlikeLength: 2.5, Noise: 0.5}
	if placeless {
		k.PlaceLength = math.MaxFloat32
	}
	for d, column := range columns[2:] {
		// The relief itself counts as much as all else.
		weight := 1 / math.Sqrt(float64(in.Features()))
		if d == in.Dims-2 && m.site.Learned == nil {
			weight = 1
		}
		k.Relevance = append(k.Relevance, weight/max(stat.PopStdDev(column, nil), 0.02))
	}
	c.adopt(Fit{Additive: k})
	c.fit.Spread = c.spreads()
}
