package sim_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"reefnode/drivers/autopilot"
	"reefnode/node"
	"reefnode/node/loop"
	"reefnode/node/survey"
	"reefnode/sim"
	"reefnode/sim/ardusub"
	"reefnode/site/geo"
)

func launchIn(c sim.Conditions, change func(*survey.Mission)) *sim.Flight {
	mission := survey.DefaultMission()
	change(&mission)
	w := reef().LaunchIn(c, reef().Track[0], mission.Seed)
	return sim.NewFlight(w, must(node.NewWorker(w.Site, mission)), mission, loop.Memory{})
}

// run is fly, for a vehicle that may be put in harm's way.
func run(f *sim.Flight, limit time.Duration) {
	for end := f.World.Now + limit; !f.Core.Loop.Done() && f.World.Now < end; {
		f.Step()
	}
}

// restart kills the node, and starts another after the vehicle has been alone a while.
func restart(f *sim.Flight, down time.Duration) *sim.Flight {
	for end := f.World.Now + down; f.World.Now < end; {
		f.World.Step()
	}
	var memory loop.Memory
	for _, r := range f.Records {
		memory.Apply(r)
	}
	next := sim.NewFlight(f.World, f.Worker, f.Worker.Mission(), memory)
	next.Records = f.Records
	return next
}

func recorded[T survey.Body](f *sim.Flight) (found []T) {
	for _, r := range f.Records {
		if body, ok := r.Body.(T); ok {
			found = append(found, body)
		}
	}
	return found
}

func wantAlert(t *testing.T, f *sim.Flight, event, action string) {
	t.Helper()
	alerts := recorded[*survey.Alert](f)
	if !slices.ContainsFunc(alerts, func(a *survey.Alert) bool { return a.Event == event && a.Action == action }) {
		t.Errorf("no %q that led to %q among %v", event, action, f.Core.Loop.Memory().Alerts)
	}
}

const failAt = 100 * time.Second

func TestEachFailureEndsAsTheManualSays(t *testing.T) {
	const anywhere = math.MaxFloat64
	for _, c := range []struct {
		vehicle              ardusub.Model
		fault, event, action string
		end                  string
		within               float64 // metres of the failure; 0 is at the recovery point
	}{
		{ardusub.GPSSub, "position@100s", loop.PositionLost, "holding", loop.PositionLost, 3},
		{ardusub.DVLSub, "position@100s", loop.PositionLost, "holding", loop.PositionLost, 5},
		{ardusub.Boat, "position@100s", loop.PositionLost, "holding", loop.PositionLost, 3},
		{ardusub.GPSSub, "freeze@100s", loop.PositionLost, "holding", loop.PositionLost, 3},
		{ardusub.GPSSub, "position@100s+5s", loop.PositionLost, "holding", loop.DistanceSpent, 0},
		{ardusub.Boat, "position@100s+5s", loop.PositionLost, "holding", loop.DistanceSpent, 0},
		{ardusub.GPSSub, "leak@100s", loop.Leaking, "surfacing", loop.Leaking, 1},
		{ardusub.GPSSub, "sink@100s", loop.NearBottom, "climbing", "", anywhere},
		{ardusub.GPSSub, "battery@100s", loop.BatteryEmpty, "surfacing", loop.BatteryEmpty, 2},
		{ardusub.Boat, "battery@100s", loop.BatteryEmpty, "stopping", loop.BatteryEmpty, 2},
		{ardusub.GPSSub, "snag@100s", loop.NoProgress, "turning back", loop.DistanceSpent, 0},
		{ardusub.GPSSub, "silence@100s+40s", loop.Silent, loop.NoAction, loop.DistanceSpent, 0},
		{ardusub.GPSSub, "rangefinder@100s", loop.RangeDead, loop.NoAction, loop.DistanceSpent, 0},
		{ardusub.GPSSub, "spectrometer@100s", loop.SensorDead, "returning", loop.SensorDead, 0},
		{ardusub.GPSSub, "spectrometer@100s+60s", loop.SensorQuiet, loop.NoAction, loop.DistanceSpent, 0},
	} {
		t.Run(string(c.vehicle)+" "+c.fault, func(t *testing.T) {
			f := launchIn(sim.Conditions{Vehicle: c.vehicle, Faults: []sim.Fault{must(sim.ParseFault(c.fault))}}, budget(600))
			fly(t, f, failAt)
			place := f.World.Vehicle.Truth().At
			if c.within == 0 {
				place, c.within = f.World.Track[0], 1.5
			}
			run(f, time.Hour)
			if c.end == "" { // the seabed or the limit, whichever it meets first
				if c.end = f.Core.Loop.Memory().Reason; c.end != loop.TooDeep && c.end != loop.NoProgress {
					t.Errorf("it ended with %q", c.end)
				}
			}
			wantAlert(t, f, c.event, c.action)
			if wantEnd(t, f, c.end); apart(f, place) > c.within {
				t.Errorf("it ended %.1f m from where it should", apart(f, place))
			}
		})
	}
}

