package table

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
)

// Library is a set of spectra of known cover.
type Library struct {
	Classes     []string
	Wavelengths []float64   // nm, ascending
	Cover       [][]float32 // by row, then class; each row sums to 1
	Spectra     [][]float32 // by row, then wavelength
	// Names takes the place of Classes and Cover if each spectrum is of one thing.
	Names []string
}

var libraryHeader = wanted{
	matches: func(columns []string) bool {
		// More than one wavelength, so that a title such as "Survey,2021" is passed over.
		first := slices.IndexFunc(columns, isWavelength)
		return first >= 0 && slices.ContainsFunc(columns[first+1:], isWavelength)
	},
	needs:    "a column per class and a column per wavelength",
	rowNames: true,
}

// ReadLibrary reads a table with a column per wavelength, and either a column
// per class, holding fractions or percentages of cover, or a column of labels.
// It also reads one with a row per wavelength and a named column per spectrum.
// No value may be missing. A folder is one of spectrometers' exports.
func ReadLibrary(path string) (*Library, error) {
	var text []byte
	if !isFolder(path) {
		var err error
		if text, err = readText(path); err != nil {
			return nil, err
		}
	}
	if text == nil || isOcean(text) {
		return exportedLibrary(path, text)
	}
	s, err := findSheet(path, text, libraryHeader)
	var library *Library
	if err == nil {
		library, err = s.library()
	}
	// This form comes second, as a title can look like its header.
	if err != nil {
		if s, other := findSheet(path, text, columnsHeader); other == nil {
			if library, err = s.spectraInColumns(s.present); err == nil {
				if i := Outlier(library.Spectra); i >= 0 {
					return nil, s.fault(0, "column %.40q: %v", library.Names[i], ErrOutlier)
				}
			}
		}
	}
	return library, err
}

// exportedLibrary names each spectrum after its file. Outliers are left for the
// caller to find once it has chosen wavelengths, as a detector's ends are noise.
func exportedLibrary(path string, text []byte) (*Library, error) {
	e, err := readExports(path, text)
	if err != nil {
		return nil, err
	}
	for i, name := range e.Names {
		e.Names[i] = strings.TrimSuffix(name, filepath.Ext(name))
	}
	return &e.Library, nil
}

// present reads a reflectance that may not be missing.
func (s *sheet) present(r row, column int) (float64, error) {
	v, err := s.reflectance(r, column)
	if math.IsNaN(v) {
		return s.required(r, column)
	}
	return v, err
}

func (s *sheet) library() (*Library, error) {
	bands, wavelengths, err := s.wavelengths()
	if err != nil {
		return nil, err
	}
	labels := slices.Concat(matching(s.columns, labelKey), matching(s.columns, classKey))
	columns, classes, err := s.classColumns(slices.Concat(bands, labels))
	if err != nil {
		return nil, err
	}
	library := &Library{Classes: classes, Wavelengths: wavelengths}
	if len(classes) == 0 {
		labels = slices.Concat(labels, matching(s.columns, nameKey), matching(s.columns, unnamedKey))
	}
	switch {
	case len(classes) < 2 && len(labels) > 0:
		library.Classes = nil
	case len(classes) == 0:
		return nil, s.fault(s.headerLine, "has no column of cover for a class, and none of labels")
	}
	var lines []int
	err = s.each(len(columns)+len(bands), func(r row) error {
		if library.Classes == nil {
			if len(columns) > 0 && isNumber(r.cells[columns[0]]) {
				return s.fault(r.line, "column %.40q holds numbers, but is not a wavelength: rename or remove it", classes[0])
			}
			name, err := s.spectrumName(r, labels[0])
			if library.Names = append(library.Names, name); err != nil {
				return err
			}
		} else {
			cover, err := s.cover(r, columns)
			if library.Cover = append(library.Cover, cover); err != nil {
				return err
			}
		}
		spectrum, err := numbers(r, bands, s.present)
		library.Spectra = append(library.Spectra, spectrum)
		lines = append(lines, r.line)
		return err
	})
	if err != nil {
		return nil, err
	}
	if i := Outlier(library.Spectra); i >= 0 {
		return nil, s.fault(lines[i], "%v", ErrOutlier)
	}
	return library, nil
}

// outlying is well beyond the ratio of the whitest sand to a typical seabed.
const outlying = 50

// ErrOutlier says what is wrong with the spectrum that [Outlier] finds.
var ErrOutlier = fmt.Errorf("its values reach over %d times those of the other spectra: remove a fill value, or put it on their scale", outlying)

// Outlier returns the first spectrum that is on another scale than most, or -1.
func Outlier(spectra [][]float32) int {
	sizes := make([]float32, len(spectra))
	for i, spectrum := range spectra {
		sizes[i] = max(slices.Max(spectrum), -slices.Min(spectrum))
	}
	typical := slices.Sorted(slices.Values(sizes))[len(sizes)/2]
	return slices.IndexFunc(sizes, func(size float32) bool { return size > outlying*typical })
}
