package sim_test

import (
	"context"
	"math"
	"math/rand/v2"
	"os"
	"sync"
	"testing"
	"time"

	"reefnode/drivers/autopilot"
	"reefnode/node"
	"reefnode/node/loop"
	"reefnode/node/survey"
	"reefnode/sim"
	"reefnode/sim/demo"
	"reefnode/site/geo"
)

var reef = sync.OnceValue(func() *sim.World {
	dir := must(os.MkdirTemp("", "reef"))
	defer os.RemoveAll(dir)
	return must(sim.NewWorld(must(demo.Generate(context.Background(), dir, 4, 24)), 1))
})

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func launch(change func(*survey.Mission)) *sim.Flight {
	return launchIn(sim.Conditions{}, change)
}

func budget(metres float64) func(*survey.Mission) {
	return func(m *survey.Mission) { m.Distance = metres }
}

// fly steps until the survey is over or the time is up, and checks at every
// step that the vehicle is in navigable water and above the seabed.
func fly(t *testing.T, f *sim.Flight, limit time.Duration) {
	t.Helper()
	c := f.World.Site.Chart
	for end := f.World.Now + limit; !f.Core.Loop.Done() && f.World.Now < end; {
		f.Step()
		truth := f.World.Vehicle.Truth()
		p := c.Grid.Project(truth.At)
		if err := c.Check(p); err != nil || truth.Depth > c.Shallowest(p, p, 0)-0.5 {
			t.Fatalf("at %v the vehicle is %g m down in %g m of water: %v", f.World.Now, truth.Depth, c.Shallowest(p, p, 0), err)
		}
	}
}

func wantEnd(t *testing.T, f *sim.Flight, reason string) {
	t.Helper()
	truth := f.World.Vehicle.Truth()
	if got := f.Core.Loop.Memory().EndReason(); got != reason || !f.Core.Loop.Done() || truth.Depth > 0.5 || truth.Mode != autopilot.AltHold && truth.Mode != autopilot.Hold {
		t.Errorf("it ended with %q, want %q; the vehicle is %+v", got, reason, truth)
	}
}

func apart(f *sim.Flight, a geo.LatLon) float64 {
	g := f.World.Site.Grid
	return g.Project(a).Distance(g.Project(f.World.Vehicle.Truth().At))
}

func TestSurveysStayNavigableAndSurfaceAtHomeWithinBudget(t *testing.T) {
	for seed := range uint64(8) {
		metres := 150 + 300*float64(seed)
		f := launch(func(m *survey.Mission) {
			m.Distance, m.Seed, m.Planner = metres, seed, []string{"info-gain", "lawnmower"}[seed%2]
		})
		fly(t, f, 2*time.Hour)
		wantEnd(t, f, loop.DistanceSpent)
		if alerts := f.Core.Loop.Memory().Alerts; alerts != nil {
			t.Errorf("seed %d: a sound vehicle on a true chart raised %v", seed, alerts)
		}
		if flown := f.World.Distance; flown > metres || flown < 0.7*metres || apart(f, f.World.Track[0]) > 1.1 {
			t.Errorf("seed %d: flew %.0f of %.0f m, and ended %.1f m from home", seed, flown, metres, apart(f, f.World.Track[0]))
		}
	}
}

func TestStopsAndOpenEnds(t *testing.T) {
	for _, planner := range []string{"info-gain", "lawnmower"} {
		f := launch(func(m *survey.Mission) { m.Samples, m.OpenEnded, m.Planner = 9, true, planner })
		fly(t, f, 2*time.Hour)
		wantEnd(t, f, loop.SamplesTaken)
		if n := f.Core.Loop.Memory().Samples; n != 9 || apart(f, f.World.Track[0]) < 20 {
			t.Errorf("%s: %d samples, ending %.0f m from the start", planner, n, apart(f, f.World.Track[0]))
		}
	}
}

func TestAnyStartThatThePlannerTakesCanBeFlown(t *testing.T) {
	rng, flown := rand.New(rand.NewPCG(1, 1)), 0
	for range 120 {
		s, chart := *reef().Site, *reef().Site.Chart
		s.Chart, chart.Margin, chart.MinDepth = &chart, 1+40*math.Pow(rng.Float64(), 3), 1+3*rng.Float64()
		mission := survey.DefaultMission()
		mission.Distance, mission.Planner = 250, []string{"info-gain", "lawnmower"}[rng.IntN(2)]
		start := s.Grid.Unproject(geo.XY{X: s.Grid.West + 720*rng.Float64(), Y: s.Grid.North - 720*rng.Float64()})
		worker := must(node.NewWorker(&s, mission))
		if worker.Prepare(start) != nil {
			continue
		}
		flown++
		w := reef().Launch(start, 1)
		w.Site = &s
		f := sim.NewFlight(w, worker, mission, loop.Memory{})
		fly(t, f, time.Hour)
		if reason := f.Core.Loop.Memory().EndReason(); reason != loop.DistanceSpent && reason != loop.NothingLeft || w.Distance > 250 {
			t.Errorf("from %v with a margin of %g m: %s after %.0f m", start, chart.Margin, reason, w.Distance)
		}
	}
	if flown < 40 {
		t.Errorf("only %d were flown", flown)
	}
}

func TestStopsWithNoSpectraBringTheVehicleHome(t *testing.T) {
	f := launch(func(m *survey.Mission) { m.Samples, m.Step = 3, 45 })
	// Everything that the spectrometer sends is now out of range.
	s, spectral := *f.World.Site, *f.World.Site.Spectral
	s.Spectral, spectral.Peak = &spectral, 1e-3
	f.World.Site = &s
	f = sim.NewFlight(f.World, f.Worker, survey.Mission{Samples: 3, Altitude: 2, DepthLimit: 30}, loop.Memory{})
	fly(t, f, 2*time.Hour)
	wantEnd(t, f, loop.NoSpectra)
}

func TestAFencedTargetEndsTheSurvey(t *testing.T) {
	f := launch(budget(2000))
	fly(t, f, 100*time.Second)
	f.World.Vehicle.Fence(func(geo.LatLon) bool { return false })
	fly(t, f, 3*time.Minute)
	wantEnd(t, f, loop.TargetRefused)
}

func TestThePilotKeepsTheVehicle(t *testing.T) {
	f := launch(budget(2000))
	fly(t, f, 100*time.Second)
	f.World.Vehicle.SetMode(autopilot.AltHold)
	fly(t, f, 5*time.Second)
	taken := f.World.Vehicle.Truth()
	f.World.Vehicle.SetMode(autopilot.Guided)
	fly(t, f, time.Minute)
	if now := f.World.Vehicle.Truth(); apart(f, taken.At) > 0.1 || math.Abs(now.Depth-taken.Depth) > 0.1 || now.Mode != autopilot.Guided {
		t.Errorf("the vehicle went from %+v to %+v", taken, now)
	}
}