func TestWhatTakesTheVehicleFromTheNodeIsRecordedAndFinal(t *testing.T) {
	for failure, reason := range map[ardusub.Failure]string{ardusub.Takeover: loop.TakenOver, ardusub.Disarm: loop.Disarmed, ardusub.Reboot: loop.Rebooted} {
		f := launch(budget(600))
		fly(t, f, failAt)
		f.World.Vehicle.Fail(failure)
		run(f, time.Minute)
		f.World.Vehicle.SetMode(autopilot.Guided)
		legs := len(recorded[*survey.Waypoint](f))
		f = restart(f, time.Second)
		run(f, time.Minute)
		if m := f.Core.Loop.Memory(); m.Phase != survey.Released || m.Reason != reason || len(recorded[*survey.Waypoint](f)) != legs {
			t.Errorf("after a %v it is %s: %s", failure, m.Phase, m.Reason)
		}
	}
}

func TestAShutdownSendsTheVehicleUpAndAnOrderResumes(t *testing.T) {
	f := launch(budget(600))
	fly(t, f, failAt)
	f.Core.Handle(loop.Shutdown{})
	if f.Step(); !f.Core.Loop.Safe() || f.World.Vehicle.Truth().Mode != autopilot.Surface {
		t.Fatalf("the vehicle is %+v", f.World.Vehicle.Truth())
	}
	f = restart(f, time.Minute)
	f.World.Vehicle.SetMode(autopilot.Guided)
	if fly(t, f, time.Minute); f.Core.Loop.Memory().EndReason() != loop.Stopped || f.World.Vehicle.Truth().Depth > 0.5 {
		t.Fatalf("without an order it is %s", f.Core.Loop.Memory().Phase)
	}
	f.Core.Handle(loop.Order{Verb: survey.Start})
	fly(t, f, time.Hour)
	if wantEnd(t, f, loop.DistanceSpent); f.World.Distance > 600 || apart(f, f.World.Track[0]) > 1.1 {
		t.Errorf("it flew %.0f m", f.World.Distance)
	}
}

func TestWithTheAdvisedParametersOnlyADeadNodeSurfacesTheVehicle(t *testing.T) {
	f := launchIn(sim.Conditions{Params: map[string]float64{"SYSID_MYGCS": 1, "FS_GCS_ENABLE": 4}}, budget(600))
	fly(t, f, failAt)
	f = restart(f, time.Second)
	if fly(t, f, time.Minute); f.Core.Loop.Memory().Phase != survey.Steering {
		t.Fatalf("after a quick restart it is %s", f.Core.Loop.Memory().Phase)
	}
	f = restart(f, time.Minute)
	if fly(t, f, time.Minute); f.World.Vehicle.Truth().Depth > 0.5 || f.Core.Loop.Memory().EndReason() != loop.ChangedUnseen {
		t.Errorf("the vehicle is %+v, and the survey: %s", f.World.Vehicle.Truth(), f.Core.Loop.Memory().EndReason())
	}
}

