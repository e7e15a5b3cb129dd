package node_test

import (
	"path/filepath"
	"testing"
	"time"

	"reefnode/node"
	"reefnode/node/loop"
	"reefnode/node/survey"
	"reefnode/sim"
	"reefnode/sim/ardusub"
	"reefnode/site/geo"
)

func TestSurfaceFixesMoveEarlierSamplesInTheLiveMapAndOnReplay(t *testing.T) {
	s := scene(t, 4)
	s.Conditions = sim.Conditions{Vehicle: ardusub.DVLSub, Drift: 0.02, NoOrigin: true}
	world := must(sim.NewWorld(s, 1))
	g := world.Site.Grid
	mission := survey.DefaultMission()
	// Low, so that the antenna is mostly under. The origin is given 11 m out.
	mission.Planner = "info-gain"
	mission.Distance, mission.FixEvery, mission.Altitude = 1200, 3*time.Minute, 0.8
	mission.Origin = geo.LatLon{Lat: s.Start.Lat + 1e-4, Lon: s.Start.Lon}
	file := must(survey.Create(filepath.Join(t.TempDir(), "dive.db"), survey.Header{Simulated: true, Mission: mission}, world.SiteFile))
	defer file.Close()
	worker := must(node.NewWorker(world.Site, mission))
	worker.Snapshots = func(s survey.Snapshot) { must(0, file.Keep(s)) }
	flight := sim.NewFlight(world, worker, mission, loop.Memory{})
	truth := map[time.Duration]geo.XY{}
	for !flight.Core.Loop.Done() && world.Now < time.Hour {
		flight.Step()
		truth[world.Now] = g.Project(world.Vehicle.Truth().At)
		if err := world.Site.Chart.Check(truth[world.Now]); err != nil {
			t.Fatalf("at %v the vehicle is %v", world.Now, err)
		}
	}
	must(0, file.Append(flight.Records))

	var fixes int
	var lastFix time.Duration
	var asRecorded, corrected float64 // the worst errors; the first leaves out the origin's
	for _, r := range flight.Records {
		switch b := r.Body.(type) {
		case *survey.Fix:
			fixes, lastFix = fixes+1, r.Time
		case *survey.Sample:
			if fixes > 0 {
				asRecorded = max(asRecorded, g.Project(b.At).Distance(truth[(r.Time-b.Lag).Round(100*time.Millisecond)]))
			}
		}
	}
	count := 0
	must(0, node.Samples(g, file, func(instant time.Duration, s *survey.Sample) error {
		if count++; instant < lastFix {
			corrected = max(corrected, g.Project(s.At).Distance(truth[instant.Round(100*time.Millisecond)]))
		}
		return nil
	}))
	memory := flight.Core.Loop.Memory()
	t.Logf("%d fixes; the worst sample was %.2f m out, and is %.2f m out", fixes, asRecorded, corrected)
	if fixes < 4 || asRecorded < 3 || corrected > 1.5 || count != memory.Samples || memory.Reason != loop.DistanceSpent {
		t.Errorf("%d of %d samples; %s", count, memory.Samples, memory.Reason)
	}

	if _, ok := file.Snapshot(); !ok {
		t.Error("no snapshot was kept")
	}
	for range 2 {
		worker, memory, err := node.Restore(world.Site, file)
		must(0, err)
		sameState(t, flight, worker, memory)
		must(0, file.Keep(survey.Snapshot{State: []byte("foreign")}))
	}
	// The same map as the exported samples give.
	flight.Worker = must(node.NewWorker(world.Site, mission))
	must(0, node.Samples(g, file, func(_ time.Duration, s *survey.Sample) error {
		flight.Worker.Do(loop.Absorb{Sample: s})
		return nil
	}))
	flight.Worker.Map.Adopt(memory.Tuning)
	sameState(t, flight, worker, *memory)
}
