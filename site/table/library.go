package table

import "slices"

// Library is a set of spectra of known cover.
type Library struct {
	Classes     []string
	Wavelengths []float64   // nm, ascending
	Cover       [][]float32 // by row, then class; each row sums to 1
	Spectra     [][]float32 // by row, then wavelength
}

var libraryHeader = wanted{
	matches: func(columns []string) bool {
		// More than one wavelength, so that a title such as "Survey,2021" is passed over.
		first := slices.IndexFunc(columns, isWavelength)
		return first >= 0 && slices.ContainsFunc(columns[first+1:], isWavelength)
	},
	needs: "a column per class and a column per wavelength",
}

// ReadLibrary reads a table with a column per class, holding fractions or
// percentages of cover, and a column per wavelength. No value may be missing.
func ReadLibrary(path string) (*Library, error) {
	s, err := readSheet(path, libraryHeader)
	if err != nil {
		return nil, err
	}
	return s.library()
}

func (s *sheet) library() (*Library, error) {
	bands, wavelengths, err := s.wavelengths()
	if err != nil {
		return nil, err
	}
	columns, classes, err := s.classColumns(bands)
	if err != nil {
		return nil, err
	}
	if len(classes) == 0 {
		return nil, s.fault(s.headerLine, "has no column of cover for a class")
	}
	library := &Library{Classes: classes, Wavelengths: wavelengths}
	var lines []int
	err = s.each(len(columns)+len(bands), func(r row) error {
		cover, err := s.cover(r, columns)
		if err != nil {
			return err
		}
		spectrum, err := numbers(r, bands, s.required)
		library.Cover, library.Spectra = append(library.Cover, cover), append(library.Spectra, spectrum)
		lines = append(lines, r.line)
		return err
	})
	if err != nil {
		return nil, err
	}
	if i := outlier(library.Spectra); i >= 0 {
		return nil, s.fault(lines[i], "its values reach over %d times those of the other spectra: remove a fill value, or put it on their scale", outlying)
	}
	return library, nil
}

// outlying is well beyond the ratio of the whitest sand to a typical seabed.
const outlying = 50

// outlier returns the first spectrum that is on another scale than most, or -1.
func outlier(spectra [][]float32) int {
	sizes := make([]float32, len(spectra))
	for i, spectrum := range spectra {
		sizes[i] = max(slices.Max(spectrum), -slices.Min(spectrum))
	}
	typical := slices.Sorted(slices.Values(sizes))[len(sizes)/2]
	return slices.IndexFunc(sizes, func(size float32) bool { return size > outlying*typical })
}
