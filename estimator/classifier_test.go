package estimator_test

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"reefnode/estimator"
	"reefnode/models/classify"
	"reefnode/site"
	"reefnode/site/geo"
)

// rockyPatches is a seabed of one mean depth and one backscatter. Rock differs
// from mud only in being rough, and lies in patches that position cannot foretell.
func rockyPatches() (s *site.Site, labels []classify.Label, rock []float32) {
	rng := rand.New(rand.NewPCG(1, 1))
	s = &site.Site{Grid: geo.Grid{Cell: 5, Width: 96, Height: 96}, Classes: []string{"mud", "rock"}, Prior: []site.Band{{Name: "backscatter"}}}
	patches := rng.Perm(36)
	for cell := range s.Grid.Cells() {
		rock = append(rock, float32(patches[cell/96/16*6+cell%96/16]%2))
		s.Depth = append(s.Depth, 30+(0.3+rock[cell])*float32(rng.NormFloat64()))
		s.Mapped, s.Prior[0].Values = append(s.Mapped, true), append(s.Prior[0].Values, float32(rng.NormFloat64()))
	}
	for _, cell := range rng.Perm(s.Grid.Cells())[:70] {
		labels = append(labels, classify.Label{At: s.Grid.Centre(cell), Shares: []float32{1 - rock[cell], rock[cell]}})
	}
	return s, labels, rock
}

func blockF1(name string, s *site.Site, labels []classify.Label, o classify.Options) float64 {
	learn := must(estimator.Classifier(name, s, o))
	return must(classify.CrossValidate(context.Background(), learn, s.Grid, labels, classify.BlockFolds(s.Grid, labels, 3, 160, 1))).Hard.MacroF1()
}

func TestClassifiersReadTheTerrain(t *testing.T) {
	s, labels, _ := rockyPatches()
	for _, name := range estimator.Classifiers {
		if f1 := blockF1(name, s, labels, classify.Options{Seed: 1}); f1 < 0.8 {
			t.Errorf("%s: F1 %.3f", name, f1)
		}
	}
	if _, err := estimator.Classifier("knn", s, classify.Options{}); err == nil {
		t.Error("an unknown classifier")
	}
}

func TestLearnedFeaturesReplaceTheTerrain(t *testing.T) {
	s, labels, rock := rockyPatches()
	noise := s.Prior[0].Values
	for _, name := range []string{"gpr", "svm"} {
		s.Learned = []site.Band{{Values: noise}}
		blind := blockF1(name, s, labels, classify.Options{NoPosition: true})
		s.Learned = append(s.Learned, site.Band{Values: rock})
		if told := blockF1(name, s, labels, classify.Options{NoPosition: true}); blind > 0.65 || told < 0.99 {
			t.Errorf("%s: F1 %.3f on noise, %.3f on the truth", name, blind, told)
		}
	}
}

func TestRegressionIsTheLiveMap(t *testing.T) {
	s, labels, _ := rockyPatches()
	m := must(estimator.New(s, "default"))
	for _, l := range labels {
		must(0, m.AddCover(l.At, 0, l.Shares))
	}
	m.Refit()
	live, offline := m.Cover(m.Cells()), must(estimator.Classifier("gpr", s, classify.Options{}))(labels)(m.Cells())
	if !slices.Equal(live.Mean, offline.Shares) || !slices.Equal(live.Variance, offline.Variance) {
		t.Error("they differ by", furthest(live.Mean, offline.Shares))
	}
}

func TestPointLabelsOfAMixedSeabedGiveGoodCoverAndHonestIntervals(t *testing.T) {
	s, _, _ := rockyPatches()
	rng := rand.New(rand.NewPCG(2, 2))
	rock := func(cell int) float64 { return 0.2 + 0.15*math.Sin(float64(cell%96)/9)*math.Cos(float64(cell/96)/11) }
	var labels []classify.Label
	for _, cell := range rng.Perm(s.Grid.Cells())[:600] {
		seen := float32(math.Floor(rock(cell) + rng.Float64()))
		labels = append(labels, classify.Label{At: s.Grid.Centre(cell), Shares: []float32{1 - seen, seen}})
	}
	score := func(name string) (rmse, sd float64) {
		p := must(estimator.Classifier(name, s, classify.Options{}))(labels)(s.MappedCells())
		for cell := range p.Class {
			rmse += math.Pow(float64(p.Shares[2*cell+1])-rock(cell), 2) / float64(len(p.Class))
			sd += float64(p.Variance[2*cell+1]) / float64(len(p.Class))
		}
		return math.Sqrt(rmse), math.Sqrt(sd)
	}
	rmse, sd := score("default")
	if live, _ := score("gpr"); rmse > 1.03*live || sd < 0.8*rmse || sd > 1.7*rmse {
		t.Errorf("RMSE %.3f with a deviation of %.3f; the live map's RMSE is %.3f", rmse, sd, live)
	}
}
