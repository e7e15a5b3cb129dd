package autopilot

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/bluenviron/gomavlib/v3/pkg/dialects/ardupilotmega"
	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"
	"github.com/bluenviron/gomavlib/v3/pkg/message"

	"reefnode/drivers/mavlink"
	"reefnode/site/geo"
)

var (
	reef = geo.LatLon{Lat: -14.68, Lon: 145.45}

	subHeartbeat = &common.MessageHeartbeat{
		Type: common.MAV_TYPE_SUBMARINE, Autopilot: common.MAV_AUTOPILOT_ARDUPILOTMEGA,
		BaseMode: common.MAV_MODE_FLAG_SAFETY_ARMED, CustomMode: 4,
	}
)

func from(system, component byte, messages ...message.Message) []byte {
	e := mavlink.NewEncoder(system, component)
	for _, m := range messages {
		e.Encode(m)
	}
	return e.Drain()
}

func onSub() *Driver {
	d := New(Options{})
	d.Receive(from(1, 1, subHeartbeat))
	return d
}

func sent(d *Driver) (messages []message.Message) {
	for _, p := range mavlink.NewDecoder().Decode(d.Outgoing()) {
		messages = append(messages, p.Message)
	}
	return messages
}

func expect[T any](t *testing.T, got []T, want ...T) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("got %d items, want %d: %+v", len(got), len(want), got)
	}
	for i := range got {
		if !reflect.DeepEqual(got[i], want[i]) {
			t.Errorf("item %d: got %+v, want %+v", i, got[i], want[i])
		}
	}
}

func TestOnlyOurAutopilotIsHeard(t *testing.T) {
	d := New(Options{System: 3, Component: 25})
	text := &common.MessageStatustext{Severity: 2, Text: "Leak Detected"}
	got := d.Receive(slices.Concat(
		from(1, 1, subHeartbeat, text), from(255, 190, subHeartbeat), from(3, 191, text), []byte("noise"),
		from(3, 1, subHeartbeat, text),
	))
	expect[Report](t, got, Heartbeat{Kind: Sub, Armed: true, Mode: Guided}, Leak{})
	if c := d.Counts(); c.Garbage != len("noise") || c.OtherVehicles != 2 {
		t.Errorf("counted %+v", c)
	}
	d.SetMode(AltHold)
	expect(t, mavlink.NewDecoder().Decode(d.Outgoing()), mavlink.Packet{System: 3, Component: 25, Message: &common.MessageCommandLong{
		TargetSystem: 3, TargetComponent: 1, Command: common.MAV_CMD_DO_SET_MODE, Param1: 1, Param2: 2,
	}})
}

func TestOtherVehiclesAreNotCommanded(t *testing.T) {
	command := func(d *Driver) []message.Message {
		d.Goto(reef, 5)
		d.SetMode(Guided)
		d.HoldDepth(1)
		d.SetSpeed(1)
		d.SetOrigin(reef)
		return sent(d)
	}
	expect(t, command(New(Options{})))
	observer := New(Options{Observer: true})
	observer.Receive(from(1, 1, subHeartbeat))
	expect(t, command(observer))
	for _, other := range []*common.MessageHeartbeat{
		{Type: common.MAV_TYPE_GROUND_ROVER, Autopilot: common.MAV_AUTOPILOT_ARDUPILOTMEGA, CustomMode: 4},
		{Type: common.MAV_TYPE_SUBMARINE, Autopilot: common.MAV_AUTOPILOT_PX4, CustomMode: 4},
	} {
		d := onSub()
		expect[Report](t, d.Receive(from(1, 1, other)), Heartbeat{Mode: Unknown})
		expect(t, command(d))
	}
}

// These are the fields that ArduSub 4.5.3 obeys.
func TestTargetsOnTheWire(t *testing.T) {
	for depth, z := range map[float64]float32{12.5: -12.5, 0: -0.05, 0.001: -0.05, -3: -0.05} {
		d := onSub()
		d.Goto(reef, depth)
		d.HoldDepth(depth)
		expect[message.Message](t, sent(d),
			&common.MessageMissionItemInt{TargetSystem: 1, TargetComponent: 1, Frame: 3, Command: 16, Current: 2, X: -146800000, Y: 1454500000, Z: z},
			&common.MessageSetPositionTargetGlobalInt{TargetSystem: 1, TargetComponent: 1, CoordinateFrame: 3, TypeMask: 0xDFB, Alt: z},
		)
	}
}

func TestNonsenseIsNotSent(t *testing.T) {
	d := onSub()
	for _, x := range []float64{math.NaN(), math.Inf(1), 1e300} {
		d.Goto(reef, x)
		d.Goto(geo.LatLon{Lat: x}, 5)
		d.HoldDepth(x)
		d.SetSpeed(x)
		d.SetOrigin(geo.LatLon{Lat: x})
	}
	d.SetMode(Unknown)
	d.SetMode(Hold)
	expect(t, sent(d))
}

