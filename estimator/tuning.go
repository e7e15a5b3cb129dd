package estimator

import (
	"slices"
	"sync"

	"gonum.org/v1/gonum/stat"

	"reefnode/estimator/gp"
)

// Tuning is the outcome of a refit, by channel.
type Tuning struct {
	Cells    int            `json:"cells"` // how many had been sampled
	Channels map[string]Fit `json:"channels"`
}

// Fit is one channel's hyperparameters.
type Fit struct {
	// One of the kernels is set.
	Additive *gp.Additive `json:"additive,omitempty"`
	Product  *gp.Product  `json:"product,omitempty"`
	// GuessWeight is how far the site's guess at cover is believed.
	GuessWeight float32 `json:"guess_weight,omitempty"`
	// Spread multiplies each output's variance.
	Spread []float32 `json:"spread,omitempty"`
	// Doubt is extra relative noise, for cells that look like wild samples.
	Doubt map[int]float32 `json:"doubt,omitempty"`
}

// Refit fits the hyperparameters to the summaries, and adopts them. The result
// depends on nothing else, earlier refits included.
func (m *Map) Refit() Tuning {
	m.tunedAt = m.Sampled()
	t := Tuning{m.tunedAt, map[string]Fit{}}
	sampled := slices.DeleteFunc(m.channels(), func(c *channel) bool { return len(c.ledger.Cells) == 0 || c.ledger == m.visits })
	var fits sync.WaitGroup
	for _, c := range sampled {
		fits.Go(c.refit)
	}
	fits.Wait()
	for _, c := range sampled {
		t.Channels[c.name] = c.fit
	}
	return t
}

// Tuning returns the fits in force. A [Map.Fresh] map that merges the summaries
// and adopts it is a copy of this one.
func (m *Map) Tuning() Tuning {
	t := Tuning{m.tunedAt, map[string]Fit{}}
	for _, c := range m.channels() {
		t.Channels[c.name] = c.fit
	}
	return t
}

// RefitDue reports whether half as many cells again have samples as at the
// last refit. Refits so spaced cost a bounded amount per sample.
func (m *Map) RefitDue() bool {
	return m.Sampled() >= max(5, m.tunedAt*3/2)
}

// Adopt puts a recorded tuning in force. A channel whose recorded fit was made
// for other inputs, by another release, or is wilder than any fit, is fitted afresh.
func (m *Map) Adopt(t Tuning) {
	m.tunedAt = t.Cells
	for _, c := range m.channels() {
		fit, ok := t.Channels[c.name]
		switch {
		case !ok:
		case fit.Additive != nil && !c.allows(fit.Additive),
			fit.Spread != nil && len(fit.Spread) != c.layout.Outputs:
			c.refit()
		default:
			c.adopt(fit)
		}
	}
}

func (c *channel) allows(k gp.Kernel) bool {
	c.inputs() // completes the prior
	return c.prior.Allows(k)
}

func (c *channel) refit() {
	c.adopt(Fit{})
	if c.wary {
		c.adopt(Fit{Doubt: c.doubts()})
	}
	// The rest reads only a bounded choice of the cells.
	var rows [][]int
	for _, batch := range gp.Batches(c.inputs(), c.observations(nil)) {
		rows = append(rows, c.ledger.rowsOf(batch))
	}
	c.weighGuess(rows)
	switch k := gp.Fit(c.inputs(), c.prior, c.batches(rows)...).(type) {
	case *gp.Additive:
		c.fit.Additive = k
	case *gp.Product:
		c.fit.Product = k
	}
	c.weighGuess(rows)
	if c.calibrated {
		c.fit.Spread = c.spreads()
	}
}

// batches reads groups of ledger rows.
func (c *channel) batches(rows [][]int) (all [][]gp.Observation) {
	for _, some := range rows {
		all = append(all, c.observations(some))
	}
	return all
}

// A cell with fewer effective samples than this may be one wild reading.
const lone = 2.5

// doubts finds lone samples that miss their leave-one-out prediction by far
// more than the median one does, and gives each the noise that would explain
// its miss. It judges under the prior's kernel, which no wild sample has bent.
func (c *channel) doubts() map[int]float32 {
	const (
		fewest = 12 // cells, below which there is no telling which are odd
		limit  = 12 // times the median squared miss
	)
	type miss struct {
		cell             int
		square, variance float32
	}
	misses, ratios := make([]miss, 0, len(c.ledger.Cells)), make([]float32, 0, len(c.ledger.Cells))
	c.posterior().Surprise(func(cell int, residuals []float32, variance float32) {
		var square float32
		for _, r := range residuals {
			square += r * r / float32(len(residuals))
		}
		misses, ratios = append(misses, miss{cell, square, variance}), append(ratios, square/variance)
	})
	if len(ratios) < fewest {
		return nil
	}
	slices.Sort(ratios)
	allowed := limit * ratios[len(ratios)/2]
	doubt := map[int]float32{}
	for _, m := range misses {
		if excess := m.square - allowed*m.variance; excess > 0 && c.ledger.samples(int(c.ledger.rowOf[int32(m.cell)])) < lone {
			doubt[m.cell] = excess / gp.NoiseVariance(c.prior.Median, 1)
		}
	}
	return doubt
}

// spreads returns, for each output, the mean squared leave-one-out miss as a
// share of what the process expected, drawn toward 1 while cells are few.
func (c *channel) spreads() []float32 {
	const priorCells = 8
	sums := slices.Repeat([]float64{priorCells}, c.layout.Outputs)
	c.posterior().Surprise(func(_ int, residuals []float32, variance float32) {
		for j, r := range residuals {
			sums[j] += float64(r * r / variance)
		}
	})
	// Leaving one out tests only interpolation. That can show the map to be too
	// sure of itself, but not that it could be surer far from any sample.
	count := min(float64(priorCells+len(c.ledger.Cells)), stat.Mean(sums, nil))
	spread := make([]float32, len(sums))
	for j, sum := range sums {
		spread[j] = float32(sum / count)
	}
	return spread
}
