package autopilot

import (
	"math"
	"testing"
	"time"

	"github.com/bluenviron/gomavlib/v3/pkg/dialects/ardupilotmega"
	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"
	"github.com/bluenviron/gomavlib/v3/pkg/message"

	"reefnode/drivers/mavlink"
)

func TestABoatHasItsOwnNumbers(t *testing.T) {
	d := New(Options{})
	for number, mode := range map[uint32]Mode{4: Hold, 15: Guided, 0: Manual, 99: Unknown} {
		beat := &common.MessageHeartbeat{Type: common.MAV_TYPE_SURFACE_BOAT, Autopilot: common.MAV_AUTOPILOT_ARDUPILOTMEGA, CustomMode: number}
		expect[Report](t, d.Receive(from(1, 1, beat)), Heartbeat{Kind: Boat, Mode: mode})
	}
	if p := d.Receive(from(1, 1, &common.MessageGlobalPositionInt{RelativeAlt: -4000}))[0].(Position); p.Depth != 0 {
		t.Errorf("a boat %v m down", p.Depth)
	}
	for _, m := range []Mode{Guided, Hold, Surface, AltHold} {
		d.SetMode(m)
	}
	d.HoldDepth(1)
	mode := func(number float32) message.Message {
		return &common.MessageCommandLong{TargetSystem: 1, TargetComponent: 1, Command: 176, Param1: 1, Param2: number}
	}
	expect(t, sent(d), mode(15), mode(4))
}

func TestSensors(t *testing.T) {
	const monitor = common.MAV_SYS_STATUS_SENSOR_BATTERY
	status := func(health common.MAV_SYS_STATUS_SENSOR, mV uint16, percent int8) message.Message {
		return &common.MessageSysStatus{
			OnboardControlSensorsPresent: monitor, OnboardControlSensorsEnabled: monitor, OnboardControlSensorsHealth: health,
			VoltageBattery: mV, BatteryRemaining: percent,
		}
	}
	sonar := func(cm uint16, quality byte) message.Message {
		return &common.MessageDistanceSensor{MinDistance: 20, MaxDistance: 3000, CurrentDistance: cm, SignalQuality: quality, Orientation: 25}
	}
	expect[Report](t, onSub().Receive(from(1, 1,
		status(monitor, 15500, 40), status(0, math.MaxUint16, -1), &common.MessageSysStatus{}, // no monitor
		sonar(250, 0), sonar(250, 1), sonar(10, 0), sonar(3000, 100), sonar(4900, 0),
		&common.MessageDistanceSensor{MaxDistance: 3000, CurrentDistance: 100}, // it looks ahead
		&common.MessageAttitude{TimeBootMs: 1000, Roll: 0.5, Yaw: -1}, &common.MessageAttitude{Pitch: float32(math.NaN())},
		&common.MessageGpsRawInt{FixType: 3, Lat: -146800000, Lon: 1454500000, HAcc: 1500}, &common.MessageGpsRawInt{FixType: 3},
		&common.MessageStatustext{Severity: 2, Text: "EKF3 lane switch 1"},
	)),
		Battery{Volts: 15.5, Remaining: 0.4}, Battery{Remaining: -1, Low: true},
		Range{Metres: 2.5, Max: 30, Valid: true}, Range{Metres: 2.5, Max: 30}, Range{Metres: 0.1, Max: 30}, Range{Metres: 30, Max: 30}, Range{Metres: 49, Max: 30},
		Attitude{Boot: time.Second, Roll: 0.5, Yaw: -1},
		GPS{At: reef, Fixed: true, Accuracy: 1.5}, GPS{},
		Text{Critical, "EKF3 lane switch 1"},
	)
}

func TestCoasting(t *testing.T) {
	const vision = common.MAV_SYS_STATUS_SENSOR_VISION_POSITION
	d := onSub()
	for i, step := range []struct {
		flags    ardupilotmega.EKF_STATUS_FLAGS
		gps      common.GPS_FIX_TYPE
		dvl      common.MAV_SYS_STATUS_SENSOR
		coasting time.Duration
	}{
		{831, 0, 0, 0}, // it navigates by something that we cannot see
		{831, 3, 0, 0},
		{831, 1, 0, time.Second},
		{831, 2, 0, 2 * time.Second},
		{831, 1, vision, 0}, // it has dived, and the DVL takes over
		{303, 1, vision, 0},
		{303, 3, 0, time.Second}, // the EKF is not using that GPS
	} {
		got := d.Receive(from(1, 1,
			&ardupilotmega.MessageEkfStatusReport{Flags: step.flags}, &common.MessageGpsRawInt{FixType: step.gps, Lat: 1},
			&common.MessageSysStatus{OnboardControlSensorsPresent: vision, OnboardControlSensorsHealth: step.dvl},
			&common.MessageGlobalPositionInt{TimeBootMs: uint32(50+i) * 1000, Lat: 1},
		))
		if p := got[len(got)-1].(Position); p.Coasting != step.coasting || p.DeadReckoned != (step.flags == 303) {
			t.Errorf("step %d: %+v", i, p)
		}
	}
	got := d.Receive(from(1, 1, &common.MessageGlobalPositionInt{TimeBootMs: 3000}))
	expect[Report](t, got, Reboot{}, Position{Boot: 3 * time.Second})
}

