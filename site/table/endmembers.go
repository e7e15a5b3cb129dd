package table

import (
	"cmp"
	"regexp"
	"slices"
)

// These match a column's key.
var (
	nameKey       = regexp.MustCompile(`^name$`)
	unnamedKey    = regexp.MustCompile(`^(unnamed\d*)?$`)
	wavelengthKey = regexp.MustCompile(`^(wavelengths?|wave|wvl|wl|lambda|λ|nm)(nm|[uµμ]m|nanomet(er|re)s?|microns?)?$`)
)

// columnsHeader is that of a column of wavelengths beside named spectra.
var columnsHeader = wanted{matches: func(columns []string) bool {
	return len(columns) > 2 && !slices.ContainsFunc(columns, isWavelength) && wavelengthColumn(columns) >= 0
}}

// wavelengthColumn is the one so named, or else a first that has no name, or else -1.
func wavelengthColumn(columns []string) int {
	return append(slices.Concat(matching(columns, wavelengthKey), matching(columns[:1], unnamedKey)), -1)[0]
}

// spectrumName refuses a number where the column may be only an index.
func (s *sheet) spectrumName(r row, column int) (string, error) {
	k := key(s.columns[column])
	if isNumber(r.cells[column]) && !labelKey.MatchString(k) && !classKey.MatchString(k) {
		return "", s.fault(s.headerLine, "has no column of cover for a class, and none of labels")
	}
	return s.label(r, column)
}

func (s *sheet) spectraInColumns(value func(row, int) (float64, error)) (*Library, error) {
	library := new(Library)
	var columns []int
	across := wavelengthColumn(s.columns)
	for i, column := range s.columns {
		if i == across || bookkeepingKey.MatchString(key(column)) || key(column) == "" {
			continue
		}
		name, err := s.name(s.headerLine, column)
		if err != nil {
			return nil, err
		}
		columns, library.Names = append(columns, i), append(library.Names, name)
	}
	if columns == nil {
		return nil, s.fault(s.headerLine, "has no column named for a class")
	}
	type band struct {
		line   int
		nm     float64
		values []float32
	}
	var bands []band
	err := s.each(len(columns), func(r row) error {
		nm, _ := ParseWavelength(r.cells[across])
		if nm == 0 {
			return s.fault(r.line, "%.40q is not a wavelength, such as 421.04 or 421.04 nm", r.cells[across])
		}
		if isNumber(r.cells[across]) {
			if _, err := s.number(r, across); err != nil {
				return err
			}
		}
		values, err := numbers(r, columns, value)
		bands = append(bands, band{r.line, nm, values})
		return err
	})
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(bands, func(a, b band) int { return cmp.Compare(a.nm, b.nm) })
	library.Spectra = make([][]float32, len(columns))
	for i, b := range bands {
		if i > 0 && b.nm == bands[i-1].nm {
			return nil, s.fault(b.line, "repeats the wavelength of line %d", bands[i-1].line)
		}
		// Row numbers would pass for micrometres.
		if b.nm > maxWavelength {
			return nil, s.fault(b.line, "column %d is not clearly of wavelengths: give them in nm", across+1)
		}
		library.Wavelengths = append(library.Wavelengths, b.nm)
		for j, v := range b.values {
			library.Spectra[j] = append(library.Spectra[j], v)
		}
	}
	return library, nil
}

// maxWavelength is where reflected sunlight ends, in nm.
const maxWavelength = 2999
