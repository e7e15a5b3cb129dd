package predive

import (
	"fmt"
	"math"
	"slices"

	"reefnode/node/loop"
	"reefnode/node/survey"
	"reefnode/report/route"
	"reefnode/sim"
	"reefnode/site"
	"reefnode/site/geo"
)

const (
	// afloat is the depth that stands for the surface: to ArduSub an altitude of
	// 0 means "keep this depth".
	afloat = 0.1
	// settle is the hold, in seconds, that lets a climb end before a leg begins.
	settle = 3
)

// corner is the start, or the end of a checked leg.
type corner struct {
	at      geo.XY
	in, out float64 // the depths of the legs that meet there
	station bool
}

func corners(c *site.Chart, m survey.Mission, t *sim.Traverse) ([]corner, error) {
	all := []corner{{at: t.Track[0], station: slices.Contains(t.Stations, 0)}}
	for i := 1; i < len(t.Track); i++ {
		legs, err := loop.Legs(c, m, t.Track[i-1], t.Track[i:i+1])
		if err != nil {
			return nil, err
		}
		for _, leg := range legs {
			all[len(all)-1].out = leg.Depth
			all = append(all, corner{at: leg.To, in: leg.Depth, out: leg.Depth})
		}
		_, all[len(all)-1].station = slices.BinarySearch(t.Stations, i)
	}
	all[0].in = all[0].out
	return all, nil
}

// waypoints gives a track its depths. Neither end of a leg is deeper than the
// depth that was checked for it, so no point of the line between them is.
func waypoints(c *site.Chart, m survey.Mission, t *sim.Traverse, hold int) ([]route.Waypoint, error) {
	all, err := corners(c, m, t)
	if err != nil {
		return nil, err
	}
	var points []route.Waypoint
	add := func(at geo.XY, depth float64, hold int) *route.Waypoint {
		// A mission item holds 1e-7 degrees, and centimetres.
		p := c.Grid.Unproject(at)
		points = append(points, route.Waypoint{
			At:    geo.LatLon{Lat: math.Round(p.Lat*1e7) / 1e7, Lon: math.Round(p.Lon*1e7) / 1e7},
			Depth: max(1, math.Floor(depth*100+1e-6)) / 100, Seabed: math.Floor(c.Shallowest(at, at, 0)*10) / 10,
			Hold: hold, Name: fmt.Sprintf("W%03d", len(points)),
		})
		return &points[len(points)-1]
	}
	add(all[0].at, min(afloat, all[0].out), 0).Name = "Start"
	stations := 0
	for _, k := range all {
		stop := k.station && m.Samples > 0
		depth, wait := min(k.in, k.out), 0
		if stop {
			// A sample is taken as near the seabed as the way in allows.
			depth, wait = k.in, hold
		}
		if p := add(k.at, depth, wait); k.station {
			stations++
			p.Name, p.Station = fmt.Sprintf("S%02d", stations), true
		}
		if stop && k.out < k.in {
			add(k.at, k.out, settle)
		}
	}
	last := all[len(all)-1]
	add(last.at, min(afloat, last.in), 0).Name = "End"
	return points, nil
}

// What a mission takes beyond its legs, as ArduSub flies it by default.
const (
	verticalSpeed = 0.5 // m/s
	pause         = 3.0 // seconds lost in stopping at a waypoint
)

// overhead is the time, in seconds, of a route's holds, climbs and stops.
func overhead(points []route.Waypoint) float64 {
	seconds := 0.0
	for i, p := range points {
		if seconds += pause + float64(p.Hold); i > 0 && p.At == points[i-1].At {
			seconds += math.Abs(p.Depth-points[i-1].Depth) / verticalSpeed
		}
	}
	return seconds
}
