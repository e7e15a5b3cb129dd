package spectra

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"reefnode/internal/whole"
	"reefnode/models/card"
	"reefnode/models/chain"
	"reefnode/models/train"
	"reefnode/prepare/library"
)

// The files that Run writes; the last three only for a comparison.
const (
	EncoderFile = "encoder.onnx"
	DecoderFile = "decoder.onnx"
	UnmixerFile = "unmixer.onnx"

	PageFile           = "comparison.html"
	ReconstructionFile = "reconstruction.csv"
	UnmixingFile       = "unmixing.csv"
)

// Options say what to train.
type Options struct {
	Library      library.Source
	Method       string // [train.Best], [train.PCA] or [train.VAE]
	Features     int
	Scaling      string
	UnmixerTakes string // [chain.Features] or [chain.Spectra]
	Compare      bool
	Out          string
}

// Defaults returns the options with no library.
func Defaults() Options {
	return Options{Library: library.Source{Seed: 1}, Method: train.Best, Features: 6, Scaling: "none", UnmixerTakes: chain.Features}
}

// Validate names the first option that is out of range, by its flag.
func (o Options) Validate() error {
	switch _, err := chain.ParseScaling(o.Scaling); {
	case err != nil:
		return fmt.Errorf("--scaling: %w", err)
	case o.Features < 1 || o.Features > train.MaxFeatures:
		return fmt.Errorf("--features must be from 1 to %d", train.MaxFeatures)
	case o.Library.Rows != 0 && (o.Library.Rows < 100 || o.Library.Rows > 30_000):
		return errors.New("--rows must be from 100 to 30,000")
	}
	return library.CheckFlag(o.Library.Wavelengths)
}

// Result describes what was written.
type Result struct {
	Library     string            `json:"library"`
	Rows        int               `json:"rows"`
	Classes     []string          `json:"classes"`
	Wavelengths []float64         `json:"wavelengths_nm"`
	Scaling     string            `json:"scaling"`
	Features    int               `json:"features"`
	Method      string            `json:"method"`
	UnmixerRMSE []float64         `json:"unmixer_rmse"`
	Trials      []train.Trial     `json:"trials"`
	Comparison  *train.Comparison `json:"comparison,omitempty"`
	Files       []string          `json:"files"`
}

type file struct {
	name  string
	write func(io.Writer) error
}

// checkOut keeps a user's own models, which have the same natural names, from being replaced.
func checkOut(dir string) error {
	for _, name := range []string{EncoderFile, DecoderFile, UnmixerFile} {
		if err := card.Replaceable(filepath.Join(dir, name), "train spectra", func(c card.Card) bool { return c[card.Method] != "" }); err != nil {
			return err
		}
	}
	return nil
}

// Run trains the models, and writes all of its files into o.Out or none.
func Run(ctx context.Context, o Options) (*Result, error) {
	if err := checkOut(o.Out); err != nil {
		return nil, err
	}
	l, err := o.Library.Read()
	if err != nil {
		return nil, err
	}
	fitted, err := train.Fit(l, train.Options{
		Features: o.Features, Encoder: o.Method, Unmixer: train.MLP, OnSpectra: o.UnmixerTakes == chain.Spectra,
		Scaling: o.Scaling, Seed: o.Library.Seed,
	})
	if err != nil {
		return nil, whole.Blame(o.Library.Path, err)
	}
	r := &Result{
		Library: filepath.Base(o.Library.Path), Rows: len(l.Spectra), Classes: l.Classes, Wavelengths: l.Wavelengths, Scaling: o.Scaling,
		Features: fitted.Features, Method: fitted.Method, UnmixerRMSE: fitted.CoverRMSE, Trials: fitted.Trials,
	}
	model := func(name string, data []byte) file {
		return file{name, func(w io.Writer) error { _, err := w.Write(data); return err }}
	}
	files := []file{model(EncoderFile, fitted.Encoder), model(DecoderFile, fitted.Decoder), model(UnmixerFile, fitted.Unmixer)}
	if o.Compare {
		if r.Comparison, err = train.Compare(ctx, l, o.Scaling, o.Library.Seed); err != nil {
			return nil, whole.Blame(o.Library.Path, err)
		}
		files = append(files, file{ReconstructionFile, r.writeReconstruction}, file{UnmixingFile, r.writeUnmixing}, file{PageFile, r.writePage})
	}
	for _, f := range files {
		path := filepath.Join(o.Out, f.name)
		if r.Files = append(r.Files, path); whole.Same(path, o.Library.Path) {
			return nil, fmt.Errorf("%s: the results would replace this input: choose another --out", path)
		}
	}
	return r, whole.Folder(o.Out, func(scratch string) error {
		for _, f := range files {
			if err := whole.File(filepath.Join(scratch, f.name), f.write); err != nil {
				return err
			}
		}
		return ctx.Err()
	})
}
