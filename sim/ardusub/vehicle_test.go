package ardusub

import (
	"math"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/bluenviron/gomavlib/v3/pkg/dialects/ardupilotmega"
	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"
	"gonum.org/v1/gonum/spatial/r3"

	"reefnode/drivers/autopilot"
	"reefnode/drivers/mavlink"
	"reefnode/site/geo"
)

func TestStartsReady(t *testing.T) {
	r := newRig(t)
	if r.heartbeat != (autopilot.Heartbeat{Kind: autopilot.Sub, Armed: true, Mode: autopilot.Guided}) ||
		!r.position.Valid || r.position.At != start || r.position.Depth != 0 {
		t.Errorf("%+v, %+v", r.heartbeat, r.position)
	}
}

func TestTelemetryRates(t *testing.T) {
	r := &rig{TB: t, vehicle: New(Options{Start: start}), driver: autopilot.New(autopilot.Options{})}
	want := func(when string, positions, statuses int) {
		t.Helper()
		r.run(6)
		r.forget()
		r.run(10)
		got := []int{
			len(only[autopilot.Heartbeat](r.reports)),
			len(only[autopilot.Position](r.reports)),
			len(only[*ardupilotmega.MessageEkfStatusReport](r.messages)),
		}
		if !slices.Equal(got, []int{10, positions, statuses}) {
			t.Errorf("%s: heartbeats, positions and statuses in 10 s: %v", when, got)
		}
	}
	r.silent = true
	want("unasked", 30, 30)
	r.silent = false
	want("asked", 50, 20)
	r.silent = true
	r.ground(&common.MessageRequestDataStream{TargetSystem: 1, ReqMessageRate: 1, StartStop: 1})
	want("overridden", 10, 10)
	r.silent = false
	want("asked again", 50, 20)
}

func TestOnlyAbsoluteAltitudeCarriesTheGPSError(t *testing.T) {
	r := newRig(t)
	r.dive(5)
	m := only[*common.MessageGlobalPositionInt](r.messages)
	if alt := m[len(m)-1].Alt; r.position.Depth != 5 || alt != 25_000 {
		t.Errorf("depth %v m, altitude %v mm", r.position.Depth, alt)
	}
}

func TestLegIsStraightAndSmooth(t *testing.T) {
	for _, goal := range []vector{{X: 300, Y: -400, Z: 20}, {X: -0.4, Z: 0.3}} {
		r := newRig(t)
		r.send(goal, true)
		length, along := r3.Norm(goal), r3.Unit(goal)
		var run, speed float64
		for range int((length + 3) / step.Seconds()) {
			p := r.place()
			newRun := r3.Dot(p, along)
			newSpeed := (newRun - run) / step.Seconds()
			off := r3.Norm(r3.Cross(p, along))
			if off > 0.02 || newRun > length+0.02 || newSpeed < -1e-4 || newSpeed > 1.001 || math.Abs(newSpeed-speed) > 0.07 {
				t.Fatalf("%.2f m along: %.3f m off the line, from %.3f to %.3f m/s", newRun, off, speed, newSpeed)
			}
			run, speed = newRun, newSpeed
			r.run(step.Seconds())
		}
		r.wantAt(goal)
	}
}

func TestSpeedOption(t *testing.T) {
	r := newRig(t)
	r.vehicle = New(Options{Start: start, Speed: 0.5})
	r.send(vector{X: 100}, true)
	r.run(5)
	from := r.place()
	r.run(10)
	if d := r.distance(from); math.Abs(d-5) > 0.01 {
		t.Errorf("%.2f m in 10 s", d)
	}
}

func TestNewTargetStartsFromWhereItIs(t *testing.T) {
	r := newRig(t)
	r.send(vector{Y: 50, Z: 1}, true)
	r.run(10)
	corner := r.place()
	r.send(r3.Add(corner, vector{X: 20}), true)
	r.run(10)
	r.wantAt(r3.Add(corner, vector{X: 9.33}))
}

// The real firmware takes 36, 39 and 93 s, and barely moves.
func TestRepeatedTargetStalls(t *testing.T) {
	for _, c := range []struct{ every, least, most float64 }{{1000, 30, 36}, {5, 34, 40}, {1, 88, 98}, {0.2, 400, 1000}} {
		r := newRig(t)
		goal, steps := vector{Y: 30, Z: 1}, 0
		for ; r.distance(goal) > 0.3 && steps < 5000; steps++ {
			if steps%int(c.every*10) == 0 {
				r.driver.Goto(r.latLon(goal), goal.Z)
			}
			r.run(0.1)
		}
		if took := float64(steps) / 10; took < c.least || took > c.most {
			t.Errorf("sent every %v s: took %v s", c.every, took)
		}
	}
}