func TestOnlyAnswersToUsAreGotoResults(t *testing.T) {
	expect[Report](t, onSub().Receive(from(1, 1,
		&common.MessageMissionAck{TargetSystem: 255, TargetComponent: 190},
		&common.MessageMissionAck{TargetSystem: 1, TargetComponent: 191},
		&common.MessageMissionAck{TargetSystem: 1, TargetComponent: 192, MissionType: common.MAV_MISSION_TYPE_FENCE},
		&common.MessageMissionAck{TargetSystem: 1, TargetComponent: 192, Type: common.MAV_MISSION_ERROR},
		&common.MessageMissionAck{TargetSystem: 1, TargetComponent: 192},
	)), GotoResult{Accepted: false}, GotoResult{Accepted: true})
}

func TestPositionValidity(t *testing.T) {
	d := New(Options{})
	const none = -1
	for i, step := range []struct {
		flags int
		ms    uint32
		lat   int32
		valid bool
	}{
		{none, 50_000, 1, false},
		{831, 50_200, 1, true},
		{303, 50_400, 1, true}, // a DVL
		{303, 50_600, 0, false},
		{303, 50_800, 910_000_000, false},
		{39, 51_000, 1, false},
		{831 | 128, 51_200, 1, false},
		{831, 51_600, 1, true},
		{none, 51_400, 1, true}, // a late datagram
		{none, 2_000, 1, false}, // a reboot
	} {
		if step.flags != none {
			d.Receive(from(1, 1, &ardupilotmega.MessageEkfStatusReport{Flags: ardupilotmega.EKF_STATUS_FLAGS(step.flags)}))
		}
		got := d.Receive(from(1, 1, &common.MessageGlobalPositionInt{TimeBootMs: step.ms, Lat: step.lat, Alt: 25_000, RelativeAlt: -5_000}))
		if p := got[len(got)-1].(Position); p.Valid != step.valid || p.Depth != 5 || p.Boot.Milliseconds() != int64(step.ms) {
			t.Errorf("step %d: %+v", i, p)
		}
	}
}

func TestTick(t *testing.T) {
	beat := &common.MessageHeartbeat{Type: 18, Autopilot: 8, SystemStatus: 4, MavlinkVersion: 3}
	all := []message.Message{beat}
	for _, r := range [][2]float32{{193, 5e5}, {24, 5e5}, {1, 5e5}, {33, 2e5}, {30, 2e5}, {132, 2e5}} {
		all = append(all, &common.MessageCommandLong{TargetSystem: 1, TargetComponent: 1, Command: 511, Param1: r[0], Param2: r[1]})
	}

	d := New(Options{})
	d.Tick(0)
	expect(t, sent(d), all...)
	d.Receive(from(1, 1, subHeartbeat))
	d.Tick(0)
	expect(t, sent(d), all[1:]...)

	for now := time.Duration(0); now <= 30*time.Second; now += 300 * time.Millisecond {
		d.Tick(now)
	}
	if n := len(sent(d)); n != 30+6*6 {
		t.Errorf("%d messages in 30 s, want 30 heartbeats and 6 rounds of requests", n)
	}
	for _, jump := range []time.Duration{time.Hour, time.Second} {
		d.Tick(jump)
		d.Tick(jump)
		expect(t, sent(d), all...)
	}
}

func TestTell(t *testing.T) {
	d, full := New(Options{}), strings.Repeat("x", 50)
	d.Tell(Notice, full)
	d.Tell(Notice, full+"y")
	d.Tell(Notice, full+full)
	piece := func(id uint16, seq byte, text string) message.Message {
		return &common.MessageStatustext{Severity: common.MAV_SEVERITY_NOTICE, Id: id, ChunkSeq: seq, Text: text}
	}
	expect(t, sent(d), piece(0, 0, full), piece(1, 0, full), piece(1, 1, "y"), piece(2, 0, full), piece(2, 1, full), piece(2, 2, ""))
}

func TestAGroundStationIsKnownByItsTypeOrItsSystem(t *testing.T) {
	station := &common.MessageHeartbeat{Type: common.MAV_TYPE_GCS}
	computer := &common.MessageHeartbeat{Type: common.MAV_TYPE_ONBOARD_CONTROLLER, Autopilot: common.MAV_AUTOPILOT_INVALID}
	got := New(Options{}).Receive(slices.Concat(from(9, 190, station), from(255, 190, computer), from(1, 191, computer)))
	expect[Report](t, got, GroundStation{}, GroundStation{})
}
