package prepare

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"reefnode/estimator"
	"reefnode/models/onnx"
	"reefnode/models/train"
	"reefnode/site"
	"reefnode/site/table"
)

// addModels sets the classes, and fits the spectral models if there is a library.
func addModels(s *site.Site, o Options) (*table.Library, error) {
	if o.Library == "" {
		s.Classes = o.Classes
		return nil, checkClasses(o.Classes)
	}
	library, err := table.ReadLibrary(o.Library)
	if err != nil {
		return nil, err
	}
	if s.Spectral, err = fitLibrary(library, o); err != nil {
		return nil, fmt.Errorf("%s: %w", o.Library, err)
	}
	s.Classes = library.Classes
	return library, nil
}

func checkClasses(classes []string) error {
	if len(classes) == 1 || len(classes) > site.MaxClasses {
		return fmt.Errorf("a site has from 2 to %d classes, not %d", site.MaxClasses, len(classes))
	}
	for i, name := range classes {
		if name == "" || slices.ContainsFunc(classes[:i], func(other string) bool { return strings.EqualFold(name, other) }) {
			return fmt.Errorf("the class name %q is empty or repeated", name)
		}
	}
	return nil
}

func fitLibrary(library *table.Library, o Options) (*site.Spectral, error) {
	if len(o.Classes) > 0 {
		if err := pickClasses(library, o.Classes); err != nil {
			return nil, err
		}
	}
	if err := checkClasses(library.Classes); err != nil {
		return nil, err
	}
	spectral := &site.Spectral{Wavelengths: library.Wavelengths, Dimmest: math.MaxFloat32, Rows: len(library.Spectra)}
	scaled := make([][]float32, len(library.Spectra))
	for i, spectrum := range library.Spectra {
		top := slices.Max(spectrum)
		spectral.Peak, spectral.Dimmest = max(spectral.Peak, top), min(spectral.Dimmest, top)
		scaled[i] = slices.Clone(spectrum)
		estimator.MinMax(scaled[i])
	}
	if spectral.Peak <= 0 {
		return nil, errors.New("its spectra have no positive values")
	}
	var err error
	if spectral.Models, spectral.Endmembers, err = fit(library.Spectra, library.Cover, o.Features, o.Seed); err != nil {
		return nil, err
	}
	spectral.Paper, _, err = fit(scaled, library.Cover, estimator.PaperFeatures, o.Seed)
	return spectral, err
}

// pickClasses puts the library's classes in the order asked for.
func pickClasses(library *table.Library, classes []string) error {
	from := make([]int, len(classes))
	for i, name := range classes {
		from[i] = slices.IndexFunc(library.Classes, func(have string) bool { return strings.EqualFold(have, name) })
	}
	if len(classes) != len(library.Classes) || slices.Contains(from, -1) {
		return fmt.Errorf("its classes are %s, but --classes gives %s", strings.Join(library.Classes, ","), strings.Join(classes, ","))
	}
	library.Classes = classes
	for _, row := range library.Cover {
		was := slices.Clone(row)
		for i, j := range from {
			row[i] = was[j]
		}
	}
	return nil
}

// AssumedError is the least error granted to an unmixer from a small library.
// Tested on mixtures of the few spectra that it knows, it would seem perfect.
const AssumedError = 0.15

// SmallLibrary reports whether a library has too few rows to show how its
// classes vary.
func SmallLibrary(rows, classes int) bool { return rows < 10*classes }

func fit(spectra, cover [][]float32, features int, seed uint64) (site.Models, [][]float32, error) {
	fitted, err := train.FitSpectral(spectra, cover, features, seed)
	if err != nil {
		return site.Models{}, nil, err
	}
	encoder, err := onnx.Load(fitted.Encoder)
	if err != nil {
		return site.Models{}, nil, err
	}
	if SmallLibrary(len(cover), len(cover[0])) {
		for class, rmse := range fitted.CoverRMSE {
			fitted.CoverRMSE[class] = max(rmse, AssumedError)
		}
	}
	return site.Models{
		Features: encoder.Outputs(), CoverRMSE: fitted.CoverRMSE,
		Encoder: fitted.Encoder, Decoder: fitted.Decoder, Unmixer: fitted.Unmixer,
	}, fitted.Endmembers, nil
}
