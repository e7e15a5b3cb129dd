package sim

import (
	"errors"
	"math"
	"math/rand/v2"
	"time"

	"reefnode/drivers/autopilot"
	"reefnode/node/loop"
	"reefnode/node/survey"
	"reefnode/sim/ardusub"
	"reefnode/site"
	"reefnode/site/geo"
)

// Conditions are the truth about the vehicle and its water. The zero value is a
// sound sub with a GPS, in still water as deep as the chart says.
type Conditions struct {
	Vehicle ardusub.Model
	Speed   float64 // m/s through the water; default 1
	Current survey.Current
	// Drift is a DVL's error as a share of the distance travelled, in a direction
	// that the seed picks.
	Drift     float64
	NoOrigin  bool
	Tide      survey.Tide // by time since the launch
	Obstacles []Obstacle
	Endurance time.Duration // of the battery; default 100 hours
	Params    map[string]float64
	Faults    []Fault
}

// Obstacle is a cone of rock on the seabed that the chart does not show.
type Obstacle struct {
	At             geo.LatLon
	Radius, Height float64 // m
}

func (c Conditions) validate() error {
	switch {
	case !(c.Speed == 0 || c.Speed >= 0.05 && c.Speed <= 100):
		return errors.New("--speed must be from 0.05 to 100 m/s")
	case (c.Drift > 0 || c.NoOrigin) && c.Vehicle != ardusub.DVLSub:
		return errors.New("--true-drift and --no-origin need --vehicle dvl")
	case c.Endurance < 0:
		return errors.New("--endurance must be positive")
	}
	for _, f := range c.Faults {
		if failure, _ := f.failure(); c.Vehicle == ardusub.Boat && (failure == ardusub.Leak || failure == ardusub.Sink) {
			return errors.New("--fail leak and --fail sink need a sub")
		}
	}
	for name := range c.Params {
		if err := c.Vehicle.CheckParam(name); err != nil {
			return err
		}
	}
	return nil
}

func (c Conditions) launch(s *site.Site, start geo.LatLon, seed uint64, link autopilot.Options) *ardusub.Vehicle {
	east, north := math.Sincos(2 * math.Pi * rand.New(rand.NewPCG(seed, 0x64726966)).Float64())
	return ardusub.New(ardusub.Options{
		Start: start, Model: c.Vehicle, Speed: c.Speed, Endurance: c.Endurance, Params: c.Params,
		Current: loop.VehicleOf(s, survey.Mission{Planning: survey.Planning{Current: c.Current}}).Current,
		Drift:   geo.XY{X: c.Drift * east, Y: c.Drift * north}, NoOrigin: c.NoOrigin,
		Seabed: c.seabed(s),
		System: link.System, Key: link.Key, Clock: link.Clock,
	})
}

// seabed gives the true depth of water, or NaN on land and off the chart.
func (c Conditions) seabed(s *site.Site) func(geo.LatLon, time.Duration) float64 {
	centres := make([]geo.XY, len(c.Obstacles))
	for i, o := range c.Obstacles {
		centres[i] = s.Grid.Project(o.At)
	}
	return func(at geo.LatLon, now time.Duration) float64 {
		p := s.Grid.Project(at)
		cell, ok := s.Chart.Grid.Index(p)
		if !ok {
			return math.NaN()
		}
		rise := 0.0
		for i, o := range c.Obstacles {
			rise = max(rise, o.Height*(1-p.Distance(centres[i])/o.Radius))
		}
		return max(0, float64(s.Chart.Depth[cell])+c.Tide.At(now)-rise)
	}
}
