package estimator_test

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"sync"
	"testing"

	"reefnode/estimator"
	"reefnode/sim"
	"reefnode/sim/demo"
	"reefnode/site"
	"reefnode/site/geo"
)

var world = sync.OnceValue(func() *sim.World {
	dir := must(os.MkdirTemp("", "reef"))
	defer os.RemoveAll(dir)
	return must(sim.NewWorld(must(demo.Generate(context.Background(), dir, 7, 30)), 1))
})

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

type sample struct {
	at       geo.XY
	sd       float64
	spectrum []float32
}

func draw(seed uint64, count int) []sample {
	w, rng := world(), rand.New(rand.NewPCG(seed, 1))
	var samples []sample
	for len(samples) < count {
		at := w.Site.Grid.Centre(rng.IntN(w.Site.Grid.Cells()))
		if _, mapped := w.Site.MappedCell(at); mapped && w.Truth.SpectrumAt(at) != nil {
			samples = append(samples, sample{at: at, spectrum: w.Sense(at, rng)})
		}
	}
	return samples
}

func add(m *estimator.Map, samples ...sample) *estimator.Map {
	for _, x := range samples {
		must(0, m.AddSpectrum(x.at, x.sd, x.spectrum))
	}
	return m
}

func fresh(model string) *estimator.Map { return must(estimator.New(world().Site, model)) }

func fitted(m *estimator.Map, samples []sample) *estimator.Map {
	add(m, samples...).Refit()
	return m
}

func rmse(m *estimator.Map) float64 {
	scorer := sim.NewScorer(world().Truth, math.MaxInt)
	return scorer.CoverRMSE(m.Cover(scorer.Cells))
}

func furthest(a, b []float32) (worst float64) {
	for i := range a {
		worst = max(worst, math.Abs(float64(a[i]-b[i])))
	}
	return worst
}

func TestErrorFallsAndBeatsThePaperOnAThirdOfItsSamples(t *testing.T) {
	errs := []float64{rmse(fresh("default"))}
	for _, n := range []int{10, 50, 200} {
		errs = append(errs, rmse(fitted(fresh("default"), draw(1, n))))
	}
	for i := range 3 {
		if !(errs[i+1] < 0.95*errs[i]) {
			t.Errorf("errors at 0, 10, 50 and 200 samples are %.3f", errs)
		}
	}
	if paper := rmse(fitted(fresh("paper"), draw(1, 150))); !(errs[2] < paper && paper < 0.8*errs[0]) {
		t.Errorf("the paper's model has %.3f at 150 samples, beside %.3f", paper, errs)
	}
}

func TestIntervalsHoldTheTruth(t *testing.T) {
	m := fitted(fresh("default"), draw(2, 100))
	scorer := sim.NewScorer(world().Truth, math.MaxInt)
	score := scorer.Score(m)
	if score.Coverage < 0.82 || score.Coverage > 0.97 {
		t.Errorf("90%% intervals hold %.2f", score.Coverage)
	}
	cover, before := m.Cover(scorer.Cells), fresh("default").TotalSD(m.Cells())
	for class, sd := range m.TotalSD(m.Cells()) {
		total := 0.0
		for i := class; i < len(cover.Mean); i += cover.Width {
			total += float64(cover.Mean[i]) / float64(len(scorer.Cells))
		}
		if math.Abs(total-score.TrueShares[class]) > 3*sd || sd > 0.03 || before[class] < 3*sd {
			t.Errorf("class %d: %.3f ± %.3f (± %.3f with no samples); the truth is %.3f", class, total, sd, before[class], score.TrueShares[class])
		}
	}
	bands, held := m.Spectra(m.Features(scorer.Cells)), 0.0
	for i, cell := range scorer.Cells {
		for b, truth := range world().Truth.CellSpectrum(cell) {
			k := i*bands.Width + b
			if math.Abs(float64(truth-bands.Mean[k])) <= estimator.Z90*math.Sqrt(float64(bands.Variance[k])) {
				held += 1 / float64(len(bands.Mean))
			}
		}
	}
	if held < 0.8 || held > 0.98 {
		t.Errorf("the spectra's 90%% bands hold %.2f", held)
	}
}

