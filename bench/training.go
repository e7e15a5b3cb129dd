package main

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"time"

	"reefnode/models/chain"
	"reefnode/models/train"
	"reefnode/prepare/library"
	"reefnode/site"
	"reefnode/site/table"
)

const trainingRounds = 5

// lesson is a library, less the fifth of its rows that the models are tested on.
type lesson struct {
	table.Library
	Unseen, Truth [][]float32
	Rounds, Count int
}

// training times PCA and the unmixer, then k-means++, against scikit-learn's.
// Each time is the mean over the seeds, and each error is on unseen rows.
func training() {
	header("library", "task", "scikit-learn, ms", "ours, ms", "its RMSE", "our RMSE", "ours to its RMSE, ms")
	for _, name := range []string{"lizard", "samson"} {
		in := func(file string) string { return filepath.Join(*dataDir, name+"-replay", file) }
		all := must(table.ReadLibrary(in("library.csv")))
		l := lesson{Library: table.Library{Classes: all.Classes, Wavelengths: all.Wavelengths}, Rounds: trainingRounds}
		for i := range all.Spectra {
			if i%5 == 0 {
				l.Unseen, l.Truth = append(l.Unseen, all.Spectra[i]), append(l.Truth, all.Cover[i])
			} else {
				l.Spectra, l.Cover = append(l.Spectra, all.Spectra[i]), append(l.Cover, all.Cover[i])
			}
		}
		ms, rmse := l.learn(0)
		for _, task := range [][2]string{{"alike", "settings like ours"}, {"defaults", "its defaults"}} {
			peer := askScript("training.py", task[0], l)
			// Ours trains on to a lower error, so it is also timed to the peer's.
			equalMS, reached := math.NaN(), math.Inf(1)
			for checks := 1; checks <= 60 && reached > peer.RMSE; checks += 1 + checks/8 {
				equalMS, reached = l.learn(checks)
			}
			row(name, "PCA and MLP, "+task[1], math.Round(peer.MS), speed(ms, peer), fmt.Sprintf("%.3f", peer.RMSE), fmt.Sprintf("%.3f", rmse), speed(equalMS, peer))
		}

		pixels := must(library.Source{Path: in("spectra.tif"), Cover: in("cover.tif"), Rows: 30_000}.Read())
		ms = meanMS(func(seed uint64) { must(train.Select(pixels, train.PaperRows, seed)) })
		peer := askScript("training.py", "select", lesson{Library: *pixels, Rounds: trainingRounds, Count: train.PaperRows})
		row(name, fmt.Sprintf("k-means++, %d of %d", train.PaperRows, len(pixels.Spectra)), math.Round(peer.MS), speed(ms, peer), "", "", "")
	}
}

func speed(ms float64, peer answer) string { return fmt.Sprintf("%.0f (%.1fx)", ms, peer.MS/ms) }

// learn returns the mean time and error of trainings of at most some checks.
func (l lesson) learn(checks int) (ms, rmse float64) {
	var fitted []*train.Spectral
	ms = meanMS(func(seed uint64) {
		o := train.Options{Features: 6, Encoder: train.PCA, Unmixer: train.MLP, Seed: seed, Checks: checks}
		fitted = append(fitted, must(train.Fit(&l.Library, o)))
	})
	for _, f := range fitted {
		rmse += l.test(f) / trainingRounds
	}
	return ms, rmse
}

func meanMS(do func(seed uint64)) float64 {
	start := time.Now()
	for seed := range uint64(trainingRounds) {
		do(seed)
	}
	return time.Since(start).Seconds() * 1e3 / trainingRounds
}

func (l lesson) test(fitted *train.Spectral) float64 {
	c := must(chain.Load(&site.Site{Classes: l.Classes, Spectral: &site.Spectral{Wavelengths: l.Wavelengths}}, fitted.Models))
	spectra := slices.Concat(l.Unseen...)
	return rms(c.Cover(nil, spectra, c.Encoder.Run(nil, spectra)), slices.Concat(l.Truth...))
}
