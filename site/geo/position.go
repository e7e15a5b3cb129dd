package geo

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// LatLon is a WGS 84 position in degrees, north and east positive.
type LatLon struct {
	Lat float64 `json:"lat"`
	Lon float64 `json:"lon"`
}

// String gives "LAT,LON" to six decimals, about 0.1 m.
func (p LatLon) String() string {
	return fmt.Sprintf("%.6f,%.6f", p.Lat, p.Lon)
}

// Check says why p is not a place on the Earth, or returns nil.
func (p LatLon) Check() error {
	lat, lon := math.Abs(p.Lat), math.Abs(p.Lon)
	switch {
	case lat <= 90 && lon <= 180:
		return nil
	case lat <= 180 && lon <= 90:
		return fmt.Errorf("latitude %g is beyond 90 degrees: latitude and longitude look swapped", p.Lat)
	case lat > 360 || lon > 360:
		return fmt.Errorf("%.10g, %.10g look like projected coordinates, not WGS 84 degrees", p.Lat, p.Lon)
	}
	return fmt.Errorf("latitude %g, longitude %g is not within -90 to 90 and -180 to 180 degrees", p.Lat, p.Lon)
}

// Wrapped brings a longitude of up to 360 degrees into -180 to 180, as files
// from the Pacific often run on past the antimeridian.
func (p LatLon) Wrapped() LatLon {
	if lon := math.Abs(p.Lon); lon > 180 && lon <= 360 {
		p.Lon = wrap(p.Lon)
	}
	return p
}

// ParseLatLon reads "LAT,LON" in decimal degrees.
func ParseLatLon(s string) (LatLon, error) {
	first, second, _ := strings.Cut(s, ",")
	lat, latErr := strconv.ParseFloat(strings.TrimSpace(first), 64)
	lon, lonErr := strconv.ParseFloat(strings.TrimSpace(second), 64)
	if latErr != nil || lonErr != nil {
		return LatLon{}, fmt.Errorf("%q is not LAT,LON in decimal degrees, such as -14.6885,145.4590", s)
	}
	p := LatLon{Lat: lat, Lon: lon}
	if err := p.Check(); err != nil {
		return LatLon{}, err
	}
	return p, nil
}

// XY is an easting and a northing in metres, or a longitude and a latitude in
// a geographic system.
type XY struct{ X, Y float64 }

// Distance is the straight line from a to b, in their unit.
func (a XY) Distance(b XY) float64 {
	dx, dy := a.X-b.X, a.Y-b.Y
	return math.Sqrt(dx*dx + dy*dy)
}