func TestTheLiveMapEqualsTheRebuiltOneInAnyOrder(t *testing.T) {
	for _, model := range estimator.Models {
		samples := draw(3, 120)
		live := fresh(model)
		var tuning estimator.Tuning
		for _, x := range samples {
			if add(live, x).RefitDue() {
				tuning = live.Refit()
			}
			live.Cover(live.Cells()[:1])
		}
		slices.Reverse(samples)
		rebuilt, merged := add(fresh(model), samples...), add(fresh(model), samples[:50]...)
		must(0, merged.MergeAll(add(fresh(model), samples[50:]...).Ledgers()))
		want := live.Cover(live.Cells())
		for _, m := range []*estimator.Map{rebuilt, merged} {
			m.Adopt(tuning)
			got := m.Cover(m.Cells())
			if worst := max(furthest(got.Mean, want.Mean), furthest(got.Variance, want.Variance)); worst > 1e-5 {
				t.Errorf("%s: the maps differ by %g", model, worst)
			}
			if a, b := m.Uncertainty(), live.Uncertainty(); math.Abs(a-b) > 1e-4 {
				t.Errorf("%s: uncertainties are %g and %g", model, a, b)
			}
		}
	}
}

func TestRejectedSamplesLeaveTheMapUntouched(t *testing.T) {
	m := fitted(fresh("default"), draw(4, 10))
	before := m.Cover(m.Cells())
	good := draw(5, 1)[0]
	with := func(v float64) []float32 { return append([]float32{float32(v)}, good.spectrum[1:]...) }
	for _, c := range []struct {
		at       geo.XY
		spectrum []float32
		want     estimator.Rejection
	}{
		{good.at, nil, estimator.WrongLength},
		{good.at, good.spectrum[1:], estimator.WrongLength},
		{good.at, with(math.NaN()), estimator.NotFinite},
		{good.at, with(math.Inf(-1)), estimator.NotFinite},
		{good.at, with(4095), estimator.OutOfRange},
		{good.at, make([]float32, len(good.spectrum)), estimator.Dark},
		{geo.XY{X: math.NaN()}, good.spectrum, estimator.Unmapped},
	} {
		if err := m.AddSpectrum(c.at, 0, c.spectrum); !errors.Is(err, c.want) {
			t.Errorf("got %v, want %v", err, c.want)
		}
	}
	if !slices.Equal(m.Cover(m.Cells()).Mean, before.Mean) {
		t.Error("the map changed")
	}
}

func TestHoveringCountsForLittleMoreThanOneSample(t *testing.T) {
	samples := draw(6, 30)
	once := fitted(fresh("default"), samples)
	hovered := fitted(fresh("default"), append(samples, slices.Repeat(samples[:1], 20000)...))
	if worst := furthest(once.Cover(once.Cells()).Mean, hovered.Cover(once.Cells()).Mean); !(worst < 0.06) {
		t.Errorf("hovering moved the map by %g", worst)
	}
	if ratio := hovered.Uncertainty() / once.Uncertainty(); ratio < 0.95 {
		t.Errorf("hovering cut the uncertainty to %.2f", ratio)
	}
}

func TestWildSamplesDoNotDragTheMap(t *testing.T) {
	clean := rmse(fitted(fresh("default"), draw(7, 200)))
	for name, spoil := range map[string]func(i int, v float32) float32{
		"glint":      func(_ int, v float32) float32 { return v + 0.5 },
		"fish":       func(i int, _ float32) float32 { return 0.02 + 0.5*float32(i/27) },
		"pure algae": func(i int, _ float32) float32 { return world().Site.Spectral.Endmembers[1][i] },
	} {
		samples := draw(7, 200)
		for _, x := range samples[:10] {
			for i, v := range x.spectrum {
				x.spectrum[i] = spoil(i, v)
			}
		}
		if got := rmse(fitted(fresh("default"), samples)); !(got < 1.08*clean) {
			t.Errorf("5%% of %s takes the error from %.3f to %.3f", name, clean, got)
		}
	}
}

func TestAnUncertainPositionCountsForLess(t *testing.T) {
	x := draw(8, 1)[0]
	cell, _ := world().Site.Grid.Index(x.at)
	var variances []float32
	for _, x.sd = range []float64{0, 30, 300} {
		variances = append(variances, add(fresh("default"), x).Features([]int{cell}).Variance[0])
	}
	if !(variances[1] > 2*variances[0] && variances[2] > 2*variances[1]) {
		t.Errorf("variances at 0, 30 and 300 m are %v", variances)
	}
}

