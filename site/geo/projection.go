package geo

import "math"

const (
	degree    = math.Pi / 180
	semiMajor = 6378137.0 // m, WGS 84
)

// Projection converts between WGS 84 and one coordinate system.
type Projection interface {
	Forward(LatLon) XY
	Inverse(XY) LatLon
}

// ByEPSG returns the projection of a UTM, geographic or Web Mercator system on
// WGS 84 or a datum within about 2 m of it, and false for any other code.
func ByEPSG(code int) (Projection, bool) {
	if zone, ok := zoneOf(code); ok {
		return zone, true
	}
	if IsGeographic(code) {
		return geographic{}, true
	}
	if code == 3857 {
		return webMercator{}, true
	}
	return nil, false
}

// IsGeographic reports whether ByEPSG knows code as longitude and latitude.
func IsGeographic(code int) bool {
	switch code {
	case 4326, 4283, 7844, 4269, 4258: // WGS 84, GDA94, GDA2020, NAD83, ETRS89
		return true
	}
	return false
}

// wrap brings a longitude into -180 to 180 degrees.
func wrap(lon float64) float64 { return math.Remainder(lon, 360) }

type geographic struct{}

func (geographic) Forward(p LatLon) XY { return XY{X: p.Lon, Y: p.Lat} }
func (geographic) Inverse(p XY) LatLon { return LatLon{Lat: p.Y, Lon: wrap(p.X)} }

// webMercator is Mercator on a sphere: x = a λ, y = a asinh(tan φ).
type webMercator struct{}

func (webMercator) Forward(p LatLon) XY {
	return XY{X: semiMajor * p.Lon * degree, Y: semiMajor * math.Asinh(math.Tan(p.Lat*degree))}
}

func (webMercator) Inverse(p XY) LatLon {
	return LatLon{Lat: math.Atan(math.Sinh(p.Y/semiMajor)) / degree, Lon: wrap(p.X / semiMajor / degree)}
}
