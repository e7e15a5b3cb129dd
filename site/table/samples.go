package table

import (
	"cmp"
	"errors"
	"math"
	"path/filepath"
	"slices"

	"reefnode/site"
	"reefnode/site/geo"
	"reefnode/site/track"
)

// Samples are observations with positions: spectra, or cover by class.
type Samples struct {
	Positions   []geo.LatLon
	PositionSD  []float64   // metres, from a position_sd column; NaN where there is none
	Lines       []int       // each row's line in the file, from 1; 0 if it has a name instead
	Names       []string    // set if each sample is a named file or column
	Wavelengths []float64   // nm, ascending; set by ReadSpectra
	Classes     []string    // set by ReadLabels
	Values      [][]float32 // by row, then wavelength or class

	Skipped []Skip   // rows that are not among them
	Notes   []string // what was assumed, for the user to check
}

// Skip is a sample that has no label or no place.
type Skip struct {
	Name   string
	Line   int
	Reason error
}

// Options supply what a table's header does not.
type Options struct {
	Columns     []string // names for the columns of a file with no header
	LabelColumn string   // default: "label", or else "class"
	Classes     []string // the order of Values, matched ignoring case; default: those in the file
	NewClasses  bool     // a label that is not among Classes is added to them, not refused

	CRS geo.System // of projected coordinates
	// Placer places samples that have a time and no position, if it has a track.
	track.Placer
	// Positions is a table that places spectra by the names of their files or columns.
	Positions string
	Multiply  float64 // scales spectra, unless it is 0

	// Grid and Library, if set, catch positions and spectra that a slip has put far from them.
	Grid    geo.Grid
	Library *site.Spectral
}

func (o Options) header() wanted {
	w := wanted{needs: "lat and lon (or a time, with --track)", matches: func(columns []string) bool {
		return hasPositions(columns) || o.Track != nil && hasTimes(columns) && len(slices.DeleteFunc(slices.Clone(columns), isTitleValue)) > 1
	}}
	if len(o.Columns) > 0 {
		w.columns = o.Columns
	}
	return w
}

// isTitleValue reports whether a cell could be the value in a title such as "Date,2026-03-18".
func isTitleValue(cell string) bool {
	return cell == "" || cell[0] >= '0' && cell[0] <= '9' && !isWavelength(cell)
}

var errNoLabel = errors.New("no label")

// samples adds to out each row's position and its width values, or skips the row
// if values returns errNoLabel.
func (s *sheet) samples(out *Samples, o Options, width int, values func(row) ([]float32, error)) (*Samples, error) {
	f, frameErr := s.frame(o.CRS)
	spread, spreadErr := s.only(matching(s.columns, positionSDKey))
	if err := cmp.Or(frameErr, spreadErr); err != nil {
		return nil, err
	}
	var c *clock
	if o.Track != nil {
		var err error
		if c, err = s.clock(); err != nil {
			return nil, err
		}
	}
	var points []geo.XY
	var stamps []track.Stamp
	var placed, timed, lines []int // rows of out, for each of points and stamps
	err := s.each(width, func(r row) (err error) {
		p, sd := geo.XY{X: math.NaN()}, math.NaN()
		var v []float32
		if r.cells != nil {
			if f != nil {
				p, err = s.point(r, f, c != nil)
			}
			if spread >= 0 && err == nil {
				if sd, err = s.number(r, spread); sd < 0 {
					err = s.fault(r.line, "%s is negative", s.columns[spread])
				}
			}
			var valuesErr error
			if v, valuesErr = values(r); errors.Is(valuesErr, errNoLabel) {
				out.Skipped = append(out.Skipped, Skip{Line: r.line, Reason: errNoLabel})
				return nil
			} else if err = cmp.Or(err, valuesErr); err != nil {
				return err
			}
			if math.IsNaN(p.X) {
				var stamp track.Stamp
				stamp, err = s.stamp(r, c)
				stamps, timed = append(stamps, stamp), append(timed, len(out.Lines))
			} else {
				points, placed, lines = append(points, p), append(placed, len(out.Lines)), append(lines, r.line)
			}
		}
		out.PositionSD, out.Lines, out.Values = append(out.PositionSD, sd), append(out.Lines, r.line), append(out.Values, v)
		return err
	})
	if err != nil {
		return nil, err
	}
	places, err := s.positions(points, lines, o)
	if err != nil {
		return nil, err
	}
	out.Positions = make([]geo.LatLon, len(out.Lines))
	for i, at := range places {
		out.Positions[placed[i]] = at
	}
	if o.Track != nil && points != nil {
		out.Notes = append(out.Notes, filepath.Base(s.path)+": rows that have a position keep it, whatever --track says.")
	}
	if err := out.Place(s.path, o.Placer, timed, stamps); err != nil {
		return nil, err
	}
	return out, nil
}

// Place gives some rows their positions by time, and skips those that have none.
func (out *Samples) Place(path string, placer track.Placer, rows []int, stamps []track.Stamp) error {
	if len(rows) == 0 {
		return nil
	}
	places, note, err := placer.Place(stamps)
	if err != nil {
		return (&sheet{path: path}).fault(0, "%v", err)
	}
	out.Notes = append(out.Notes, filepath.Base(path)+": "+note)
	misses := make([]error, len(out.Lines))
	for i, place := range places {
		out.Positions[rows[i]], misses[rows[i]] = place.At, place.Err
	}
	out.skip(misses)
	return nil
}

// skip moves each row that has a reason to Skipped.
func (out *Samples) skip(reasons []error) {
	for i, reason := range reasons {
		if reason != nil {
			out.Skipped = append(out.Skipped, Skip{out.Name(i), out.Lines[i], reason})
		}
	}
	out.Positions, out.PositionSD, out.Lines = without(out.Positions, reasons), without(out.PositionSD, reasons), without(out.Lines, reasons)
	out.Names, out.Values = without(out.Names, reasons), without(out.Values, reasons)
}

func without[T any](rows []T, reasons []error) []T {
	kept := rows[:0]
	for i, row := range rows {
		if reasons[i] == nil {
			kept = append(kept, row)
		}
	}
	return kept
}

// Name is that of row i's file or column, or "" if it is a line of a table.
func (out *Samples) Name(i int) string {
	if out.Names == nil {
		return ""
	}
	return out.Names[i]
}

// ReadPositions reads lat and lon, ignoring any other columns.
func ReadPositions(path string) ([]geo.LatLon, error) {
	s, err := readSheet(path, wanted{needs: "lat and lon", matches: hasPositions})
	if err != nil {
		return nil, err
	}
	rows, err := s.samples(&Samples{}, Options{}, 0, func(row) ([]float32, error) { return nil, nil })
	if err != nil {
		return nil, err
	}
	return rows.Positions, nil
}
