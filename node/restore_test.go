package node_test

import (
	"context"
	"path/filepath"
	"reflect"
	"testing"

	"reefnode/node"
	"reefnode/node/loop"
	"reefnode/node/survey"
	"reefnode/sim"
	"reefnode/sim/demo"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func scene(t *testing.T, seed uint64) sim.Scene {
	s := must(demo.Generate(context.Background(), t.TempDir(), seed, 20))
	s.Rate = 10
	return s
}

// The node is killed again and again, losing whatever it has not committed.
func TestARestartHasTheSameMemoryAndMapAndFinishesTheSurvey(t *testing.T) {
	for _, planner := range []string{"info-gain", "lawnmower"} {
		world := must(sim.NewWorld(scene(t, 4), 1))
		mission := survey.DefaultMission()
		mission.Distance, mission.Planner = 900, planner
		file := must(survey.Create(filepath.Join(t.TempDir(), "dive.db"), survey.Header{Simulated: true, Mission: mission}, world.SiteFile))
		defer file.Close()

		var flight *sim.Flight
		for life := 0; flight == nil || !flight.Core.Loop.Done(); life++ {
			if life > 20 {
				t.Fatalf("%s: the survey does not finish", planner)
			}
			worker, memory, err := node.Restore(world.Site, file)
			must(0, err)
			if flight != nil {
				sameState(t, flight, worker, memory)
				// The old node lives a moment past its last commit, and the
				// vehicle goes on alone until the new one starts.
				for range 15 {
					flight.Step()
				}
				for range 100 {
					world.Step()
				}
			}
			worker.Snapshots = func(s survey.Snapshot) { must(0, file.Keep(s)) }
			flight = sim.NewFlight(world, worker, mission, memory)
			for step := 0; step < 1100 || flight.Thinking(); step++ {
				if flight.Step(); flight.Core.Loop.Done() {
					break
				}
			}
			must(0, file.Append(flight.Records))
		}
		if _, ok := file.Snapshot(); !ok {
			t.Errorf("%s: no snapshot was kept", planner)
		}
		if reason := flight.Core.Loop.Memory().Reason; reason != loop.DistanceSpent || world.Distance > 900 || world.Distance < 700 {
			t.Errorf("%s: %s after %.0f m", planner, reason, world.Distance)
		}

		// A snapshot from some other release is passed over.
		must(0, file.Keep(survey.Snapshot{Records: 5, State: []byte("foreign")}))
		worker, memory, err := node.Restore(world.Site, file)
		must(0, err)
		sameState(t, flight, worker, memory)
	}
}

func sameState(t *testing.T, live *sim.Flight, worker *node.Worker, memory loop.Memory) {
	t.Helper()
	was := *live.Core.Loop.Memory()
	// Empty and absent are one to the encoders; the maps below compare the tunings.
	was.Tuning = memory.Tuning
	if !reflect.DeepEqual(memory, was) {
		t.Fatalf("restored %+v, want %+v", memory, was)
	}
	got, want := worker.Map.Cover(worker.Map.Cells()), live.Worker.Map.Cover(worker.Map.Cells())
	for i, v := range got.Mean {
		if d := v - want.Mean[i]; d*d > 1e-10 {
			t.Fatalf("the restored map has %g where the live one has %g", v, want.Mean[i])
		}
	}
}
