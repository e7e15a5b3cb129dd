package train

import (
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"reefnode/internal/vec"
	"reefnode/models/chain"
	"reefnode/models/unmix"
)

// A challenger must have less than this share of the holder's validation error.
// Less is within what another split or seed gives.
const clearWin = 0.9

// Trial is a candidate's error on the held-out rows.
type Trial struct {
	Encoder  string `json:"encoder"`
	Features int    `json:"features"`
	Unmixer  string `json:"unmixer"`
	// SpectrumRMSE is of a spectrum encoded and decoded, in the scaled units.
	SpectrumRMSE float64 `json:"spectrum_rmse"`
	CoverRMSE    float64 `json:"cover_rmse"`
	Chosen       bool    `json:"chosen"`
}

type candidate struct {
	Trial
	encode                    stage
	encoder, decoder, unmixer layers
	rmse                      []float64 // of each class's cover
}

// farthest returns the spectrum, scaled, whose features are largest among the
// first few hundred. A reference is checked relative to its size, and near the
// library's mean there is only rounding.
func (k candidate) farthest(spectra [][]float32, scaling chain.Scaling) (spectrum, features []float32) {
	for _, row := range spectra[:min(len(spectra), 500)] {
		row = slices.Clone(row)
		scaling.Apply(row)
		if z := k.encode(row); features == nil || vec.Dot(z, z) > vec.Dot(features, features) {
			spectrum, features = row, slices.Clone(z)
		}
	}
	return spectrum, features
}

// contest fits the candidates that Options allow, and picks one.
type contest struct {
	Options
	raw, scaled *dataset
	basis       *pca   // of the scaled spectra
	spread      spread // of an imported encoder's features
	rng         *rand.Rand
	trials      []Trial
}

func (c *contest) run() (best candidate, err error) {
	if c.scaled, err = c.raw.scaled(c.Scaling); err != nil {
		return best, err
	}
	if c.Encode != nil {
		best, err = c.imported()
	} else {
		best, err = c.trained()
	}
	// On mixtures that were made linearly, a linear method would always win.
	if err == nil && c.Unmixer == Best && !fewMixed(c.raw.rows) {
		best, err = c.challengeLinearly(best)
	}
	if i := slices.Index(c.trials, best.Trial); i >= 0 {
		c.trials[i].Chosen = true
	}
	return best, err
}

func (c *contest) trained() (best candidate, err error) {
	if c.basis, err = basisOf(c.scaled.rows); err != nil {
		return best, err
	}
	if c.Encoder != VAE {
		p := c.basis.leading(c.Features)
		best = c.withUnmixer(c.codec(PCA, layers{p.encoder()}, layers{p.decoder()}))
		if c.Encoder == PCA || fewMixed(c.raw.rows) || !c.leavesStructure(best) {
			return best, nil
		}
	}
	encoder, decoder, err := c.scaled.fitVAE(c.basis, c.Features, min(c.Checks, vaeChecks), c.rng)
	if err != nil {
		return best, err
	}
	vae := c.withUnmixer(c.codec(VAE, encoder, decoder))
	// The VAE must be clearly better at one job, and no worse at the other.
	spectrum, cover := vae.SpectrumRMSE/best.SpectrumRMSE, (vae.CoverRMSE+1e-9)/(best.CoverRMSE+1e-9)
	if c.Encoder == VAE || min(spectrum, cover) < clearWin && max(spectrum, cover) <= 1 {
		return vae, nil
	}
	return best, nil
}

// leavesStructure reports whether a VAE could clearly beat these components. It
// sees only the basis, so can do no better than the whole of that.
func (c *contest) leavesStructure(p candidate) bool {
	whole := c.codec(PCA, layers{c.basis.encoder()}, layers{c.basis.decoder()})
	return whole.SpectrumRMSE < clearWin*clearWin*p.SpectrumRMSE
}

func (c *contest) codec(method string, encoder, decoder layers) candidate {
	return candidate{
		Trial:  Trial{Encoder: method, Features: decoder[0].In, SpectrumRMSE: rootMean(reconstruction(encoder, decoder, c.scaled.heldOut))},
		encode: encoder.stage(), encoder: encoder, decoder: decoder,
	}
}

// withUnmixer gives a candidate its network, unless the user has one, and enters it.
func (c *contest) withUnmixer(k candidate) candidate {
	if k.Unmixer = Imported; c.Unmixer != Imported {
		k.Unmixer = MLP
		if c.OnSpectra {
			k.unmixer, k.rmse = c.scaled.fitOnSpectra(c.basis, c.Checks, c.rng)
		} else {
			k.unmixer, k.rmse = c.scaled.fitUnmixer(k.encode, c.Checks, c.rng)
		}
		k.CoverRMSE = overall(k.rmse)
	}
	c.trials = append(c.trials, k.Trial)
	return k
}

func (d *dataset) fitUnmixer(encode stage, checks int, rng *rand.Rand) (layers, []float64) {
	net, rmse := fitUnmixer(through(encode, d.training), through(encode, d.heldOut), checks, rng)
	return net.layers, rmse
}

func (d *dataset) fitOnSpectra(basis *pca, checks int, rng *rand.Rand) (layers, []float64) {
	project := basis.softened().encoder()
	net, rmse := d.fitUnmixer(layers{project}.stage(), checks, rng)
	return net.after(project), rmse
}

func overall(classRMSE []float64) float64 {
	return rootMean(floats.MulTo(make([]float64, len(classRMSE)), classRMSE, classRMSE))
}

// imported fits a decoder and an unmixer to the standardised features of the
// user's encoder, then folds the standardising into them.
func (c *contest) imported() (k candidate, err error) {
	var features []float32
	raw := func(spectra []float32) []float32 {
		features = c.Encode.Run(features, spectra)
		return features
	}
	if c.spread, err = c.raw.spreadOf(raw); err != nil {
		return k, err
	}
	standardiser := c.spread.standardiser(c.Encode.Out)
	standardise := layers{standardiser}.stage()
	k.Encoder, k.Features = Imported, c.Encode.Out
	k.encode = func(spectra []float32) []float32 { return standardise(raw(spectra)) }
	decoder, err := linearDecoder(through(k.encode, c.raw.training), c.raw.training)
	if err != nil {
		return k, err
	}
	var held batch
	held.fill(c.raw.heldOut)
	k.SpectrumRMSE = rootMean(squaredErrors(layers{decoder}.stage()(k.encode(held.features)), held.features, decoder.Out))
	k = c.withUnmixer(k)
	if k.encode, k.decoder = raw, (layers{decoder}).after(standardiser); k.unmixer != nil {
		k.unmixer = k.unmixer.after(standardiser)
	}
	return k, nil
}

// challengeLinearly lets least squares take the network's place.
func (c *contest) challengeLinearly(best candidate) (candidate, error) {
	var held batch
	held.fill(c.raw.heldOut)
	toBeat, classes := clearWin*best.CoverRMSE, len(best.rmse)
	err := c.raw.eachLinear(c.raw.heldOut, func(method string, cover []float32) {
		for row := range slices.Chunk(cover, classes) {
			unmix.Fractions(row)
		}
		k := best
		k.Unmixer, k.unmixer, k.rmse = method, nil, classRMSE(cover, held.cover, classes)
		k.CoverRMSE = overall(k.rmse)
		if c.trials = append(c.trials, k.Trial); k.CoverRMSE < toBeat {
			best, toBeat = k, k.CoverRMSE
		}
	})
	return best, err
}
