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
	err = s.each(len(columns)+len(bands), func(r row) error {
		cover, err := s.cover(r, columns)
		if err != nil {
			return err
		}
		spectrum, err := numbers(r, bands, s.required)
		library.Cover, library.Spectra = append(library.Cover, cover), append(library.Spectra, spectrum)
		return err
	})
	if err != nil {
		return nil, err
	}
	return library, nil
}