// The node dies at many moments, and the vehicle flies on alone.
func TestEveryLegIsSafeToFinish(t *testing.T) {
	f := launch(budget(3000))
	for life := 0; !f.Core.Loop.Done() && life < 200; life++ {
		fly(t, f, time.Duration(20+life%7*11)*time.Second)
		for range 900 {
			f.World.Step()
			if truth := f.World.Vehicle.Truth(); truth.Altitude < 0.5 || f.World.Site.Chart.Check(f.World.Site.Grid.Project(truth.At)) != nil {
				t.Fatalf("alone, the vehicle came to %+v", truth)
			}
		}
		if !f.Core.Loop.Done() {
			f = restart(f, 0)
		}
	}
	wantEnd(t, f, loop.DistanceSpent)
}

func TestAFenceIsFlownAround(t *testing.T) {
	f := launch(budget(1500))
	g := f.World.Site.Grid
	fly(t, f, failAt)
	// The first distant target from now on, and all about it, is out of bounds.
	var fenced geo.XY
	f.World.Vehicle.Fence(func(at geo.LatLon) bool {
		if fenced == (geo.XY{}) && apart(f, at) > 30 {
			fenced = g.Project(at)
		}
		return g.Project(at).Distance(fenced) > 10
	})
	fly(t, f, time.Hour)
	wantAlert(t, f, loop.TargetRefused, "marked, planning anew")
	wantEnd(t, f, loop.DistanceSpent)
}

func TestTheRangefinderAndTheTideKeepTheVehicleOffASeabedThatTheChartHasWrong(t *testing.T) {
	plain := launch(budget(600))
	fly(t, plain, 200*time.Second)
	truth := plain.World.Vehicle.Truth()
	rock := []sim.Obstacle{{At: truth.At, Radius: 25, Height: truth.Altitude + 0.5}}
	blind := []sim.Fault{{Name: "rangefinder"}}
	for name, c := range map[string]struct {
		sim.Conditions
		tide     survey.Tide
		grounded bool
	}{
		"rock":             {Conditions: sim.Conditions{Obstacles: rock}},
		"unseen rock":      {Conditions: sim.Conditions{Obstacles: rock, Faults: blind}, grounded: true},
		"stated low tide":  {Conditions: sim.Conditions{Tide: survey.Tide{{Height: -2.2}}, Faults: blind}, tide: survey.Tide{{Height: -2.2}}},
		"sounded low tide": {Conditions: sim.Conditions{Tide: survey.Tide{{Height: -2.2}}}},
		"unknown low tide": {Conditions: sim.Conditions{Tide: survey.Tide{{Height: -2.2}}, Faults: blind}, grounded: true},
	} {
		f := launchIn(c.Conditions, func(m *survey.Mission) { m.Distance, m.Tide = 600, c.tide })
		if run(f, time.Hour); f.World.Grounded > 0 != c.grounded || !c.grounded && f.Core.Loop.Memory().Reason != loop.DistanceSpent {
			t.Errorf("%s: %v on the seabed, and %s", name, f.World.Grounded, f.Core.Loop.Memory().Reason)
		}
	}
}

func TestABoatSurveysWithNoDepthAndEndsInHold(t *testing.T) {
	f := launchIn(sim.Conditions{Vehicle: ardusub.Boat}, func(m *survey.Mission) { m.Distance, m.TurnRadius = 800, 3 })
	fly(t, f, time.Hour)
	wantEnd(t, f, loop.DistanceSpent)
	if slices.ContainsFunc(recorded[*survey.Waypoint](f), func(w *survey.Waypoint) bool { return w.Depth != 0 }) || f.World.Distance < 600 || f.World.Distance > 800 {
		t.Errorf("it flew %.0f m, or was sent a depth", f.World.Distance)
	}
}
