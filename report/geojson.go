package report

import (
	"encoding/json"
	"io"
	"math"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/geojson"

	"reefnode/site/geo"
)

// point keeps eight decimals, which is a millimetre.
func point(p geo.LatLon) orb.Point {
	return orb.Point{math.Round(p.Lon*1e8) / 1e8, math.Round(p.Lat*1e8) / 1e8}
}

func (r *Result) writeTracks(w io.Writer) error {
	all := geojson.NewFeatureCollection()
	for i, track := range r.Tracks {
		if len(track) == 0 {
			continue
		}
		var line orb.LineString
		for _, p := range track {
			line = append(line, point(p))
		}
		if len(line) == 1 {
			line = append(line, line[0]) // a LineString needs two
		}
		feature := geojson.NewFeature(line)
		feature.Properties["vehicle"] = i + 1
		all.Append(feature)
	}
	return json.NewEncoder(w).Encode(all)
}

func (r *Result) writeWaypoints(w io.Writer) error {
	all := geojson.NewFeatureCollection()
	for _, p := range r.Waypoints {
		feature := geojson.NewFeature(point(p.At))
		feature.Properties = geojson.Properties{"vehicle": p.Vehicle, "time_s": p.Time.Seconds(), "depth_m": math.Round(p.Depth*100) / 100}
		all.Append(feature)
	}
	return json.NewEncoder(w).Encode(all)
}
