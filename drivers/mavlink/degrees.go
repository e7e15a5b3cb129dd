package mavlink

import (
	"math"

	"reefnode/site/geo"
)

// ToE7 gives p in the wire's unit of 1e-7 degree, about 1 cm.
func ToE7(p geo.LatLon) (lat, lon int32) {
	return int32(math.Round(p.Lat * 1e7)), int32(math.Round(p.Lon * 1e7))
}

// FromE7 undoes ToE7.
func FromE7(lat, lon int32) geo.LatLon {
	return geo.LatLon{Lat: float64(lat) / 1e7, Lon: float64(lon) / 1e7}
}
