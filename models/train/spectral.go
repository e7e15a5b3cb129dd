package train

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"math"
	"math/rand/v2"
	"slices"

	"reefnode/models/card"
	"reefnode/models/chain"
	"reefnode/models/onnx"
	"reefnode/site"
	"reefnode/site/table"
)

// The methods, beside those of package unmix. Best picks by validation error.
const (
	Best     = "best"
	PCA      = "pca"
	VAE      = "vae"
	MLP      = "mlp"
	Imported = "imported"
)

// MaxFeatures is the most that an encoder can be trained to give.
const MaxFeatures = networkComponents

// PaperRows is how many spectra the paper selects for its comparisons.
const PaperRows = 3000

// Options say which models to fit.
type Options struct {
	Features int
	Encoder  string // Best, PCA or VAE
	// Unmixer is Best, MLP, or Imported if none is wanted.
	Unmixer string
	// OnSpectra gives the network the spectrum, not its features.
	OnSpectra bool
	Scaling   string // as [chain.ParseScaling] reads it
	// Encode, if set, is the user's encoder, and stands for the three fields
	// above it. The models that are fitted take its features as they are.
	Encode *chain.Stage
	Seed   uint64

	// Checks bounds each network's training, in hundreds of steps; 0 is 60.
	Checks int
}

// Spectral is the set of models fitted to one library.
type Spectral struct {
	// Models carry their cards. Encoder is empty if it was imported.
	site.Models
	// Endmembers has each class's spectrum, by least squares. It may dip below
	// zero for a class that the library never shows nearly pure.
	Endmembers [][]float32
	// FeatureMean and FeatureSD are those of an imported encoder.
	FeatureMean, FeatureSD []float32
	// Trials are the candidates, with their validation errors.
	Trials []Trial
}

// FitSpectral fits principal components, and a network that unmixes them.
func FitSpectral(spectra, cover [][]float32, features int, seed uint64) (*Spectral, error) {
	return Fit(&table.Library{Spectra: spectra, Cover: cover}, Options{Features: features, Encoder: PCA, Unmixer: MLP, Seed: seed})
}

// Fit fits models to a library.
//
// The features have zero mean and unit variance over the library. There are
// fewer than asked for if it varies in fewer directions. A library that is
// small, or shows hardly any mixtures, is filled out with linear mixtures of its
// rows.
func Fit(from *table.Library, o Options) (*Spectral, error) {
	if o.Encode == nil && (o.Features < 1 || o.Features > MaxFeatures) {
		return nil, fmt.Errorf("cannot fit %d features", o.Features)
	}
	lib, err := newLibrary(from.Spectra, from.Cover)
	if err != nil {
		return nil, err
	}
	o.Checks = cmp.Or(o.Checks, maxChecks)
	c := &contest{Options: o, raw: &dataset{rows: lib.examples()}, rng: rand.New(rand.NewPCG(o.Seed, 0))}
	c.raw.training, c.raw.heldOut = split(lib.examples(), c.rng)
	best, err := c.run()
	if err != nil {
		return nil, err
	}
	s := &Spectral{FeatureMean: c.spread.mean, FeatureSD: c.spread.sd, Trials: c.trials}
	if s.Endmembers, err = fitEndmembers(lib); err != nil {
		return nil, err
	}
	if SmallLibrary(len(lib.cover), len(lib.cover[0])) {
		AssumeError(best.rmse)
	}
	return s, s.write(best, from, o)
}

// AssumedError is the least error granted to an unmixer that cannot be tested.
// On mixtures of the few spectra of a small library, it would seem perfect.
const AssumedError = 0.15

// AssumeError raises each class's error to at least that.
func AssumeError(rmse []float64) {
	for class := range rmse {
		rmse[class] = max(rmse[class], AssumedError)
	}
}

// SmallLibrary reports whether a library has too few rows to show how its
// classes vary.
func SmallLibrary(rows, classes int) bool { return rows < 10*classes }

// Peaks returns the greatest values of the darkest and the brightest spectrum.
func Peaks(spectra [][]float32) (dimmest, brightest float32) {
	dimmest = math.MaxFloat32
	for _, spectrum := range spectra {
		top := slices.Max(spectrum)
		dimmest, brightest = min(dimmest, top), max(brightest, top)
	}
	return dimmest, brightest
}

// write makes the ONNX files. Their cards hold all that a site needs of the
// library, so that they can be used without it.
func (s *Spectral) write(best candidate, from *table.Library, o Options) (err error) {
	s.Features, s.CoverRMSE, s.Method = best.decoder[0].In, best.rmse, best.Encoder+" + "+best.Unmixer
	// The references follow one real spectrum through the chain.
	scaling, _ := chain.ParseScaling(o.Scaling)
	spectrum, features := best.farthest(from.Spectra, scaling)
	var family string
	if best.encoder != nil {
		family = fmt.Sprintf("%s-%08x", best.Encoder, crc32.ChecksumIEEE(onnx.EncodeDense("", best.encoder, nil)))
	}
	seal := func(role, method string, net layers, input []float32, c card.Card) (file []byte) {
		if net == nil || err != nil {
			return nil
		}
		c[card.Role], c[card.Method], c[card.Wavelengths] = role, method, card.List(from.Wavelengths)
		c[card.Scaling], c[card.Family] = cmp.Or(o.Scaling, "none"), family
		c[card.ReferenceInput], c[card.ReferenceOutput] = card.List(input), card.List(net.stage()(input))
		_, file, err = card.Seal(onnx.EncodeDense(role, net, nil), c)
		return file
	}
	dimmest, brightest := Peaks(from.Spectra)
	s.Encoder = seal(chain.Encoder, best.Encoder, best.encoder, spectrum, card.Card{
		card.FeatureMean: "0", card.FeatureSD: "1", card.Peaks: card.List([]float32{dimmest, brightest}),
	})
	s.Decoder = seal(chain.Decoder, best.Encoder, best.decoder, features, card.Card{})
	takes, input := chain.Features, features
	if o.OnSpectra {
		takes, input = chain.Spectra, spectrum
	}
	s.Unmixer = seal(chain.Unmixer, MLP, best.unmixer, input, card.Card{
		card.Takes: takes, card.Classes: card.List(from.Classes), card.CoverRMSE: card.List(s.CoverRMSE),
		card.Endmembers: card.List(slices.Concat(s.Endmembers...)),
	})
	if best.unmixer == nil && best.Unmixer != Imported {
		s.Linear = best.Unmixer
	}
	return err
}
