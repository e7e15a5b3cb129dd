package table

import (
	"cmp"

	"reefnode/site/geo"
)

// Samples are observations with positions: spectra, or cover by class.
type Samples struct {
	Positions   []geo.LatLon
	Lines       []int       // each row's line in the file, from 1
	Wavelengths []float64   // nm, ascending; set by ReadSpectra
	Classes     []string    // set by ReadLabels
	Values      [][]float32 // by row, then wavelength or class
}

// Options supply what a table's header does not.
type Options struct {
	Columns     []string // names for the columns of a file with no header
	LabelColumn string   // default: "label", or else "class"
	Classes     []string // the order of Values, matched ignoring case; default: those in the file
}

func (o Options) header() wanted {
	w := wanted{needs: "lat and lon", matches: func(columns []string) bool {
		return matching(columns, latitudeKey) != nil && matching(columns, longitudeKey) != nil
	}}
	if len(o.Columns) > 0 {
		w.columns = o.Columns
	}
	return w
}

// ReadSpectra reads lat, lon and a column per wavelength, ignoring any others.
// A missing reflectance becomes NaN.
func ReadSpectra(path string, o Options) (*Samples, error) {
	s, err := readSheet(path, o.header())
	if err != nil {
		return nil, err
	}
	return s.spectra()
}

func (s *sheet) spectra() (*Samples, error) {
	bands, wavelengths, err := s.wavelengths()
	if err != nil {
		return nil, err
	}
	return s.samples(&Samples{Wavelengths: wavelengths}, len(bands), func(r row) ([]float32, error) {
		return numbers(r, bands, s.number)
	})
}

// samples adds to out each row's position and its width values.
func (s *sheet) samples(out *Samples, width int, values func(row) ([]float32, error)) (*Samples, error) {
	lat, latErr := s.only(matching(s.columns, latitudeKey))
	lon, lonErr := s.only(matching(s.columns, longitudeKey))
	if err := cmp.Or(latErr, lonErr); err != nil {
		return nil, err
	}
	err := s.each(width, func(r row) error {
		var p geo.LatLon
		p.Lat, latErr = s.required(r, lat)
		p.Lon, lonErr = s.required(r, lon)
		if err := cmp.Or(latErr, lonErr); err != nil {
			return err
		}
		if err := p.Check(); err != nil {
			return s.fault(r.line, "%v", err)
		}
		v, err := values(r)
		out.Positions, out.Lines, out.Values = append(out.Positions, p), append(out.Lines, r.line), append(out.Values, v)
		return err
	})
	if err != nil {
		return nil, err
	}
	return out, nil
}
