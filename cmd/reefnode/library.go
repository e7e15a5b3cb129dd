package main

import (
	"fmt"
	"os"

	"github.com/spf13/pflag"

	"reefnode/models/chain"
	"reefnode/models/train"
	"reefnode/prepare"
	"reefnode/prepare/library"
)

func libraryFlags(f *pflag.FlagSet, path, cover *string, classes *[]string, wavelengths *[]float64) {
	f.StringVar(path, "library", "", "`file` of spectra of known cover: a CSV of mixtures or pure spectra, an ENVI library, or a raster")
	f.StringVar(cover, "library-cover", "", "`raster` with a band per class, if --library is a raster of spectra")
	f.StringSliceVar(classes, "classes", nil, "class `names`: in place of a library's, or to order them, or to pick among its pure spectra")
	f.Var(&value{kind: "NM,...", set: func(s string) error {
		more, err := library.ParseWavelengths(s)
		*wavelengths = append(*wavelengths, more...)
		return err
	}}, "wavelengths", "wavelengths to work on, as a list or FIRST:LAST:COUNT (default: the models', or the library's)")
}

func ownModelFlags(f *pflag.FlagSet, m *prepare.OwnModels) {
	declare := func(role string, model *prepare.OwnModel, does string) {
		f.StringVar(&model.Path, role, "", "your own ONNX `model` from "+does)
		f.StringSliceVar(&model.Reference, role+"-reference", nil, "an input and the answer to check it by: `IN,OUT`, each .npy or bare float32")
	}
	declare(chain.Encoder, &m.Encoder, "a spectrum to features")
	declare(chain.Decoder, &m.Decoder, "those features to a spectrum")
	declare(chain.Unmixer, &m.Unmixer, "a spectrum, or those features, to cover")
	f.Var(choice(&m.UnmixerTakes, chain.Spectra, chain.Features), "unmixer-takes", "what the unmixer takes (default: by its width)")
	f.StringVar(&m.Scaling, "scaling", "", "`how` spectra were scaled for your models: none, minmax, unit, or a factor such as 100")
}

func warnOfSmallLibrary(rows int) {
	fmt.Fprintf(os.Stderr, "The library's %d spectra are too few to measure the unmixer's error, so it is taken as at least %g.\n", rows, train.AssumedError)
}