func TestFenceDropsTargetsAndStopsNothing(t *testing.T) {
	r := newRig(t)
	r.send(vector{Y: 10, Z: 1}, true)
	r.vehicle.Fence(func(p geo.LatLon) bool { return p.Lat <= start.Lat })
	r.send(vector{Y: 20, Z: 1}, false)
	r.ground(positionTarget(r, 6, 0xDF8, vector{Y: 20, Z: 1}))
	r.run(30)
	r.wantAt(vector{Y: 10, Z: 1})
	r.send(vector{Y: -5, Z: 1}, true)
}

func positionTarget(r *rig, frame common.MAV_FRAME, mask common.POSITION_TARGET_TYPEMASK, p vector) *common.MessageSetPositionTargetGlobalInt {
	lat, lon := mavlink.ToE7(r.latLon(p))
	return &common.MessageSetPositionTargetGlobalInt{
		TargetSystem: 1, TargetComponent: 1, CoordinateFrame: frame, TypeMask: mask,
		LatInt: lat, LonInt: lon, Alt: float32(-p.Z), Vx: 0.5,
	}
}

func TestSilentTargets(t *testing.T) {
	goal := vector{X: 10, Z: 5}
	for name, c := range map[string]struct {
		frame common.MAV_FRAME
		mask  common.POSITION_TARGET_TYPEMASK
		want  vector
	}{
		"position":              {6, 0xDF8, goal},
		"position, force bit":   {3, 0xFF8, goal},
		"position and velocity": {6, 0xDC0, vector{X: 10, Y: 1.5, Z: 5}},
		"velocity, for 3 s":     {3, 0xDC7, vector{Y: 1.5}},
		"absolute altitude":     {5, 0xDF8, vector{X: 10, Z: 35}},
		"terrain frame":         {11, 0xDF8, vector{}},
		"partial mask":          {6, 0xDFC, vector{}},
		"yaw alone":             {6, 0x9FF, vector{}},
		"acceleration":          {6, 0xC00, vector{}},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			if answers := r.ground(positionTarget(r, c.frame, c.mask, goal)); len(answers) > 0 {
				t.Errorf("answered with %v", answers)
			}
			r.run(45)
			r.wantAt(c.want)
		})
	}
}

func TestTakeoverEndsTheLegForGood(t *testing.T) {
	r := newRig(t)
	r.send(vector{X: 50, Z: 5}, true)
	r.run(10)
	r.vehicle.SetMode(autopilot.PosHold)
	r.listen()
	r.wantMode(autopilot.PosHold)
	r.send(vector{X: 50, Z: 5}, false)
	r.wantStill()
	r.setMode(autopilot.Guided)
	r.wantMode(autopilot.Guided)
	r.wantStill()
}

func TestDisarmedVehicleForgetsTargets(t *testing.T) {
	r := newRig(t)
	r.send(vector{X: 50, Z: 5}, true)
	r.vehicle.Disarm()
	r.send(vector{Y: 50, Z: 5}, true)
	r.wantStill()
	wasArmed := r.heartbeat.Armed
	r.ground(&common.MessageCommandLong{Command: common.MAV_CMD_COMPONENT_ARM_DISARM, Param1: 1})
	r.wantStill()
	if wasArmed || !r.heartbeat.Armed {
		t.Errorf("reported armed %v, then %v", wasArmed, r.heartbeat.Armed)
	}
}

func TestPositionTargetInAltHoldIsADepthCommand(t *testing.T) {
	r := newRig(t)
	r.dive(10)
	r.driver.HoldDepth(2)
	r.wantStill() // GUIDED ignores it
	r.setMode(autopilot.AltHold)
	r.ground(positionTarget(r, 6, 0xDF8, vector{X: 20, Z: 10.5}))
	r.run(5)
	r.wantAt(vector{Z: 10.5})
	r.driver.HoldDepth(2)
	r.run(20)
	r.wantAt(vector{Z: 10.5 - holdReach})
}

func TestSurfaceEndsInAltHold(t *testing.T) {
	r := newRig(t)
	r.dive(13)
	r.setMode(autopilot.Surface)
	r.run(9)
	r.wantMode(autopilot.Surface)
	r.run(2)
	r.wantMode(autopilot.AltHold)
	if r.position.Depth > surfaceDepth {
		t.Errorf("ended at %v m", r.position.Depth)
	}
}

