package table

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"

	"reefnode/site/geo"
)

// frame is where a table keeps its positions.
type frame struct {
	north, east axis
	system      geo.System
}

func has(columns []string, keys ...*regexp.Regexp) bool {
	for _, k := range keys {
		if !slices.ContainsFunc(columns, func(name string) bool { return k.MatchString(key(name)) }) {
			return false
		}
	}
	return true
}

func hasPositions(columns []string) bool {
	return has(columns, latitudeKey, longitudeKey) || has(columns, northingKey, eastingKey)
}

// frame prefers lat and lon, unless a projected system is given for an x and y.
// It returns nil for a table with no positions.
func (s *sheet) frame(system geo.System) (*frame, error) {
	f, northKey, eastKey := &frame{system: system}, latitudeKey, longitudeKey
	if !hasPositions(s.columns) {
		return nil, nil
	} else if has(s.columns, northingKey, eastingKey) && (!system.IsWGS84() || !has(s.columns, northKey, eastKey)) {
		northKey, eastKey = northingKey, eastingKey
	}
	var northErr, eastErr error
	f.north.column, northErr = s.only(matching(s.columns, northKey))
	f.east.column, eastErr = s.only(matching(s.columns, eastKey))
	if err := cmp.Or(northErr, eastErr); err != nil || northKey == northingKey && !system.IsWGS84() {
		return f, err
	}
	f.north, northErr = s.degreesAxis(f.north.column, latitudeStem, "NS")
	f.east, eastErr = s.degreesAxis(f.east.column, longitudeStem, "EW")
	return f, cmp.Or(northErr, eastErr)
}

// point reads a row's coordinates as written. Unless they are optional, and both
// missing, it refuses a missing one.
func (s *sheet) point(r row, f *frame, optional bool) (p geo.XY, err error) {
	var eastErr error
	p.Y, err = s.coordinateOf(r, f.north)
	p.X, eastErr = s.coordinateOf(r, f.east)
	switch err = cmp.Or(err, eastErr); {
	case err != nil || optional && math.IsNaN(p.X) && math.IsNaN(p.Y):
	case math.IsNaN(p.Y):
		_, err = s.required(r, f.north.column)
	case math.IsNaN(p.X):
		_, err = s.required(r, f.east.column)
	}
	return p, err
}

// positions converts the points of some lines, and checks them against the grid
// if there is one.
func (s *sheet) positions(points []geo.XY, lines []int, o Options) ([]geo.LatLon, error) {
	system := o.CRS
	// A --crs is often meant for another of the command's tables.
	if s.inDegrees(system) && !slices.ContainsFunc(points, isLarge) {
		system = ""
	}
	places, err := system.Positions(points)
	if err != nil {
		return nil, s.fault(0, "%v", err)
	}
	for i, p := range places {
		switch err := p.Check(); {
		case err == nil:
		case !system.IsWGS84():
			return nil, s.fault(lines[i], "%.10g, %.10g is not a place in %s", points[i].X, points[i].Y, system)
		case isLarge(points[i]):
			return nil, s.fault(lines[i], "%v: %s", err, crsHint(points[i], o.Grid))
		default:
			return nil, s.fault(lines[i], "%v", geo.LatLon{Lat: points[i].Y, Lon: points[i].X}.Check())
		}
	}
	if o.Grid.Cells() == 0 || len(points) == 0 {
		return places, nil
	}
	return places, s.checkPlaces(places, points, lines, system, o.Grid)
}

func (s *sheet) inDegrees(system geo.System) bool {
	return system != "" && has(s.columns, latitudeKey, longitudeKey) && !has(s.columns, northingKey, eastingKey)
}

func isLarge(p geo.XY) bool { return max(math.Abs(p.X), math.Abs(p.Y)) > 360 }

func crsHint(p geo.XY, g geo.Grid) string {
	if _, inside := g.Index(p); inside {
		return fmt.Sprintf("give --crs (they fit the site in EPSG:%d)", g.EPSG)
	}
	return "give their system as --crs EPSG:N"
}

func onGrid(g geo.Grid) func(geo.LatLon) bool {
	return func(p geo.LatLon) bool {
		_, inside := g.Index(g.Project(p))
		return inside && p.Check() == nil
	}
}

// checkPlaces refuses positions that are off the site, but would be on it if a
// common slip were undone. Others that are off it are for the caller to count.
func (s *sheet) checkPlaces(places []geo.LatLon, points []geo.XY, lines []int, system geo.System, g geo.Grid) error {
	on := onGrid(g)
	none := !slices.ContainsFunc(places, on)
	if _, fits := g.Index(points[0]); none && fits && !system.IsWGS84() {
		return s.fault(lines[0], "in %s it is at %v, off the site: %s", system, places[0], crsHint(points[0], g))
	}
	for _, slip := range []struct {
		undo  func(geo.XY) geo.XY
		cause string
	}{
		{func(p geo.XY) geo.XY { return geo.XY{X: p.Y, Y: p.X} }, "its two coordinates look swapped"},
		{func(p geo.XY) geo.XY { return geo.XY{X: p.X, Y: -p.Y} }, "its latitude has the wrong sign (south is negative)"},
		{func(p geo.XY) geo.XY { return geo.XY{X: -p.X, Y: p.Y} }, "its longitude has the wrong sign (west is negative)"},
		{func(p geo.XY) geo.XY { return geo.XY{X: -p.X, Y: -p.Y} }, "its coordinates have the wrong signs (south and west are negative)"},
	} {
		var off []int
		var undone []geo.XY
		for i, p := range points {
			// Near the equator a sample may truly lie where a slip would put it.
			if !on(places[i]) && (none || p.Distance(slip.undo(p)) > 0.5) {
				off, undone = append(off, i), append(undone, slip.undo(p))
			}
		}
		mended, err := system.Positions(undone)
		if err != nil {
			return s.fault(0, "%v", err)
		}
		if i := slices.IndexFunc(mended, on); i >= 0 {
			return s.fault(lines[off[i]], "%v is off the site, because %s", places[off[i]], slip.cause)
		}
	}
	return nil
}
