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
	header("library", "task", "ours, ms", "scikit-learn, ms", "times as fast", "our RMSE", "its RMSE")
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
		var fitted []*train.Spectral
		ms := meanMS(func(seed uint64) { fitted = append(fitted, must(train.FitSpectral(l.Spectra, l.Cover, 6, seed))) })
		rmse := 0.0
		for _, f := range fitted {
			rmse += l.test(f) / trainingRounds
		}
		for _, task := range [][2]string{{"alike", "PCA and MLP, its settings like ours"}, {"defaults", "PCA and MLP, its defaults"}} {
			peer := askScript("training.py", task[0], l)
			row(name, task[1], math.Round(ms), math.Round(peer.MS), fmt.Sprintf("%.1f", peer.MS/ms), fmt.Sprintf("%.3f", rmse), fmt.Sprintf("%.3f", peer.RMSE))
		}

		pixels := must(library.Source{Path: in("spectra.tif"), Cover: in("cover.tif"), Rows: 30_000}.Read())
		ms = meanMS(func(seed uint64) { must(train.Select(pixels, train.PaperRows, seed)) })
		peer := askScript("training.py", "select", lesson{Library: *pixels, Rounds: trainingRounds, Count: train.PaperRows})
		row(name, fmt.Sprintf("k-means++, %d of %d", train.PaperRows, len(pixels.Spectra)), math.Round(ms), math.Round(peer.MS), fmt.Sprintf("%.1f", peer.MS/ms), "", "")
	}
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
