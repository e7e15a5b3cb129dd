package route

import "io"

// writeGeoJSON gives positions a third coordinate, minus the depth, which orb's
// geometries have no room for.
func (r *Route) writeGeoJSON(w io.Writer) error {
	feature := func(kind string, coordinates any, properties object) object {
		return object{"type": "Feature", "geometry": object{"type": kind, "coordinates": coordinates}, "properties": properties}
	}
	var line [][3]float64
	var marks []object
	for i, p := range r.Waypoints {
		if line = append(line, [3]float64{p.At.Lon, p.At.Lat, -p.Depth}); r.marked(i) {
			marks = append(marks, feature("Point", line[i], object{"name": p.Name, "station": p.Station, "depth_m": p.Depth, "seabed_m": p.Seabed, "hold_s": p.Hold}))
		}
	}
	return writeJSON(w, object{"type": "FeatureCollection", "features": append([]object{feature("LineString", line, object{"name": r.Name})}, marks...)})
}
