package faults

import (
	"time"

	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"

	"reefnode/drivers/autopilot"
	"reefnode/drivers/mavlink"
	"reefnode/node/survey"
)

// pilot is a person at a ground station, whose frames the autopilot passes on.
type pilot struct {
	present bool
	out     *mavlink.Encoder
	// touchedAt is when they last changed the mode or the arming; 0 if not since steering began.
	touchedAt time.Duration
}

// needsTablet reports that a fault is an order which MAVLink does not carry.
func needsTablet(f Fault) bool {
	return f.Kind == Order && f.What != string(survey.Start) && f.What != string(survey.Return)
}

func (p *pilot) act(t *trial, f *Fault) {
	v := t.world.Vehicle
	was := v.Truth()
	switch {
	case f.Kind == HandBack:
		v.Arm()
		v.SetMode(autopilot.Guided)
	case needsTablet(*f):
		t.tablet.order(t, survey.Verb(f.What))
	case f.Kind == Order:
		p.order(t, f.What == string(survey.Start))
	case f.What == disarm:
		v.Disarm()
	default:
		v.SetMode(autopilot.Mode(f.What))
	}
	if v.Truth().Mode != was.Mode || v.Truth().Armed != was.Armed {
		p.touchedAt = t.world.Now
	}
}

func (p *pilot) step(t *trial) {
	if !p.present || t.world.Now%time.Second != 0 {
		return
	}
	p.out.Encode(&common.MessageHeartbeat{Type: common.MAV_TYPE_GCS, Autopilot: common.MAV_AUTOPILOT_INVALID, MavlinkVersion: mavlink.Version})
	t.toNode(p.out.Drain())
	// They go on trying until they see that the node has it.
	if f := t.active[HandBack]; f != nil && t.process.alive && t.commanding() && t.world.Vehicle.Truth().Mode == autopilot.Guided {
		delete(t.active, HandBack)
	} else if f != nil && t.world.Now%(3*time.Second) == 0 {
		p.act(t, f)
		p.order(t, true)
	}
}

func (p *pilot) order(t *trial, start bool) {
	us := t.flight.Link.WithDefaults()
	m := &common.MessageCommandLong{TargetSystem: us.OwnSystem, TargetComponent: us.Component, Command: autopilot.OrderCommand}
	if start {
		m.Param1 = 1
	}
	p.out.Encode(m)
	t.toNode(p.out.Drain())
}
