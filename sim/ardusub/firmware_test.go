package ardusub

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"

	"reefnode/drivers/autopilot"
	"reefnode/internal/sitl"
)

func TestFirmwareSensors(t *testing.T) {
	onBoth(t, GPSSub, func(p *peer) {
		p.launch(1)
		if r := next[autopilot.Range](p, 5); r.Valid || r.Max != 30 || r.Metres < 30 {
			p.Errorf("49 m above the seabed: %+v", r)
		}
		if g := next[autopilot.GPS](p, 5); !g.Fixed || g.Accuracy != 0.3 || apart(g.At, home) > 2 {
			p.Errorf("%+v", g)
		}
		p.driver.Goto(home, 25)
		p.wait(40)
		if r := next[autopilot.Range](p, 5); !r.Valid || math.Abs(r.Metres+p.position.Depth-sitl.Seabed) > 0.5 {
			p.Errorf("at %v m: %+v", p.position.Depth, r)
		}
		if a := next[autopilot.Attitude](p, 5); math.Hypot(a.Roll, a.Pitch) > 0.1 || (a.Boot-p.now).Abs() > 5*time.Second {
			p.Errorf("at %v: %+v", p.now, a)
		}
		p.driver.SetSpeed(0.5)
		p.driver.Goto(north(home, 50), 25)
		p.wait(20)
		if v := p.position.Velocity; math.Abs(v.North-0.5) > 0.1 || math.Abs(v.East) > 0.1 || p.position.DeadReckoned || p.position.Coasting > 0 {
			p.Errorf("going north at 0.5 m/s: %+v", p.position)
		}
	})
}

func TestFirmwareFailures(t *testing.T) {
	onBoth(t, GPSSub, func(p *peer) {
		p.launch(5)
		if b := next[autopilot.Battery](p, 5); b.Low || b.Remaining < 0.95 || b.Volts < 10 {
			p.Errorf("%+v", b)
		}
		p.set("BATT_CAPACITY", 1)
		p.set("BATT_LOW_VOLT", 20)
		p.wait(15)
		if b := next[autopilot.Battery](p, 5); !b.Low || b.Remaining > 0 || !p.heartbeat.Failsafe || p.heartbeat.Mode != autopilot.Guided {
			p.Errorf("%+v, %+v", b, p.heartbeat)
		}

		p.station.Encode(&common.MessageSysStatus{OnboardControlSensorsPresent: WaterSensor, OnboardControlSensorsEnabled: WaterSensor})
		next[autopilot.Leak](p, 5)

		p.set(gpsOff, 1)
		first := p.until("coasting", 3, func() bool { return p.position.Coasting > 0 })
		lost := first + p.until("lost", 12, func() bool { return !p.position.Valid })
		if p.Logf("coasting %.1f s after the cut, invalid after %.1f s", first, lost); lost < first+5 {
			p.Error("the first sign came late")
		}
		p.set(gpsOff, 0)
		p.until("found again", 20, func() bool { return p.position.Valid && p.position.Coasting == 0 })
	})
}

func TestFirmwareSurfacesWhenTheNodeFallsSilent(t *testing.T) {
	onBoth(t, GPSSub, func(p *peer) {
		p.driver = autopilot.New(autopilot.Options{OwnSystem: 2})
		p.launch(10)
		p.set(myGCS, 2)
		p.set(onGCSLoss, 4)
		p.wait(3)
		p.driver.ReadParam(onGCSLoss)
		p.until("read", 5, func() bool {
			return slices.Contains(only[autopilot.Param](p.reports), autopilot.Param{Name: onGCSLoss, Value: 4})
		})
		p.silent = true
		p.until("surfacing", 5, func() bool { return p.heartbeat.Mode == autopilot.Surface && p.heartbeat.Failsafe })
		p.until("afloat", 30, func() bool { return p.heartbeat.Mode == autopilot.AltHold && p.position.Depth < 0.5 })
	})
}

// A router gives the autopilot every order that is meant for the node.
func TestFirmwareIgnoresOurOrderButNotMissionStart(t *testing.T) {
	onBoth(t, GPSSub, func(p *peer) {
		p.launch(1)
		answer := func(c common.MAV_CMD) (result common.MAV_RESULT) {
			p.station.Encode(&common.MessageCommandLong{TargetSystem: 1, TargetComponent: 192, Command: c, Param1: 1})
			p.until("answered", 5, func() bool {
				return slices.ContainsFunc(only[*common.MessageCommandAck](p.messages), func(m *common.MessageCommandAck) bool {
					result = m.Result
					return m.Command == c
				})
			})
			return result
		}
		if ours, theirs := answer(autopilot.OrderCommand), answer(common.MAV_CMD_MISSION_START); ours != common.MAV_RESULT_UNSUPPORTED || theirs == ours {
			p.Errorf("our order: %v; MISSION_START: %v", ours, theirs)
		}
	})
}

func TestFirmwareWithADVL(t *testing.T) {
	onBoth(t, DVLSub, func(p *peer) {
		p.wait(50)
		if p.position.Valid {
			p.Fatalf("with no origin: %+v", p.position)
		}
		origin := north(home, 100)
		for range 2 { // the second is ignored
			p.driver.SetOrigin(origin)
			if got := next[autopilot.Origin](p, 5); apart(got.At, north(home, 100)) > 0.1 {
				p.Fatalf("origin %v", got.At)
			}
			p.wait(2)
			origin = home
		}
		p.launch(3)
		if !p.position.DeadReckoned || p.position.Coasting > 0 || apart(p.position.At, north(home, 100)) > 3 {
			p.Errorf("%+v", p.position)
		}
		p.driver.Goto(north(home, 120), 3)
		p.until("there", 60, func() bool { return apart(p.position.At, north(home, 120)) < 1 })
		p.enter(autopilot.AltHold)
		p.wait(5)
		p.set(dvlOff, 1)
		first := p.until("coasting", 3, func() bool { return p.position.Coasting > 0 })
		p.Logf("coasting %.1f s after the cut, invalid after %.1f s", first, first+p.until("lost", 20, func() bool { return !p.position.Valid }))
	})
}
