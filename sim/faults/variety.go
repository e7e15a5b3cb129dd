package faults

import (
	"context"
	"math/rand/v2"
	"path/filepath"
	"strconv"
	"sync"
	"time"

	"reefnode/node"
	"reefnode/node/loop"
	"reefnode/node/survey"
	"reefnode/sim"
	"reefnode/sim/ardusub"
	"reefnode/sim/demo"
	"reefnode/site/geo"
)

// reefCount is how many reefs the seeds share. Each is 360 to 570 m across, so
// that its shallows are never far.
const reefCount = 8

// reefs are generated in a folder as seeds come to need them.
type reefs [reefCount]func() (*sim.World, error)

func reefsIn(ctx context.Context, dir string) (r reefs) {
	for i := range r {
		r[i] = sync.OnceValues(func() (*sim.World, error) {
			scene, err := demo.Generate(ctx, filepath.Join(dir, "reef-"+strconv.Itoa(i)), uint64(i), 12+i)
			if err != nil {
				return nil, err
			}
			scene.Sensors = sim.Both
			return sim.NewWorld(scene, 0)
		})
	}
	return r
}

// draw returns the reef, the vehicle and the mission of a seed.
func (r reefs) draw(seed uint64) (*sim.World, survey.Mission, error) {
	w, err := r[seed%reefCount]()
	if err != nil {
		return nil, survey.Mission{}, err
	}
	rng := rand.New(rand.NewPCG(seed, 0x76617279))
	for {
		scene, m := vary(w, rng)
		// What the node would refuse on deck is drawn again.
		worker, err := node.NewWorker(w.Site, m)
		wet := loop.ChartAtLowWater(w.Site.Chart, m).Check(w.Site.Grid.Project(scene.Start)) == nil
		if err != nil || wet && worker.Prepare(scene.Start) == nil {
			return w.With(scene), m, err
		}
	}
}

func vary(w *sim.World, rng *rand.Rand) (sim.Scene, survey.Mission) {
	one := func(in int) bool { return rng.IntN(in) == 0 }
	between := func(least, most float64) float64 { return tenths(least + (most-least)*rng.Float64()) }
	place := func() geo.LatLon {
		for c := w.Site.Chart; ; {
			if cell := rng.IntN(c.Grid.Cells()); c.Navigable(cell) {
				p := c.Grid.Centre(cell)
				return c.Grid.Unproject(geo.XY{X: p.X + between(-0.4, 0.4)*c.Grid.Cell, Y: p.Y + between(-0.4, 0.4)*c.Grid.Cell})
			}
		}
	}
	s, m := w.Scene(), survey.DefaultMission()
	s.Start, s.Sensors, s.Endurance = place(), sim.Spectrometer, 2*time.Hour
	m.Seed, m.Speed, m.Step, m.Altitude = rng.Uint64(), between(0.8, 2), between(40, 100), between(1, 3)
	m.Planner = []string{"default", "default", "default", "info-gain", "lawnmower", "random-edge"}[rng.IntN(6)]
	m.SensorTimeout, s.Speed = seconds(between(30, 120)), m.Speed
	switch lasts := between(120, 300); rng.IntN(8) {
	case 0, 1:
		m.Time = seconds(lasts)
	case 2:
		m.Samples = 2 + rng.IntN(4)
	case 3:
		m.Battery = between(20, 70)
		s.Endurance = seconds(lasts * 100 / m.Battery)
	default:
		m.Distance = lasts * m.Speed
	}
	if m.OpenEnded = one(10); !m.OpenEnded && one(5) {
		m.Recovery = place()
	}
	if one(5) {
		m.Tide = survey.Tide{{Height: between(-0.5, 1.5)}, {After: 20 * time.Minute, Height: between(-0.5, 1.5)}}
		s.Tide = m.Tide
	}
	if one(5) {
		m.Current = survey.Current{Speed: between(0.1, 0.4), Toward: between(0, 359)}
		s.Current = m.Current
	}
	switch s.Vehicle = ardusub.Model(ardusub.Models[max(0, rng.IntN(4)-1)]); s.Vehicle {
	case ardusub.DVLSub:
		if s.Drift, s.NoOrigin = between(0, 2)/100, one(3); s.NoOrigin {
			m.Origin = s.Start
		}
		if one(2) {
			m.FixEvery = seconds(between(60, 120))
		}
	case ardusub.Boat:
		m.TurnRadius = max(0, between(-4, 4))
	}
	if one(8) { // the failsafe that docs/autopilot.md advises
		s.Params = map[string]float64{"SYSID_MYGCS": 1, "FS_GCS_ENABLE": 4}
	}
	switch rng.IntN(100) {
	case 0, 1, 2, 3, 4:
		s.Sensors, s.Camera.Every = sim.Both, 15*time.Second
	case 5, 6, 7, 8:
		s.Sensors, s.Camera.Every = sim.Camera, 15*time.Second
	case 9, 10:
		s.Rate = 10 // enough for a snapshot
	case 11, 12, 13:
		m.Model = "paper"
	}
	return s, m
}
