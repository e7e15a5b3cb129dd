package geo

import (
	"encoding/json"
	"fmt"
	"math"
)

// plan is the part of a QGroundControl plan that has an area. Its positions are
// latitude first.
type plan struct {
	GeoFence struct {
		Polygon  []position // in version 1, the only fence
		Polygons []struct {
			Inclusion bool
			Polygon   []position
		}
		Circles []struct {
			Inclusion bool
			Circle    struct {
				Center position
				Radius float64
			}
		}
	}
	Mission struct {
		Items []struct {
			ComplexItemType string
			Polygon         []position
		}
	}
}

// parsePlan takes the inclusion fences for the area, or with none the surveys'
// polygons. Exclusion fences and scanned structures are keep-outs.
func parsePlan(text []byte) (*drawing, error) {
	var p plan
	if err := json.Unmarshal(text, &p); err != nil {
		return nil, fmt.Errorf("not a QGroundControl plan: %w", err)
	}
	d, included := &drawing{fenced: true}, false
	add := func(inclusion bool, corners []position) {
		ring := make([]XY, len(corners))
		for i, p := range corners {
			ring[i] = XY{X: p.Y, Y: p.X}
		}
		d.shapes, included = append(d.shapes, shape{rings: [][]XY{ring}, keepOut: !inclusion}), included || inclusion
	}
	fence := p.GeoFence
	if len(fence.Circles) > maxShapes {
		return nil, errTooDetailed
	}
	if len(fence.Polygon) > 0 {
		add(true, fence.Polygon)
	}
	for _, f := range fence.Polygons {
		add(f.Inclusion, f.Polygon)
	}
	for i, f := range fence.Circles {
		if !(f.Circle.Radius > 0 && f.Circle.Radius < 100e3) || f.Circle.Center == (position{}) {
			return nil, fmt.Errorf("circle %d needs a centre, and a radius of up to 100 km", i+1)
		}
		add(f.Inclusion, circle(LatLon{Lat: f.Circle.Center.X, Lon: f.Circle.Center.Y}, f.Circle.Radius, f.Inclusion))
	}
	d.shared = included
	for _, item := range p.Mission.Items {
		switch {
		case len(item.Polygon) == 0:
		case item.ComplexItemType == "StructureScan":
			add(false, item.Polygon)
		case !d.shared:
			add(true, item.Polygon)
		case d.notes == nil:
			d.notes = append(d.notes, "it has an inclusion fence, so its survey polygons are not used.")
		}
	}
	return d, nil
}

// circle returns a polygon just inside a circle, or else just outside it.
func circle(centre LatLon, radius float64, inside bool) []position {
	const sides = 180
	if !inside {
		radius /= math.Cos(math.Pi / sides)
	}
	// The ellipsoid's radii of curvature, along the meridian and across it.
	sinLat, cosLat := math.Sincos(centre.Lat * degree)
	w := 1 - eccentricity*eccentricity*sinLat*sinLat
	along, across := semiMajor*(1-eccentricity*eccentricity)/(w*math.Sqrt(w)), semiMajor/math.Sqrt(w)
	corners := make([]position, sides)
	for i := range corners {
		east, north := math.Sincos(2 * math.Pi * float64(i) / sides)
		corners[i] = position{X: centre.Lat + radius*north/along/degree, Y: centre.Lon + radius*east/(across*cosLat)/degree}
	}
	return corners
}
