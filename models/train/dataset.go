package train

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"reefnode/models/chain"
	"reefnode/models/onnx"
	"reefnode/models/unmix"
)

// networkComponents is how many principal components of a spectrum a network is
// trained on. They hold all but its noise, and make the cost the same at any
// number of bands.
const networkComponents = 16

// dataset is a library's spectra, divided for training.
type dataset struct {
	rows              []example // the library's own
	training, heldOut []example // with any mixtures that fill it out
}

// scaled returns the same rows under a scaling. Mixtures were made before it,
// as light mixes before a spectrum is scaled.
func (d *dataset) scaled(name string) (*dataset, error) {
	scaling, err := chain.ParseScaling(name)
	if err != nil || name == "" || name == "none" {
		return d, err
	}
	apply := func(rows []float32) []float32 {
		for row := range slices.Chunk(rows, len(d.rows[0].features)) {
			scaling.Apply(row)
		}
		return rows
	}
	return &dataset{through(apply, d.rows), through(apply, d.training), through(apply, d.heldOut)}, nil
}

// spreadOf measures an encoder's features over the library. A few pure rows may
// agree by chance where their mixtures do not, so those can widen it. A feature
// that never varies gets an sd of 1, and so stays 0.
func (d *dataset) spreadOf(encode stage) (spread, error) {
	s := spreadOf(through(encode, d.rows))
	if fewMixed(d.rows) {
		for j, sd := range spreadOf(through(encode, d.heldOut)).sd {
			s.sd[j] = max(s.sd[j], sd)
		}
	}
	switch top := slices.Max(s.sd); {
	case !(top <= math.MaxFloat32):
		return s, errors.New("the encoder's features are not all finite")
	case top == 0:
		return s, errors.New("the encoder gives the same features for every spectrum")
	}
	for j, sd := range s.sd {
		if sd == 0 {
			s.sd[j] = 1
		}
	}
	return s, nil
}

// reconstruction returns each row's mean squared error after encoding and decoding.
func reconstruction(encoder, decoder layers, rows []example) []float64 {
	var b batch
	b.fill(rows)
	return squaredErrors(decoder.stage()(encoder.stage()(b.features)), b.features, encoder[0].In)
}

// linearDecoder fits the affine map from features to spectra by least squares.
// The ridge lets it pass over a feature that is constant, or repeats another.
func linearDecoder(features, spectra []example) (onnx.Layer, error) {
	d, bands := len(features[0].features), len(spectra[0].features)
	gram, moments := mat.NewSymDense(d+1, nil), mat.NewDense(d+1, bands, nil)
	for i, e := range features {
		z := matrix([][]float32{append(slices.Clip(e.features), 1)}).RowView(0)
		gram.SymRankOne(gram, 1, z)
		moments.RankOne(moments, 1, z, matrix([][]float32{spectra[i].features}).RowView(0))
	}
	for j := range d {
		gram.SetSym(j, j, gram.At(j, j)+1e-6*float64(len(features)))
	}
	var solution mat.Dense
	if err := solution.Solve(gram, moments); err != nil {
		return onnx.Layer{}, errors.New("no decoder can be fitted to the encoder's features")
	}
	all := narrow(solution.RawMatrix().Data)
	return onnx.Layer{In: d, Out: bands, Weights: all[:d*bands], Bias: all[d*bands:]}, nil
}

// eachLinear unmixes rows by each method, with the endmembers of the training
// set, and visits their abundances, row after row.
func (d *dataset) eachLinear(rows []example, visit func(method string, abundances []float32)) error {
	lib, err := libraryOf(d.training)
	if err != nil {
		return err
	}
	endmembers, err := fitEndmembers(lib)
	if err != nil {
		return err
	}
	classes := len(endmembers)
	for _, method := range unmix.Methods {
		solver, err := unmix.New(method, endmembers)
		if err != nil {
			return err
		}
		abundances := make([]float32, len(rows)*classes)
		for i, e := range rows {
			solver.Solve(abundances[i*classes:][:classes], e.features)
		}
		visit(method, abundances)
	}
	return nil
}

// basisOf returns the components of some spectra that networks are trained on.
func basisOf(rows []example) (*pca, error) {
	lib, err := libraryOf(rows)
	if err != nil {
		return nil, err
	}
	return fitPCA(lib, networkComponents)
}
