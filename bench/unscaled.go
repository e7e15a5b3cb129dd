package main

import (
	"gonum.org/v1/gonum/stat"

	"reefnode/estimator"
	"reefnode/estimator/gp"
	"reefnode/models/onnx"
	"reefnode/models/train"
	"reefnode/site/table"
)

// unscaled is the paper's model without its min-max scaling, and with
// standardised bands. That is not the paper's method, but on some scenes it is
// the harder rival.
type unscaled struct {
	*scene
	encoder, unmixer *onnx.Session
	layout           gp.Layout
	priors           [estimator.PaperFeatures]gp.Hyperprior
}

// newUnscaled pre-trains the model on samples.
func newUnscaled(s *scene, samples []sample) *unscaled {
	library := must(table.ReadLibrary(s.library))
	models := must(train.FitSpectral(library.Spectra, library.Cover, estimator.PaperFeatures, 1))
	u := &unscaled{scene: s, encoder: must(onnx.Load(models.Encoder)).NewSession(), unmixer: must(onnx.Load(models.Unmixer)).NewSession()}

	site := s.World.Site
	in := gp.Inputs{Dims: 2 + len(site.Prior)}
	in.Values = make([]float32, in.Dims*site.Grid.Cells())
	for b, band := range site.Prior {
		var values []float64
		for _, cell := range s.scorer.Cells {
			values = append(values, float64(band.Values[cell]))
		}
		mean, sd := stat.MeanStdDev(values, nil)
		for i, cell := range s.scorer.Cells {
			at, point := site.Grid.Centre(cell), in.Values[cell*in.Dims:]
			point[0], point[1], point[2+b] = float32(at.X-site.Grid.West), float32(site.Grid.North-at.Y), float32((values[i]-mean)/sd)
		}
	}
	u.layout = gp.Layout{Inputs: in, Outputs: 1, Neighbours: 1024}
	for j := range u.priors {
		wide := gp.Hyperprior{Median: &gp.Product{Signal: 1, PlaceLength: 450, LookLength: 3, Noise: 0.3}, Width: 1.5, Freedom: 1, Steps: 30}
		u.priors[j] = wide
		u.priors[j].Median, u.priors[j].Width = gp.Fit(in, wide, u.observations(samples, j)), 0.15
	}
	return u
}

func (u *unscaled) observations(samples []sample, feature int) (all []gp.Observation) {
	for _, x := range samples {
		cell, _ := u.World.Site.Grid.Index(x.at)
		features := make([]float32, estimator.PaperFeatures)
		check(u.encoder.Run(x.spectrum, features))
		all = append(all, gp.Observation{Point: cell, Values: features[feature : feature+1], Noise: 1})
	}
	return all
}

func (u *unscaled) rmse(samples []sample) float64 {
	features := make([]float32, len(u.priors)*len(u.scorer.Cells))
	for j, prior := range u.priors {
		observations := u.observations(samples, j)
		p := gp.New(u.layout, gp.Fit(u.layout.Inputs, prior, observations))
		p.Observe(observations...)
		for i, v := range p.Predict(u.scorer.Cells).Mean {
			features[i*len(u.priors)+j] = v
		}
	}
	cover := make([]float32, len(u.scorer.Cover))
	check(u.unmixer.Run(features, cover))
	return u.scorer.CoverRMSE(estimator.Moments{Mean: cover})
}
