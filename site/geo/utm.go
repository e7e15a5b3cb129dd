package geo

import (
	"math"
	"math/cmplx"
)

// The Krüger series to fourth order in the third flattening n, whose error is
// below a micrometre inside a zone.
const (
	flattening = 1 / 298.257223563
	n1         = flattening / (2 - flattening)
	n2         = n1 * n1
	n3         = n2 * n1
	n4         = n3 * n1

	// utmRadius is the rectifying radius times the scale on the meridian, in m.
	utmRadius     = 0.9996 * semiMajor / (1 + n1) * (1 + n2/4 + n4/64)
	falseEasting  = 500e3
	southNorthing = 10000e3
)

var (
	eccentricity = math.Sqrt(flattening * (2 - flattening))

	sphereToPlane       = [4]float64{n1/2 - 2*n2/3 + 5*n3/16 + 41*n4/180, 13*n2/48 - 3*n3/5 + 557*n4/1440, 61*n3/240 - 103*n4/140, 49561 * n4 / 161280}
	planeToSphere       = [4]float64{n1/2 - 2*n2/3 + 37*n3/96 - n4/360, n2/48 + n3/15 - 437*n4/1440, 17*n3/480 - 37*n4/840, 4397 * n4 / 161280}
	conformalToGeodetic = [4]float64{2*n1 - 2*n2/3 - 2*n3 + 116*n4/45, 7*n2/3 - 8*n3/5 - 227*n4/45, 56*n3/15 - 136*n4/35, 4279 * n4 / 630}
)

// utm is a zone. It fits in a byte so that making a Projection of it does not
// allocate.
type utm uint8

const south utm = 0x80

// utmFamilies lists the runs of EPSG codes base+zone.
var utmFamilies = [...]struct {
	base, first, last int
	hemisphere        utm
}{
	{32600, 1, 60, 0},      // WGS 84
	{32700, 1, 60, south},  // WGS 84
	{28300, 48, 58, south}, // GDA94
	{7800, 46, 59, south},  // GDA2020
	{26900, 1, 23, 0},      // NAD83
	{25800, 28, 37, 0},     // ETRS89
}

func zoneOf(code int) (utm, bool) {
	for _, f := range utmFamilies {
		if zone := code - f.base; zone >= f.first && zone <= f.last {
			return utm(zone) | f.hemisphere, true
		}
	}
	return 0, false
}

// IsUTM reports whether ByEPSG knows code as a UTM zone.
func IsUTM(code int) bool {
	_, ok := zoneOf(code)
	return ok
}

// UTMZone returns the EPSG code of the WGS 84 UTM zone that holds p. Zones are
// plain 6 degree strips, as EPSG defines them, in Norway too.
func UTMZone(p LatLon) int {
	zone := min(int((wrap(p.Lon)+180)/6)+1, 60)
	if p.Lat < 0 {
		return 32700 + zone
	}
	return 32600 + zone
}

// origin returns the central meridian in degrees and the false northing.
func (z utm) origin() (meridian, northing float64) {
	if z&south != 0 {
		northing = southNorthing
	}
	return float64(z&^south)*6 - 183, northing
}

// Forward maps to the conformal sphere, ζ' = ξ' + iη', then to the plane by
// ζ = ζ' + Σ αⱼ sin 2jζ'.
func (z utm) Forward(p LatLon) XY {
	meridian, northing := z.origin()
	sinLat := math.Sin(p.Lat * degree)
	tanConformal := math.Sinh(math.Atanh(sinLat) - eccentricity*math.Atanh(eccentricity*sinLat))
	sin, cos := math.Sincos((p.Lon - meridian) * degree)
	zeta := complex(math.Atan2(tanConformal, cos), math.Asinh(sin/math.Hypot(tanConformal, cos)))
	zeta += sineSeries(&sphereToPlane, zeta)
	return XY{X: falseEasting + utmRadius*imag(zeta), Y: northing + utmRadius*real(zeta)}
}

// Inverse undoes Forward: ζ' = ζ - Σ βⱼ sin 2jζ, then φ = χ + Σ δⱼ sin 2jχ.
func (z utm) Inverse(p XY) LatLon {
	meridian, northing := z.origin()
	zeta := complex((p.Y-northing)/utmRadius, (p.X-falseEasting)/utmRadius)
	zeta -= sineSeries(&planeToSphere, zeta)
	sin, cos := math.Sincos(real(zeta))
	sinh := math.Sinh(imag(zeta))
	conformal := math.Atan2(sin, math.Hypot(sinh, cos))
	lat := conformal + real(sineSeries(&conformalToGeodetic, complex(conformal, 0)))
	return LatLon{Lat: lat / degree, Lon: wrap(meridian + math.Atan2(sinh, cos)/degree)}
}

// sineSeries is Σ c[j-1] sin 2jz, by Clenshaw's recurrence.
func sineSeries(c *[4]float64, z complex128) complex128 {
	twoCos := 2 * cmplx.Cos(2*z)
	var b1, b2 complex128
	for j := len(c) - 1; j >= 0; j-- {
		b1, b2 = complex(c[j], 0)+twoCos*b1-b2, b1
	}
	return b1 * cmplx.Sin(2*z)
}