func TestAwkwardPriors(t *testing.T) {
	base := world().Site
	band := func(value func(cell int) float32) site.Band {
		b := site.Band{Values: make([]float32, base.Grid.Cells())}
		for cell := range b.Values {
			b.Values[cell] = value(cell)
		}
		return b
	}
	nan := float32(math.NaN())
	constant, empty := band(func(int) float32 { return 0.3 }), band(func(int) float32 { return nan })
	var gappy []site.Band
	for _, b := range base.Prior {
		gappy = append(gappy, band(func(cell int) float32 {
			return map[bool]float32{true: nan, false: b.Values[cell]}[cell%base.Grid.Width < 5]
		}))
	}
	clean := rmse(fitted(fresh("default"), draw(9, 60)))
	for name, c := range map[string]struct {
		prior []site.Band
		worst float64 // times the clean prior's error
	}{
		"constant and empty bands": {append([]site.Band{constant, empty}, base.Prior...), 1.001},
		"every band twice":         {slices.Concat(base.Prior, base.Prior), 1.02},
		"a gap":                    {append(gappy[:3:3], base.Prior[3]), 1.25},
		"nothing but a constant":   {[]site.Band{constant}, 1.7},
	} {
		s := *base
		s.Prior = c.prior
		if got := rmse(fitted(must(estimator.New(&s, "default")), draw(9, 60))); !(got <= c.worst*clean) {
			t.Errorf("%s: the error is %.3f, beside %.3f", name, got, clean)
		}
		if got := rmse(fitted(must(estimator.New(&s, "paper")), draw(9, 60))); !(got < 0.3) {
			t.Errorf("%s: the paper's error is %.3f", name, got)
		}
	}
}

func TestAGuessIsBelievedOnlyAsFarAsItIsRight(t *testing.T) {
	base := world().Site
	for name, c := range map[string]struct {
		shift       int // cells by which the truth is displaced
		least, most float32
	}{"the truth": {0, 0.7, 1.1}, "somewhere else": {443, 0, 0.1}} {
		s, spectral := *base, *base.Spectral
		s.Spectral, spectral.Guess = &spectral, nil
		for class := range s.Classes {
			layer := make([]float32, s.Grid.Cells())
			for cell := range layer {
				if cover := world().Truth.CellCover((cell + c.shift) % len(layer)); cover != nil {
					layer[cell] = cover[class]
				}
			}
			spectral.Guess = append(spectral.Guess, layer)
		}
		weight := add(must(estimator.New(&s, "default")), draw(10, 60)...).Refit().Channels["cover"].GuessWeight
		if weight < c.least || weight > c.most {
			t.Errorf("a guess that is %s has weight %g", name, weight)
		}
	}
}

func TestLabelsMapAloneAndFuseWithSpectra(t *testing.T) {
	label := func(m *estimator.Map) *estimator.Map {
		rng := rand.New(rand.NewPCG(11, 1))
		for _, x := range draw(11, 400) {
			cell, _ := world().Site.Grid.Index(x.at)
			truth, oneHot := world().Truth.CellCover(cell), make([]float32, 3)
			class := 0
			for u := rng.Float32(); class < 2 && u > truth[class]; class++ {
				u -= truth[class]
			}
			oneHot[class] = 1
			must(0, m.AddCover(x.at, 0, oneHot))
		}
		return m
	}
	labels, spectra, both := fitted(label(fresh("default")), nil), fitted(fresh("default"), draw(12, 6)), fitted(label(fresh("default")), draw(12, 6))
	if !(rmse(labels) < 0.65*rmse(fresh("default")) && rmse(both) < max(rmse(labels), rmse(spectra))) || labels.HasSpectra() {
		t.Errorf("errors: labels %.3f, spectra %.3f, both %.3f", rmse(labels), rmse(spectra), rmse(both))
	}
	if both.Uncertainty() >= min(labels.Uncertainty(), spectra.Uncertainty()) {
		t.Error("fusing did not narrow the map")
	}
}

func TestFamiliarityShowsAWrongScale(t *testing.T) {
	scaled := func(factor float32) estimator.Familiarity {
		samples := draw(15, 60)
		for _, x := range samples {
			for i := range x.spectrum {
				x.spectrum[i] *= factor
			}
		}
		return add(fresh("default"), samples...).Familiarity()
	}
	if right, dim, bright := scaled(1), scaled(1/math.Pi), scaled(math.Pi); right.Unlike > 0.05 || right.Brighter < 0.2 || dim.Brighter > 0 || bright.Unlike < 0.5 {
		t.Errorf("as they are: %+v; over π: %+v; times π: %+v", right, dim, bright)
	}
}

func TestPretrainingSetsThePapersStartingPoint(t *testing.T) {
	trained := add(fresh("paper"), draw(13, 150)...).Refit()
	m := fresh("paper")
	m.Pretrain(trained)
	for name, fit := range add(m, draw(14, 5)...).Refit().Channels {
		if ratio := fit.Product.PlaceLength / trained.Channels[name].Product.PlaceLength; ratio < 0.8 || ratio > 1.25 {
			t.Errorf("%s: five samples moved its length by a factor of %g", name, ratio)
		}
	}
}