func TestPositionLossCausesARunaway(t *testing.T) {
	r := newRig(t)
	r.send(vector{X: 100, Z: 1}, true)
	r.run(5)
	r.vehicle.CutPosition()
	for _, c := range []struct {
		seconds float64
		flags   ardupilotmega.EKF_STATUS_FLAGS
	}{{7.5, 831}, {1, 39}, {7, 39}, {1, 167}} {
		r.run(c.seconds)
		statuses := only[*ardupilotmega.MessageEkfStatusReport](r.messages)
		if got := statuses[len(statuses)-1].Flags; got != c.flags || r.position.Valid != (got == 831) {
			t.Fatalf("flags %d, valid %v; want %d", got, r.position.Valid, c.flags)
		}
	}
	reported, from := r.position.At, r.place()
	r.run(50)
	if ran := r.distance(from); r.position.At != reported || math.Abs(ran-95) > 0.01 || !r.heartbeat.Armed {
		t.Errorf("ran %.1f m; reported %v, then %v", ran, reported, r.position.At)
	}
	r.wantMode(autopilot.Guided)
}

func TestWithoutPositionOnlyAltHoldBringsItUp(t *testing.T) {
	r := newRig(t)
	r.dive(12)
	r.vehicle.CutPosition()
	r.run(9)
	r.setMode(autopilot.Surface)
	r.wantMode(autopilot.Guided)
	r.setMode(autopilot.AltHold)
	r.setMode(autopilot.Guided)
	r.wantMode(autopilot.AltHold)
	want := []autopilot.Text{
		{Severity: 4, Text: "Mode change failed: SURFACE requires position"},
		{Severity: 4, Text: "Mode change failed: GUIDED requires position"},
	}
	if got := only[autopilot.Text](r.reports); !slices.Equal(got, want) {
		t.Errorf("said %v", got)
	}
	for range 10 {
		r.driver.HoldDepth(0)
		r.run(1)
	}
	r.wantAt(vector{Z: 2})
}

func TestDeadCompanionLeavesTheLegToFinish(t *testing.T) {
	r := newRig(t)
	r.send(vector{X: 20, Z: 5}, true)
	r.silent = true
	r.run(120)
	r.wantAt(vector{X: 20, Z: 5})
	r.wantMode(autopilot.Guided)
}

func TestCommandsAreAcknowledged(t *testing.T) {
	r := newRig(t)
	for _, c := range []struct {
		command        common.MAV_CMD
		param1, param2 float32
		want           common.MAV_RESULT
	}{
		{common.MAV_CMD_DO_SET_MODE, 1, 19, common.MAV_RESULT_ACCEPTED},
		{common.MAV_CMD_DO_SET_MODE, 1, 6, common.MAV_RESULT_FAILED}, // RTL on other vehicles
		{common.MAV_CMD_COMPONENT_ARM_DISARM, 0, 0, common.MAV_RESULT_ACCEPTED},
		{common.MAV_CMD_SET_MESSAGE_INTERVAL, 33, -1, common.MAV_RESULT_ACCEPTED},
		{common.MAV_CMD_DO_REPOSITION, 0, 0, common.MAV_RESULT_UNSUPPORTED},
	} {
		m := &common.MessageCommandLong{TargetSystem: 2, Command: c.command, Param1: c.param1, Param2: c.param2}
		if answers := r.ground(m); len(answers) > 0 {
			t.Errorf("answered for another vehicle: %v", answers)
		}
		m.TargetSystem = 1
		want := []*common.MessageCommandAck{{Command: c.command, Result: c.want, TargetSystem: 255, TargetComponent: 190}}
		if got := only[*common.MessageCommandAck](r.ground(m)); !reflect.DeepEqual(got, want) {
			t.Errorf("%v %v %v: %d answers, want one, %v", c.command, c.param1, c.param2, len(got), c.want)
		}
	}
	if truth := r.vehicle.Truth(); truth.Armed || truth.Mode != autopilot.Manual {
		t.Errorf("%+v", truth)
	}
}

// A step of a survey: both sides' encoding and decoding, and the motion.
func BenchmarkStep(b *testing.B) {
	const dt = 200 * time.Millisecond
	v, d := New(Options{Start: start, Speed: 0.01}), autopilot.New(autopilot.Options{})
	v.Step(dt)
	d.Receive(v.Outgoing())
	d.Goto(geo.LatLon{Lat: start.Lat + 1, Lon: start.Lon}, 5)
	for now := dt; b.Loop(); now += dt {
		d.Tick(now)
		v.Receive(d.Outgoing())
		v.Step(dt)
		d.Receive(v.Outgoing())
	}
}
