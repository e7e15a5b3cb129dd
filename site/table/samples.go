package table

import (
	"cmp"
	"math"
	"strconv"

	"reefnode/site/geo"
)

// Samples are observations with positions: spectra, or cover by class.
type Samples struct {
	Positions   []geo.LatLon
	PositionSD  []float64   // metres, from a position_sd column; NaN where there is none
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
// A reflectance that is missing or infinite becomes NaN, and a row of the wrong
// length has no values, so that the caller can reject just that sample.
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
	s.ragged = true
	reflectance := func(r row, column int) (float64, error) {
		v, err := s.number(r, column)
		if err != nil {
			if v, _ := strconv.ParseFloat(r.cells[column], 32); math.IsInf(v, 0) {
				return math.NaN(), nil
			}
		}
		return v, err
	}
	return s.samples(&Samples{Wavelengths: wavelengths}, len(bands), func(r row) ([]float32, error) {
		return numbers(r, bands, reflectance)
	})
}

// samples adds to out each row's position and its width values.
func (s *sheet) samples(out *Samples, width int, values func(row) ([]float32, error)) (*Samples, error) {
	lat, latErr := s.only(matching(s.columns, latitudeKey))
	lon, lonErr := s.only(matching(s.columns, longitudeKey))
	spread, spreadErr := s.only(matching(s.columns, positionSDKey))
	if err := cmp.Or(latErr, lonErr, spreadErr); err != nil {
		return nil, err
	}
	err := s.each(width, func(r row) error {
		var p geo.LatLon
		sd := math.NaN()
		add := func(values []float32) {
			out.Positions, out.PositionSD = append(out.Positions, p), append(out.PositionSD, sd)
			out.Lines, out.Values = append(out.Lines, r.line), append(out.Values, values)
		}
		if r.cells == nil {
			add(nil)
			return nil
		}
		if spread >= 0 {
			if sd, spreadErr = s.number(r, spread); sd < 0 {
				return s.fault(r.line, "%s is negative", s.columns[spread])
			}
		}
		p.Lat, latErr = s.required(r, lat)
		p.Lon, lonErr = s.required(r, lon)
		if err := cmp.Or(latErr, lonErr, spreadErr); err != nil {
			return err
		}
		if err := p.Check(); err != nil {
			return s.fault(r.line, "%v", err)
		}
		v, err := values(r)
		add(v)
		return err
	})
	if err != nil {
		return nil, err
	}
	return out, nil
}

// ReadPositions reads lat and lon, ignoring any other columns.
func ReadPositions(path string) ([]geo.LatLon, error) {
	s, err := readSheet(path, Options{}.header())
	if err != nil {
		return nil, err
	}
	rows, err := s.samples(&Samples{}, 0, func(row) ([]float32, error) { return nil, nil })
	if err != nil {
		return nil, err
	}
	return rows.Positions, nil
}
