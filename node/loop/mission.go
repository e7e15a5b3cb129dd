package loop

import (
	"math"

	"reefnode/node/survey"
	"reefnode/planner"
	"reefnode/site"
	"reefnode/site/geo"
)

// Budget returns a mission's limits on distance and time.
func Budget(m survey.Mission) planner.Cost {
	budget := planner.Unlimited
	if m.Distance > 0 {
		budget.Metres = m.Distance
	}
	if m.Time > 0 {
		budget.Seconds = m.Time.Seconds()
	}
	return budget
}

// VehicleOf returns how a mission's vehicle moves on a site's grid.
func VehicleOf(s *site.Site, m survey.Mission) planner.Vehicle {
	// The grid's north is up to 3° from true north.
	middle := s.Grid.Centre(s.Grid.Cells() / 2)
	at := s.Grid.Unproject(middle)
	north := planner.Heading(middle, s.Grid.Project(geo.LatLon{Lat: at.Lat + 1e-4, Lon: at.Lon}))
	sin, cos := math.Sincos(m.Current.Toward*math.Pi/180 + math.Atan2(north.X, north.Y))
	return planner.Vehicle{
		Speed: m.Cruise(), TurnRadius: m.TurnRadius, Current: geo.XY{X: m.Current.Speed * sin, Y: m.Current.Speed * cos},
		Altitude: m.Altitude, DepthLimit: m.DepthLimit,
	}
}
