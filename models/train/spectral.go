package train

import (
	"fmt"
	"math/rand/v2"

	"reefnode/models/onnx"
)

// Spectral is the set of models fitted to one library.
type Spectral struct {
	// ONNX models: spectrum to features, features to spectrum, and features to
	// class fractions that sum to 1.
	Encoder, Decoder, Unmixer []byte
	// Explained is the share of the library's spectral variance that is kept.
	Explained float64
	// CoverRMSE is the unmixer's error on held-out rows, for each class.
	CoverRMSE []float64
	// Endmembers has each class's spectrum, by least squares. It may dip below
	// zero for a class that the library never shows nearly pure.
	Endmembers [][]float32
}

// FitSpectral fits models to a library: for each row a spectrum, and the class
// fractions, summing to 1, that gave it.
//
// The features are principal components with zero mean and unit variance over
// the library. There are fewer than asked for if the library varies in fewer
// directions. A library that is small, or shows hardly any mixtures, is filled
// out with linear mixtures of its rows.
func FitSpectral(spectra, cover [][]float32, features int, seed uint64) (*Spectral, error) {
	return fitSpectral(spectra, cover, features, maxChecks, seed)
}

func fitSpectral(spectra, cover [][]float32, features, checks int, seed uint64) (*Spectral, error) {
	if features < 1 {
		return nil, fmt.Errorf("cannot fit %d features", features)
	}
	lib, err := newLibrary(spectra, cover)
	if err != nil {
		return nil, err
	}
	p, err := fitPCA(lib, features)
	if err != nil {
		return nil, err
	}
	endmembers, err := fitEndmembers(lib)
	if err != nil {
		return nil, err
	}
	encoder := p.encoder()
	rng := rand.New(rand.NewPCG(seed, 0))
	training, heldOut := split(lib.encode(encoder), rng)
	unmixer, rmse := fitUnmixer(training, heldOut, checks, rng)
	return &Spectral{
		Encoder:    onnx.EncodeDense("encoder", []onnx.Layer{encoder}, nil),
		Decoder:    onnx.EncodeDense("decoder", []onnx.Layer{p.decoder()}, nil),
		Unmixer:    onnx.EncodeDense("unmixer", unmixer.layers, nil),
		Explained:  p.explained,
		CoverRMSE:  rmse,
		Endmembers: endmembers,
	}, nil
}
