package link

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"reefnode/estimator"
	"reefnode/estimator/gp"
)

// tuning is one channel's part of a vehicle's latest refit. Any member can refit
// for itself, but a fit to few cells turns on the last sample, and a tablet
// should show the map that its vehicle steers by.
type tuning struct {
	channel string
	cells   int // that it was fitted to
	kernel  gp.Additive
	guess   float64
	spreads []float64
	doubts  []doubt
}

type doubt struct {
	cell  int
	noise float64
}

var (
	channels = []string{"cover", "photos", "labels", "features"}
	// positive holds 2⁻¹⁶ to 2¹⁶, to within 2.2%.
	positive = scale{9, func(v float64) float64 { return 256 + 16*math.Log2(v) }, func(code float64) float64 { return math.Exp2((code - 256) / 16) }}
)

func (t *tuning) code(c *coder) {
	number, k := func(v *float64) { c.number(v, positive) }, &t.kernel
	choice(c, &t.channel, channels, 2)
	field(c, &t.cells, 20)
	for _, v := range []*float64{&k.Offset, &k.Linear, &k.Look, &k.LookLength, &k.Place, &k.PlaceLength, &k.Noise} {
		number(v)
	}
	c.flag(new(bool)) // spare
	list(c, &k.Relevance, 4, number)
	c.number(&t.guess, steps(8, 0, 1.0/128))
	list(c, &t.spreads, 4, number)
	list(c, &t.doubts, 3, func(d *doubt) {
		c.cell(&d.cell)
		number(&d.noise)
	})
}

// Tune offers a refit to tablets: of each channel, as much as fits a frame.
func (l *Link) Tune(t estimator.Tuning) {
	for i, channel := range channels {
		fit := t.Channels[channel]
		if l.me.tablet || fit.Additive == nil || len(fit.Additive.Relevance) > 15 {
			continue
		}
		it := &tuning{channel: channel, cells: min(t.Cells, 1<<20-1), kernel: *fit.Additive, guess: float64(fit.GuessWeight)}
		for j := 0; j < len(fit.Spread) && len(fit.Spread) <= 8; j++ {
			it.spreads = append(it.spreads, float64(fit.Spread[j]))
		}
		gravest := func(a, b int) int { return cmp.Or(cmp.Compare(fit.Doubt[b], fit.Doubt[a]), a-b) }
		for _, cell := range slices.SortedFunc(maps.Keys(fit.Doubt), gravest) {
			if len(it.doubts) < 7 && l.encode(it).bits+l.cellBits+positive.width <= bodyBits {
				it.doubts = append(it.doubts, doubt{cell, float64(fit.Doubt[cell])})
			}
		}
		rank := tuningRank
		if channel == "features" {
			rank = featureRank
		}
		l.put(key{aTuning, i}, it, rank).forTablets = true
	}
}

func (t *tuning) event() estimator.Tuning {
	fit := estimator.Fit{Additive: &t.kernel, GuessWeight: float32(t.guess), Doubt: map[int]float32{}}
	for _, spread := range t.spreads {
		fit.Spread = append(fit.Spread, float32(spread))
	}
	for _, d := range t.doubts {
		fit.Doubt[d.cell] = float32(d.noise)
	}
	return estimator.Tuning{Cells: t.cells, Channels: map[string]estimator.Fit{t.channel: fit}}
}
