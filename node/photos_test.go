package node_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"reefnode/drivers/autopilot"
	"reefnode/models/photo"
	"reefnode/models/train/photos"
	"reefnode/node"
	"reefnode/node/loop"
	"reefnode/node/survey"
	"reefnode/sim"
	"reefnode/sim/ardusub"
	"reefnode/sim/seabed"
	"reefnode/site"
)

// photographed returns a scene with these sensors. Its site has a library only if
// they need one, and an image model if it is to be classified.
func photographed(t *testing.T, sensors string, classified bool) sim.Scene {
	s, dir := scene(t, 4), t.TempDir()
	s.Sensors, s.Rate, s.Camera.Every = sensors, 1, 5*time.Second
	place, _, err := site.Open(s.Site)
	if must(0, err); sensors == sim.Camera {
		place.Spectral, s.TruthSpectra = nil, ""
	}
	if classified {
		model := photo.Source{Path: filepath.Join(dir, "model.onnx")}
		must(0, seabed.New(place.Classes).WriteLabelled(dir, 12, 1))
		must(photos.Run(t.Context(), photos.Options{Folders: []string{dir}, Points: []string{filepath.Join(dir, seabed.PointsFile)}, Balance: photo.None, Out: model.Path}))
		must(0, model.AddTo(place))
	}
	must(0, os.WriteFile(s.Site, must(place.Encode()), 0o666))
	return s
}

func flyPhotos(s sim.Scene, mission survey.Mission, snapshots func(survey.Snapshot)) *sim.Flight {
	world := must(sim.NewWorld(s, 1))
	f := sim.NewFlight(world, must(node.NewWorker(world.Site, mission)), mission, loop.Memory{})
	f.Lens, f.Worker.Snapshots = must(node.NewLens(world.Site, mission, s.Camera)), snapshots
	for !f.Core.Loop.Done() && world.Now < time.Hour {
		f.Step()
	}
	return f
}

func within(metres float64) survey.Mission {
	m := survey.DefaultMission()
	m.Distance = metres
	return m
}

func TestPhotosAloneOrWithSpectraAreMappedAndRestored(t *testing.T) {
	t.Parallel()
	for _, sensors := range []string{sim.Camera, sim.Both} {
		s, mission := photographed(t, sensors, true), within(900)
		s.Conditions = sim.Conditions{Vehicle: ardusub.DVLSub, Drift: 0.02}
		mission.FixEvery, mission.Altitude = 4*time.Minute, 1.2
		var kept survey.Snapshot
		f := flyPhotos(s, mission, func(s survey.Snapshot) { kept = s })
		m, memory := f.Worker.Map, *f.Core.Loop.Memory()
		scorer := sim.NewScorer(f.World.Truth, 1000)
		before, after := scorer.CoverRMSE(m.Fresh().Cover(scorer.Cells)), scorer.CoverRMSE(m.Cover(scorer.Cells))
		_, refitted := memory.Tuning.Channels["photos"]
		if memory.Reason != loop.DistanceSpent || memory.Photos < 100 || (memory.Samples > memory.Photos) != (sensors == sim.Both) || !refitted || after > 0.7*before {
			t.Errorf("%s: the error fell from %.3f to %.3f, in %+v", sensors, before, after, memory)
		}

		if held := scorer.Score(m).Coverage; held < 0.85 {
			t.Errorf("%s: the 90%% intervals hold %.2f of the truth", sensors, held)
		}

		file := must(survey.Create(filepath.Join(t.TempDir(), "dive.db"), survey.Header{Mission: mission}, f.World.SiteFile))
		defer file.Close()
		must(0, file.Append(f.Records))
		for range 2 { // from the log, and then from a snapshot
			worker, restored, err := node.Restore(f.World.Site, file)
			must(0, err)
			sameState(t, f, worker, restored)
			node.ForceSnapshot(f.Worker, memory)
			must(0, file.Keep(kept))
		}
		if kept.Records != memory.Records {
			t.Errorf("%s: no snapshot was kept", sensors)
		}
	}
}

func TestUnclassifiedPhotosSpreadTheSurveyAndLeaveTheMapAlone(t *testing.T) {
	t.Parallel()
	mission := within(1500)
	mission.UntilSD = 0.9 // which must not count what has not been classified
	f := flyPhotos(photographed(t, sim.Camera, false), mission, nil)
	m := f.Worker.Map
	// A track that never comes back enters a new cell at least every 42 m.
	if cells := len(m.Ledgers()[3].Cells); cells < 1500/42 || f.Core.Loop.Memory().Reason != loop.DistanceSpent || m.Uncertainty() != m.Fresh().Uncertainty() {
		t.Errorf("%d cells were seen, in %+v", cells, f.Core.Loop.Memory())
	}
}

func TestHowACameraSurveyEnds(t *testing.T) {
	t.Parallel()
	s := photographed(t, sim.Camera, true)
	for reason, change := range map[string]func(*sim.Scene, *survey.Mission){
		loop.CameraDead:   func(s *sim.Scene, _ *survey.Mission) { s.Faults = []sim.Fault{must(sim.ParseFault("camera@60s"))} },
		loop.SamplesTaken: func(_ *sim.Scene, m *survey.Mission) { m.Samples = 3 },
		node.SureEnough:   func(_ *sim.Scene, m *survey.Mission) { m.UntilSD = 0.25 },
	} {
		s, mission := s, within(3000)
		change(&s, &mission)
		f := flyPhotos(s, mission, nil)
		g, memory := f.World.Site.Grid, f.Core.Loop.Memory()
		if home := g.Project(f.World.Vehicle.Truth().At).Distance(g.Project(s.Start)); memory.Reason != reason || home > 3 || mission.Samples > 0 && memory.Photos != 3 {
			t.Errorf("want %q: it ended %.0f m from home with %+v", reason, home, memory)
		}
	}
}

// The first frame is never finished with, as by a model far too heavy for the board.
func TestAStuckExaminationHoldsUpNeitherSpectraNorPlansNorSafety(t *testing.T) {
	t.Parallel()
	w, o := newDive(t)
	var requests, begun, plans atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, _ *http.Request) {
		_, _ = out.Write([]byte{0xFF, 0xD8, byte(requests.Add(1) % 200), 0xFF, 0xD9})
	}))
	defer server.Close()
	o.Camera, o.Mission.SensorTimeout = node.DefaultCamera(), 0
	o.Camera.URL, o.Camera.Every = server.URL, 100*time.Millisecond
	ended := make(chan struct{})
	defer close(ended)
	examine := func(*node.Lens, []byte, time.Duration) loop.Photo {
		begun.Add(1)
		<-ended
		return loop.Photo{}
	}
	do := func(worker *node.Worker, job loop.Job) loop.Event {
		if _, plan := job.(loop.Plan); plan && begun.Load() > 0 {
			plans.Add(1)
		}
		return worker.Do(job)
	}
	leak := sync.OnceFunc(func() { w.Vehicle.Fail(ardusub.Leak) })
	var memory loop.Memory
	for _, r := range afloatWith(t.Context(), t, w, o, do, examine, func() {
		if plans.Load() >= 2 && requests.Load() > 3 {
			leak()
		}
	}) {
		memory.Apply(r)
	}
	if memory.Reason != loop.Leaking || memory.Samples < 50 || begun.Load() != 1 || w.Vehicle.Truth().Mode == autopilot.Guided {
		t.Errorf("%d frames were begun, in %+v", begun.Load(), memory)
	}
}
