package estimator

import (
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat"

	"reefnode/estimator/gp"
	"reefnode/models/chain"
	"reefnode/site"
)

// PaperFeatures is how many features the paper's model maps.
const PaperFeatures = 3

// preparePaper sets up the model of Candela et al. (2021): spectra from both
// the satellite and the vehicle are min-max scaled, each of a VAE's
// features has a zero-mean process of its own under the product kernel, and cover
// is unmixed from the predicted features. It is exact up to 1,024 sampled cells.
func (m *Map) preparePaper() error {
	s := m.site
	if s.Spectral == nil || s.Spectral.Paper.Features == 0 {
		return errors.New("the paper's model needs a site prepared with --library")
	}
	var err error
	if m.codec, err = loadCodec(s, s.Spectral.Paper); err != nil {
		return err
	}
	layers := minMaxBands(s, m.mapped)
	spread := 1e-6
	for _, layer := range layers {
		spread += stat.PopVariance(known(layer, Thin(m.mapped, statCells)), nil)
	}
	layout := gp.Layout{Inputs: inputs(s, layers), Outputs: 1, Neighbours: 1024}
	// So wide a prior is maximum likelihood in all but name: it only keeps a
	// fit to a handful of samples finite.
	prior := gp.Hyperprior{Width: 1.5, Freedom: 1, Steps: 30, Median: &gp.Product{
		Signal: 1, PlaceLength: 3 * m.patchSize(), LookLength: 1.5 * math.Sqrt(spread), Noise: 0.3,
	}}
	m.assemble = func(m *Map) { m.assemblePaper(layout, prior) }
	return nil
}

func (m *Map) assemblePaper(layout gp.Layout, prior gp.Hyperprior) {
	d := m.site.Spectral.Paper.Features
	m.spectra = newLedger(d, 0.4)
	m.prepare = chain.MinMax
	var scaled, features []float32
	m.encode = func(spectrum []float32) ([]float32, float64) {
		// The encoders of site format 1 have no card to ask for this.
		scaled = append(scaled[:0], spectrum...)
		chain.MinMax(scaled)
		features = m.codec.Encoder.Run(features, scaled)
		return features, 1
	}
	for j := range d {
		c := &channel{name: fmt.Sprintf("paper-%d", j+1), layout: layout, prior: prior, ledger: m.spectra, first: j, scale: []float32{1}}
		m.features = append(m.features, c.attach())
	}
	m.sources = []source{{m.features, withError(m.codec.coverRMSE, func(x Moments) Moments { return carry(&m.codec.Unmixer, x) }), m.codec.coverRMSE}}
}

// Pretrain starts the hyperparameters from a tuning that was fitted to other
// samples of the site. Later refits only fine-tune it, as in the paper.
func (m *Map) Pretrain(t Tuning) {
	for _, c := range m.channels() {
		if fit := t.Channels[c.name]; fit.Product != nil {
			c.prior.Median, c.prior.Width = fit.Product, 0.15
			c.adopt(Fit{})
		}
	}
}

func minMaxBands(s *site.Site, mapped []int) [][]float32 {
	layers := make([][]float32, len(s.Prior))
	for b := range layers {
		layers[b] = make([]float32, s.Grid.Cells())
	}
	spectrum := make([]float32, len(layers))
	for _, cell := range mapped {
		for b, band := range s.Prior {
			spectrum[b] = band.Values[cell]
		}
		chain.MinMax(spectrum)
		for b, v := range spectrum {
			layers[b][cell] = v
		}
	}
	return layers
}
