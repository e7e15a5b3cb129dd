package geo

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"reefnode/internal/gdal"
)

// System is a coordinate system, as "EPSG:27700" or as well-known text. The
// empty one is WGS 84. A pointer to one is a flag.
type System string

var (
	epsgName = regexp.MustCompile(`(?i)^(?:(?:urn:ogc:def:crs:)?epsg:(?:[\d.]*:)?)?(\d{4,6})$`)
	// GDAL would take other text for the name of a file or a server.
	wktStart = regexp.MustCompile(`^(PROJ|GEOG|GEOD|COMPD_|COMPOUND)CR?S\[`)
)

// Set reads an EPSG code.
func (s *System) Set(text string) error {
	m := epsgName.FindStringSubmatch(strings.TrimSpace(text))
	if m == nil {
		return fmt.Errorf("%.60q is not an EPSG code, such as EPSG:32755", text)
	}
	*s = System("EPSG:" + m[1])
	return nil
}

func (s *System) String() string { return string(*s) }

// Type names the flag's value in help.
func (*System) Type() string { return "EPSG:N" }

// code is the system's, or 0 if it takes GDAL to tell.
func (s System) code() int {
	if s == "" {
		return 4326
	}
	if number, ok := strings.CutPrefix(string(s), "EPSG:"); ok {
		code, _ := strconv.Atoi(number)
		return code
	}
	return CodeOfWKT(strings.ToLower(string(s)))
}

// IsWGS84 reports whether coordinates in s are positions as they stand.
func (s System) IsWGS84() bool { return IsGeographic(s.code()) }

// Positions converts points of s, east before north. One that has no place on
// the Earth gives a position that fails [LatLon.Check].
func (s System) Positions(points []XY) ([]LatLon, error) {
	projection, known := ByEPSG(s.code())
	if !known {
		if s.code() == 0 && !wktStart.MatchString(string(s)) {
			return nil, fmt.Errorf("%.40q is not a coordinate system", s)
		}
		points = append([]XY(nil), points...)
		if err := Transform(points, string(s), "EPSG:4326"); err != nil {
			return nil, fmt.Errorf("its coordinate system, %.40q, needs GDAL: %w", s, err)
		}
	}
	places, plain := make([]LatLon, len(points)), !known || s.IsWGS84()
	for i, p := range points {
		if plain {
			places[i] = LatLon{Lat: p.Y, Lon: p.X}.Wrapped()
		} else if places[i] = projection.Inverse(p); !(projection.Forward(places[i]).Distance(p) < 1) {
			places[i].Lat = math.NaN() // the series gives a place for any numbers
		}
	}
	return places, nil
}

// Transform has GDAL convert points between two systems, east before north in
// both. A point that has no place in the second becomes NaN.
func Transform(points []XY, from, to string) error {
	if len(points) == 0 {
		return nil
	}
	var input []byte
	for _, p := range points {
		input = fmt.Appendf(input, "%.17g %.17g\n", p.X, p.Y)
	}
	out, err := gdal.Run("gdaltransform", input, "-s_srs", from, "-t_srs", to, "-output_xy")
	if err != nil {
		return err
	}
	lines := strings.Split(strings.TrimSpace(string(out)), "\n")
	if len(lines) != len(points) {
		return fmt.Errorf("gdaltransform returned %d of %d points", len(lines), len(points))
	}
	for i, line := range lines {
		if _, err := fmt.Sscan(line, &points[i].X, &points[i].Y); err != nil {
			points[i] = XY{X: math.NaN(), Y: math.NaN()}
		}
	}
	return nil
}
