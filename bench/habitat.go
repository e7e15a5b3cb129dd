package main

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"reefnode/estimator"
	"reefnode/models/classify"
	"reefnode/prepare"
	"reefnode/site"
	"reefnode/site/geo"
	"reefnode/site/table"
)

// labelled is a public site with its labels.
type labelled struct {
	name    string
	rasters []string // elevation, then any backscatter
	block   float64
	site    *site.Site
	labels  []classify.Label
	places  []geo.LatLon
}

func labelledSites() []*labelled {
	open := func(name, folder, file, column string, block float64, rasters ...string) *labelled {
		l, o := &labelled{name: name, block: block}, prepare.Defaults()
		for _, r := range rasters {
			l.rasters = append(l.rasters, filepath.Join(*dataDir, folder, r))
		}
		o.Depth, o.DepthPositive, o.Priors = l.rasters[0], "up", l.rasters[len(rasters)-1:]
		rows := must(table.ReadLabels(filepath.Join(*dataDir, folder, file), table.Options{LabelColumn: column}))
		l.site = must(prepare.Build(o))
		l.site.Classes = rows.Classes
		for i, at := range rows.Positions {
			if _, mapped := l.site.MappedCell(l.site.Grid.Project(at)); mapped {
				l.labels, l.places = append(l.labels, classify.Label{At: l.site.Grid.Project(at), Shares: rows.Values[i]}), append(l.places, at)
			}
		}
		return l
	}
	return []*labelled{
		open("Eriboll", "eriboll-substrate", "Loch_Eriboll_substratum_combine_cob_boulder.csv", "Substratum1", 500, "bathy_derived.tif"),
		open("Fernandina", "fernandina-mbes", "ground_truth_samples_removed.csv", "Class", 50, "depth_crop_derived.tif", "backscatter_crop_derived.tif"),
	}
}

// folds returns five folds of blocks for each of some origins.
func (l *labelled) folds(firstSeed, origins int) (all [][]int) {
	for i := range origins {
		all = append(all, classify.BlockFolds(l.site.Grid, l.labels, 5, l.block, uint64(firstSeed+i)))
	}
	return all
}

func (l *labelled) f1(learn classify.Learner, origins [][]int) (each []float64) {
	for _, folds := range origins {
		each = append(each, must(classify.CrossValidate(context.Background(), learn, l.site.Grid, l.labels, folds)).Hard.MacroF1())
	}
	return each
}

// forest has scikit-learn's random forest predict the same folds, as it does, and
// then picking its classes as the default does.
func (l *labelled) forest(origins [][]int) (plain, favouring []float64) {
	var classes []int
	for _, label := range l.labels {
		classes = append(classes, classify.Greatest(label.Shares))
	}
	f1 := askScript("habitat.py", "forest", map[string]any{"Rasters": l.rasters, "Places": l.places, "Classes": classes, "Folds": origins}).Gains
	return f1[:len(origins)], f1[len(origins):]
}

// habitat compares the default and the live map with the random forest, on 20 origins of blocks.
func habitat() {
	header("site", "labels", "classifier", "macro F1", "SD over origins", "over the forest")
	for _, l := range labelledSites() {
		origins := l.folds(1, 20)
		forest, favouring := l.forest(origins)
		show := func(name string, f1 []float64) {
			mean, sd := stat.MeanStdDev(f1, nil)
			row(l.name, len(l.labels), name, fmt.Sprintf("%.3f", mean), fmt.Sprintf("%.3f", sd), fmt.Sprintf("%+.1f%%", 100*mean/stat.Mean(forest, nil)-100))
		}
		show("random forest", forest)
		show("forest, favouring rare classes", favouring)
		for _, name := range []string{"default", "gpr"} {
			show(name, l.f1(must(estimator.Classifier(name, l.site, classify.Options{Seed: 1})), origins))
		}
	}
}

// pointLabels checks the classifiers on scenes that have a true cover. Each label
// is the class under one random point.
func pointLabels() {
	header("scene", "labels", "classifier", "macro F1", "cover RMSE", "greatest error in a total", "held by 90% intervals")
	for _, s := range []*scene{lizard(), generated(*firstSeed+1, 70)} {
		for _, count := range []int{100, 600} {
			for _, name := range []string{"default", "gpr"} {
				learn, sums, repeats := must(estimator.Classifier(name, s.World.Site, classify.Options{Seed: 1})), make([]float64, 4), min(*draws, 4)
				for seed := range repeats {
					rng := rand.New(rand.NewPCG(uint64(seed), 20))
					var labels []classify.Label
					for _, x := range s.draw(rng, count) {
						labels = append(labels, classify.Label{At: x.at, Shares: points(s.Truth.CoverAt(x.at), 1, rng)})
					}
					p := learn(labels)(s.scorer.Cells)
					cover, totals, held := estimator.Moments{Width: p.Classes, Mean: p.Shares}, make([]float64, p.Classes), 0.0
					classes := estimator.Moments{Width: p.Classes, Mean: make([]float32, len(p.Shares))}
					for cell, class := range p.Class {
						classes.Mean[cell*p.Classes+class] = 1
					}
					for i, truth := range s.scorer.Cover {
						miss := float64(p.Shares[i] - truth)
						if totals[i%p.Classes] += miss / float64(len(p.Class)); miss*miss <= estimator.Z90*estimator.Z90*float64(p.Variance[i]) {
							held += 1 / float64(len(p.Shares))
						}
					}
					floats.AddScaled(sums, 1/float64(repeats), []float64{s.scorer.MacroF1(classes), s.scorer.CoverRMSE(cover), floats.Norm(totals, math.Inf(1)), held})
				}
				row(s.name, count, name, fmt.Sprintf("%.3f | %.3f | %.3f | %.2f", sums[0], sums[1], sums[2], sums[3]))
			}
		}
	}
}
