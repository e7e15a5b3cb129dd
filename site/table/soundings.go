package table

import (
	"bytes"
	"math"
	"regexp"
	"slices"

	"reefnode/site/geo"
)

// Soundings are depths of the seabed, with the sign and unit that they were written in.
type Soundings struct {
	Positions []geo.LatLon
	Depths    []float64
	Lines     []int
	// What the header says of them, or else "" and 0.
	Positive string  // "down" for a depth, "up" for an elevation
	Metres   float64 // in their unit
	// Remarks is the text down to the first row, where a title or a column may name a unit.
	Remarks string
}

var soundingKey = regexp.MustCompile(`^(?:water|seabed|seafloor|bottom)?(?:(depth|sounding|prof(?:ondeur|undidad))|(elev(?:ation)?|height)|z|bathy(?:metry)?)` +
	`(?:in)?(?:(m|met(?:er|re)s?)|(ft|feet)|(cm)|(fm|fathoms?))?$`)

// ReadSoundings reads a position and a depth from each row that has a depth. A
// file with no header is taken as lat, lon, depth, or as x, y, depth if the
// numbers, o.CRS or o.Grid show that it is.
func ReadSoundings(path string, o Options) (*Soundings, error) {
	text, err := readText(path)
	if err != nil {
		return nil, err
	}
	want := wanted{columns: o.Columns, needs: "lat, lon and depth", matches: func(columns []string) bool {
		return hasPositions(columns) && has(columns, soundingKey)
	}}
	if len(o.Columns) == 0 {
		want.columns = nil
	}
	s, err := findSheet(path, text, want)
	bare := err != nil && want.columns == nil
	if bare {
		want.columns = []string{"y", "x", "z"}
		// A header that was not understood may give the columns another order.
		if other, otherErr := findSheet(path, text, want); otherErr == nil && !other.afterNames() {
			s, err = other, nil
		}
	}
	if err != nil {
		return nil, err
	}
	return s.soundings(o, bare)
}

// afterNames reports whether the line above the first row has a cell for each column.
func (s *sheet) afterNames() bool {
	cells, _ := s.firstRow(s.above)
	return len(cells) >= len(s.columns)
}

func (s *sheet) soundings(o Options, bare bool) (*Soundings, error) {
	column, err := s.only(matching(s.columns, soundingKey))
	if err != nil {
		return nil, err
	}
	f, err := s.frame(o.CRS)
	if err != nil {
		return nil, err
	}
	out, said := new(Soundings), soundingKey.FindStringSubmatch(key(s.columns[column]))
	first, _, _ := bytes.Cut(s.body, []byte("\n"))
	out.Remarks = string(s.head) + string(first)
	if column < len(s.units) && !slices.ContainsFunc(said[3:], isText) {
		if with := soundingKey.FindStringSubmatch(said[0] + key(s.units[column])); with != nil {
			said = with
		}
	}
	if i := slices.IndexFunc(said[1:3], isText); i >= 0 {
		out.Positive = []string{"down", "up"}[i]
	}
	if i := slices.IndexFunc(said[3:], isText); i >= 0 {
		out.Metres = []float64{1, 0.3048, 0.01, 1.8288}[i]
	}
	var points []geo.XY
	err = s.each(3, func(r row) error {
		depth, err := s.number(r, column)
		if err != nil || math.IsNaN(depth) {
			return err
		}
		p, err := s.point(r, f, false)
		points, out.Depths, out.Lines = append(points, p), append(out.Depths, depth), append(out.Lines, r.line)
		return err
	})
	if err != nil {
		return nil, err
	} else if points == nil {
		return nil, s.fault(0, "column %.40q has no values", s.columns[column])
	}
	if bare && eastFirst(points, o) {
		for i, p := range points {
			points[i] = geo.XY{X: p.Y, Y: p.X}
		}
	}
	out.Positions, err = s.positions(points, out.Lines, o)
	return out, err
}

func isText(s string) bool { return s != "" }

// eastFirst takes points that were read as north first.
func eastFirst(points []geo.XY, o Options) bool {
	on := onGrid(o.Grid)
	return !o.CRS.IsWGS84() || slices.ContainsFunc(points, func(p geo.XY) bool { return math.Abs(p.Y) > 90 }) ||
		!slices.ContainsFunc(points, func(p geo.XY) bool { return on(geo.LatLon{Lat: p.Y, Lon: p.X}) }) &&
			slices.ContainsFunc(points, func(p geo.XY) bool { return on(geo.LatLon{Lat: p.X, Lon: p.Y}) })
}