func TestOrders(t *testing.T) {
	order := func(system, component byte, param1 float32) message.Message {
		return &common.MessageCommandLong{TargetSystem: system, TargetComponent: component, Command: 31010, Param1: param1}
	}
	orders := from(255, 190,
		order(1, 192, 1), order(2, 0, 1), order(0, 0, 1), order(2, 191, 1), // not for us
		order(2, 192, 7), &common.MessageCommandLong{TargetSystem: 2, TargetComponent: 192, Command: 300, Param1: 1},
		order(2, 192, 1), &common.MessageCommandInt{TargetSystem: 2, TargetComponent: 192, Command: 31010},
	)
	d := New(Options{OwnSystem: 2})
	got := d.Receive(orders)
	expect[Report](t, got, Order{true, 255, 190}, Order{false, 255, 190})
	d.Answer(got[0].(Order), false)
	d.Answer(got[1].(Order), true)
	ack := func(c common.MAV_CMD, r common.MAV_RESULT) mavlink.Packet {
		return mavlink.Packet{System: 2, Component: 192, Message: &common.MessageCommandAck{Command: c, Result: r, TargetSystem: 255, TargetComponent: 190}}
	}
	expect(t, mavlink.NewDecoder().Decode(d.Outgoing()), ack(31010, 2), ack(300, 3), ack(31010, 1), ack(31010, 0))

	observer := New(Options{OwnSystem: 2, Observer: true})
	expect(t, observer.Receive(orders))
	expect(t, sent(observer))
}

func TestAnObserverOnlyAsks(t *testing.T) {
	d := New(Options{Observer: true})
	expect[Report](t, d.Receive(from(1, 191, subHeartbeat)), Neighbour{1, 191})
	d.Tick(0)
	messages := sent(d)
	for _, m := range messages {
		if c, ok := m.(*common.MessageCommandLong); !ok || c.Command != common.MAV_CMD_REQUEST_MESSAGE {
			t.Errorf("sent %+v", m)
		}
	}
	if len(messages) != len(telemetry) {
		t.Errorf("%d requests", len(messages))
	}
}

func FuzzReceive(f *testing.F) {
	f.Add(from(1, 1, subHeartbeat, &ardupilotmega.MessageEkfStatusReport{Flags: 831}, &common.MessageGlobalPositionInt{Lat: 1}))
	f.Add(from(255, 190, &common.MessageCommandLong{TargetSystem: 1, TargetComponent: 192}))
	f.Fuzz(func(t *testing.T, data []byte) {
		d := New(Options{})
		for _, r := range d.Receive(data) {
			if p, ok := r.(Position); ok && p.Valid && p.At.Check() != nil {
				t.Errorf("%+v", p)
			}
		}
		for _, m := range sent(d) {
			if _, ok := m.(*common.MessageCommandAck); !ok {
				t.Errorf("bytes alone made it send %+v", m)
			}
		}
	})
}

func TestPX4VouchesForItsPositionInItsOwnMessage(t *testing.T) {
	got := New(Options{}).Receive(from(1, 1,
		&common.MessageHeartbeat{Autopilot: common.MAV_AUTOPILOT_PX4}, &common.MessageEstimatorStatus{Flags: 831}, &common.MessageGlobalPositionInt{Lat: 1},
	))
	if p := got[len(got)-1].(Position); !p.Valid {
		t.Errorf("%+v", p)
	}
}

func TestAnotherAutopilotThatVouchesForNothingIsBelieved(t *testing.T) {
	for autopilot, want := range map[common.MAV_AUTOPILOT]bool{common.MAV_AUTOPILOT_GENERIC: true, common.MAV_AUTOPILOT_ARDUPILOTMEGA: false} {
		got := New(Options{}).Receive(from(1, 1, &common.MessageHeartbeat{Autopilot: autopilot}, &common.MessageGlobalPositionInt{Lat: 1}))
		if p := got[len(got)-1].(Position); p.Valid != want {
			t.Errorf("from %v: %+v", autopilot, p)
		}
	}
}

func TestALevelIsBelievedWithoutTheMonitorsBits(t *testing.T) {
	got := onSub().Receive(from(1, 1, &common.MessageSysStatus{VoltageBattery: 14000, BatteryRemaining: 5}))
	expect[Report](t, got, Battery{Volts: 14, Remaining: 0.05})
}
