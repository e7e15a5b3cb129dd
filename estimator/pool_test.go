package estimator

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"reefnode/internal/vec"
	"reefnode/site"
	"reefnode/site/geo"
)

// poolSite has a library and an image model.
func poolSite(t *testing.T) *site.Site {
	s, _, err := site.Open("../testdata/format-2.site")
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// sampleAll adds the same random sample, of any kind, to some pools.
func sampleAll(t *testing.T, rng *rand.Rand, pools ...*Pool) {
	s := pools[0].m.site
	at := s.Grid.Centre(s.MappedCells()[rng.IntN(25)])
	at = geo.XY{X: at.X + 0.9*s.Grid.Cell*(rng.Float64()-0.5), Y: at.Y + 0.9*s.Grid.Cell*(rng.Float64()-0.5)}
	k, sd, class, share := Kind(rng.IntN(4)), 10*rng.Float64(), rng.IntN(3), rng.Float32()
	for _, p := range pools {
		if err := p.Add(k, at, [...]func() error{
			OfSpectra: func() error { return p.m.AddSpectrum(at, sd, s.Spectral.Endmembers[class]) },
			OfLabels: func() error {
				return p.m.AddNamed(at, sd, []string{"kelp", "rubble", s.Classes[0]}[class:class+1], []float32{1})
			},
			OfPhotos: func() error { return p.m.AddPhoto(at, sd, []float32{share, 0, 1 - share}) },
			OfVisits: func() error { return p.m.AddPhoto(at, sd, nil) },
		}[k]); err != nil {
			t.Fatal(err)
		}
	}
}

func TestSummariesInAnyOrderGiveTheMapOfAllTheSamples(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	empty, err := New(poolSite(t), "default")
	if err != nil {
		t.Fatal(err)
	}
	whole, ours, alone := NewPool(empty.Fresh()), NewPool(empty.Fresh()), NewPool(empty.Fresh())
	for _, p := range []*Pool{whole, ours, alone} {
		_, _ = p.m.columns([]string{"rubble", "kelp"})
	}
	var news []Heard
	for origin := range uint64(3) {
		peer := NewPool(empty.Fresh())
		for revision := range uint64(60) {
			sampleAll(t, rng, peer, whole)
			for _, s := range peer.Changes() {
				news = append(news, Heard{origin, revision, s}, Heard{origin, revision, s})
			}
		}
		if err := ours.Name(origin, peer.Added()); err != nil {
			t.Fatal(err)
		}
	}
	// One more cell is given, and withdrawn.
	stray := Summary{Kind: OfPhotos, Cell: empty.mapped[40]}
	news = append(news, Heard{0, 2, stray})
	stray.Weight, stray.Samples, stray.Values = 1, 1, []float64{1, 0, 0}
	rng.Shuffle(len(news), func(i, j int) { news[i], news[j] = news[j], news[i] })
	for i, h := range append([]Heard{{0, 1, stray}}, news...) {
		if err := ours.Replace(h); err != nil {
			t.Fatal(err)
		}
		if i%8 == 0 {
			sampleAll(t, rng, ours, whole, alone)
			ours.m.Cover(empty.mapped[:1])
			ours.m.Features(empty.mapped[:1])
		}
	}
	ours.m.Adopt(whole.m.Refit())
	same := func(what string, got, want []float32) {
		if !slices.EqualFunc(got, want, func(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-3 }) {
			t.Errorf("the %s differ", what)
		}
	}
	same("covers", ours.m.Cover(empty.mapped).Mean, whole.m.Cover(empty.mapped).Mean)
	same("features", ours.m.Features(empty.mapped).Mean, whole.m.Features(empty.mapped).Mean)
	if err := ours.Reset([]uint64{0, 1, 2}, ours.Own()); err != nil {
		t.Fatal(err)
	}
	alone.m.Adopt(whole.m.Tuning())
	same("covers of its own samples", ours.m.Cover(empty.mapped).Mean, alone.m.Cover(empty.mapped).Mean)
}

func TestCoverWithoutFeaturesLeavesThemUnknown(t *testing.T) {
	m, err := New(poolSite(t), "default")
	if err != nil {
		t.Fatal(err)
	}
	p, before := NewPool(m), m.Features(m.mapped)
	for _, cell := range m.mapped[:20] {
		if err := p.Replace(Heard{1, 1, Summary{Cell: cell, Weight: 5, Samples: 5, Values: []float64{1, 0, 0}}}); err != nil {
			t.Fatal(err)
		}
	}
	if !slices.Equal(m.Features(m.mapped).Variance, before.Variance) || m.Familiarity().Cells != 0 {
		t.Error("features have been made up")
	}
	if m.Refit(); m.Cover(m.mapped[:1]).Mean[0] < 0.8 || slices.ContainsFunc(m.Features(m.mapped).Variance, vec.IsNaN) {
		t.Errorf("the cover is %v", m.Cover(m.mapped[:1]).Mean)
	}
	for _, bad := range []Summary{
		{Cell: -1}, {Kind: kinds}, {Cell: m.mapped[0], Weight: 1, Samples: 1, Values: []float64{1}},
		{Cell: m.mapped[0], Weight: 1, Samples: 1, Values: []float64{1, 0, math.NaN()}},
		{Kind: OfLabels, Cell: m.mapped[0], Weight: 1, Samples: 1, Values: []float64{0, 0, 0, 1}},
	} {
		if p.Replace(Heard{1, 2, bad}) == nil {
			t.Errorf("%+v is taken", bad)
		}
	}
}
