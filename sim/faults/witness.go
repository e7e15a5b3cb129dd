package faults

import (
	"time"

	"github.com/bluenviron/gomavlib/v3/pkg/dialects/ardupilotmega"
	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"

	"reefnode/drivers/autopilot"
	"reefnode/drivers/mavlink"
	"reefnode/sim/ardusub"
	"reefnode/site/geo"
)

// never is a time before any other.
const never = -time.Hour

// witness is what the wire has told the node's present process. Its times are by
// the node's clock.
type witness struct {
	in, out *mavlink.Decoder
	kind    autopilot.Kind

	beats     int // heartbeats in this step
	heard     int // and in all
	failsafe  bool
	beatAt    time.Duration
	resumedAt time.Duration // the first after a silence
	mode      autopilot.Mode
	armed     bool

	vouched, disowned bool // what the EKF last said of its position, if anything
	placed            bool // the last position came with that word
	placedAt          time.Duration
	at                geo.XY
	depth             float64
	boot              time.Duration

	percent  float64 // of the battery, or -1
	leakAt   time.Duration
	pilot    bool // a ground station has been heard
	ordered  bool // a start order has just come
	rebooted bool // the autopilot's clock is such that it may have
}

// listen begins again with a new process, which has heard nothing.
func (t *trial) listen() {
	t.witness = witness{
		in: mavlink.NewDecoder(), out: mavlink.NewDecoder(), kind: autopilot.Sub,
		beatAt: never, placedAt: never, leakAt: never, percent: -1, boot: t.flight.Core.Loop.Memory().Pose.Boot,
	}
	if t.witness.in.Signer = t.signer(); t.world.Scene().Vehicle == ardusub.Boat {
		t.witness.kind = autopilot.Boat
	}
}

// hear reads bytes that the node is about to.
func (t *trial) hear(data []byte) {
	w, now := &t.witness, t.flight.Core.Now()
	w.ordered = false
	for _, p := range w.in.Decode(data) {
		switch m := p.Message.(type) {
		case *common.MessageHeartbeat:
			if m.Type == common.MAV_TYPE_GCS {
				w.pilot = true
				continue
			}
			if now-w.beatAt > 5*time.Second {
				w.resumedAt = now
				clear(t.recovery.overdue) // it could do nothing meanwhile
			}
			w.beats, w.heard, w.beatAt = w.beats+1, w.heard+1, now
			w.mode, w.armed = w.kind.Mode(m.CustomMode), m.BaseMode&common.MAV_MODE_FLAG_SAFETY_ARMED != 0
			w.failsafe = m.SystemStatus == common.MAV_STATE_CRITICAL
			t.authority.shown(t)
		case *ardupilotmega.MessageEkfStatusReport:
			w.vouched = m.Flags&(ardupilotmega.EKF_POS_HORIZ_REL|ardupilotmega.EKF_POS_HORIZ_ABS) != 0 && m.Flags&ardupilotmega.EKF_CONST_POS_MODE == 0
			w.disowned = !w.vouched
		case *common.MessageGlobalPositionInt:
			boot := time.Duration(m.TimeBootMs) * time.Millisecond
			w.rebooted = w.rebooted || boot < w.boot && boot <= now-w.placedAt+2*time.Second
			w.boot, w.depth, w.placedAt = boot, -float64(m.RelativeAlt)/1000, now
			if w.placed = w.vouched && m.Lat != 0; w.placed {
				w.at = t.world.Site.Grid.Project(mavlink.FromE7(m.Lat, m.Lon))
				t.recovery.spent.move(w.at, boot)
			}
		case *common.MessageSysStatus:
			w.percent = float64(m.BatteryRemaining)
		case *common.MessageStatustext:
			if m.Text == autopilot.LeakText {
				w.leakAt = now
			}
		case *common.MessageCommandLong:
			w.ordered = m.Param1 == 1
		}
	}
}

// judge holds what the node has sent against the rules.
func (t *trial) judge(data []byte) {
	for _, p := range t.witness.out.Decode(data) {
		switch m := p.Message.(type) {
		case *common.MessageMissionItemInt:
			t.checkAuthority("a target")
			t.checkLeg(t.world.Site.Grid.Project(mavlink.FromE7(m.X, m.Y)), -float64(m.Z))
		case *common.MessageSetPositionTargetGlobalInt:
			t.checkAuthority("a depth")
			t.recovery.acted()
		case *common.MessageCommandLong:
			switch m.Command {
			case common.MAV_CMD_SET_MESSAGE_INTERVAL, common.MAV_CMD_REQUEST_MESSAGE:
			case common.MAV_CMD_DO_SET_MODE:
				mode := t.witness.kind.Mode(uint32(m.Param2))
				t.checkAuthority("a change to " + mode.String())
				t.authority.ask(mode, t.flight.Core.Now())
				t.recovery.acted()
			default:
				t.checkAuthority(m.Command.String())
			}
		case *common.MessageHeartbeat, *common.MessageStatustext, *common.MessageCommandAck, *common.MessageSetGpsGlobalOrigin:
		default:
			t.violate(Authority, "it sent a %T, which the checks do not know", m)
		}
	}
}
