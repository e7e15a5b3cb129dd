package estimator

import (
	"maps"
	"slices"

	"reefnode/estimator/gp"
	"reefnode/internal/vec"
)

// channel is a Gaussian process over some of a ledger's values.
type channel struct {
	name   string
	layout gp.Layout
	prior  gp.Hyperprior
	// ground, unless it is nil, completes the layout when that is first needed.
	ground func() ground
	ledger *ledger
	first  int // of the ledger's values; layout.Outputs of them are read

	// An output is (link(value) − centre)/scale, which has variance near 1.
	link   func(float32) float32 // nil for none
	centre float32
	scale  []float32
	// guess holds, for each output, a layer of the values expected before any
	// sample. The process's mean is a fitted share of it. It may be nil.
	guess [][]float32
	// wary channels discount a lone sample that its surroundings contradict.
	wary bool
	// calibrated channels scale each output's variance by cross-validation.
	calibrated bool
	// nugget is the share of the fitted noise that is taken to be the cell's own
	// difference from the smooth field, and so part of the truth to be covered.
	nugget float32

	fit        Fit
	process    *gp.Process  // nil until it is needed
	neighbours int          // in the layout of process
	pending    map[int]bool // ledger rows that the process has not seen
	watch      *gp.Watch
}

func (c *channel) attach() *channel {
	c.ledger.channels = append(c.ledger.channels, c)
	c.pending = map[int]bool{}
	return c
}

// inputs returns the points that the process is defined on.
func (c *channel) inputs() gp.Inputs {
	if c.layout.Inputs.Values == nil {
		g := c.ground()
		c.layout.Inputs, c.layout.Inducing = g.Inputs, g.inducing
		c.prior.Median.(*gp.Additive).Relevance = slices.Repeat([]float64{1}, g.Relevances())
	}
	return c.layout.Inputs
}

func (c *channel) touch(row int) {
	if c.process != nil {
		c.pending[row] = true
	}
}

func (c *channel) adopt(fit Fit) {
	c.fit, c.process, c.watch = fit, nil, nil
	clear(c.pending)
}

func (c *channel) kernel() gp.Kernel {
	switch c.inputs(); {
	case c.fit.Additive != nil:
		return c.fit.Additive
	case c.fit.Product != nil:
		return c.fit.Product
	}
	return c.prior.Median
}

// output turns the ledger's value into output j.
func (c *channel) output(j int, v float32) float32 {
	if c.link != nil {
		v = c.link(v)
	}
	return (v - c.centre) / c.scale[j]
}

// expected returns the process's mean for output j.
func (c *channel) expected(cell, j int) float32 {
	if c.fit.GuessWeight == 0 || c.guess == nil {
		return 0
	}
	return c.fit.GuessWeight * c.output(j, c.guess[j][cell])
}

// observations reads ledger rows, or all of them if rows is nil.
func (c *channel) observations(rows []int) []gp.Observation {
	if rows == nil {
		rows = c.ledger.byCell()
	}
	n := c.layout.Outputs
	values := make([]float32, len(rows)*n)
	all := make([]gp.Observation, len(rows))
	for i, row := range rows {
		o := c.ledger.observation(row, c.first, values[i*n:(i+1)*n])
		for j, v := range o.Values {
			o.Values[j] = c.output(j, v) - c.expected(o.Point, j)
		}
		// Once others have joined a doubted sample, they speak for the cell.
		if c.ledger.samples(row) < lone {
			o.Noise += c.fit.Doubt[o.Point]
		}
		all[i] = o
	}
	// A peer's cell has no features until they too have crossed the link.
	return slices.DeleteFunc(all, func(o gp.Observation) bool { return vec.IsNaN(o.Values[0]) })
}

// layoutFor returns the layout for some number of sampled cells. While they are few,
// one neighbourhood of them all is both exact and the cheaper.
func (c *channel) layoutFor(cells int) gp.Layout {
	layout := gp.Layout{Inputs: c.inputs(), Outputs: c.layout.Outputs, Neighbours: max(exactCells, c.layout.Neighbours)}
	if cells <= layout.Neighbours {
		return layout
	}
	return c.layout
}

// posterior returns the process, conditioned on every summary.
func (c *channel) posterior() *gp.Process {
	if layout := c.layoutFor(len(c.ledger.Cells)); c.process == nil || layout.Neighbours != c.neighbours {
		c.adopt(c.fit)
		c.process, c.neighbours = gp.New(layout, c.kernel()), layout.Neighbours
		c.process.Observe(c.observations(nil)...)
	} else if len(c.pending) > 0 {
		c.process.Observe(c.observations(slices.Sorted(maps.Keys(c.pending)))...)
		clear(c.pending)
	}
	return c.process
}

// gain is the factor from the process's variance to that of output j, in the
// link's units.
func (c *channel) gain(j int) float32 {
	gain := c.scale[j] * c.scale[j]
	if c.fit.Spread != nil {
		gain *= c.fit.Spread[j]
	}
	return gain
}
