package loop

import (
	"time"

	"reefnode/node/survey"
	"reefnode/site/geo"
)

const (
	// patience is how long the autopilot may be silent, or give no position.
	patience = 5 * time.Second
	// fresh is the greatest age of a position that is acted on.
	fresh = 2 * time.Second
	// stride is how far the vehicle moves before the odometer counts it, in
	// metres, so that a jittering fix does not spend the budget.
	stride = 1.0
)

// vehicle is what the autopilot has said.
type vehicle struct {
	linked            bool
	linkedAt, heardAt time.Duration
	armed             bool
	mode              Mode

	depth     float64
	soundedAt time.Duration // when the depth came
	at        geo.LatLon    // the last valid position
	xy        geo.XY
	valid     bool          // the last position was
	trusted   bool          // a position has been valid since the link came up
	boot      time.Duration // the autopilot's clock then
	unfixed   int           // heartbeats since then, or since the link came up
	validAt   time.Duration

	odometer float64
	anchor   geo.XY // where the odometer last counted
	anchored bool
}

func (v *vehicle) fixed(now time.Duration) bool { return v.valid && now-v.validAt <= fresh }

// lost reports that a live autopilot has no position. Just after the link comes
// up it only has not said yet.
func (v *vehicle) lost(now time.Duration) bool {
	return v.trusted && !v.valid || v.unfixed >= 5 && now-max(v.validAt, v.linkedAt) > patience
}

func (l *Loop) onHeartbeat(h Heartbeat) {
	v := &l.vehicle
	if !v.linked {
		v.linked, v.linkedAt, v.unfixed = true, l.now, 0
	}
	v.heardAt, v.armed, v.mode = l.now, h.Armed, h.Mode
	v.unfixed++
}

func (l *Loop) onPosition(p Position) {
	v := &l.vehicle
	v.depth, v.soundedAt, v.valid = p.Depth, l.now, p.Valid
	if !p.Valid {
		return
	}
	first := !v.trusted
	v.at, v.xy, v.validAt, v.trusted = p.At, l.site.Grid.Project(p.At), l.now, true
	v.boot, v.unfixed = p.Boot, 0
	if !v.anchored {
		v.anchor, v.anchored = v.xy, true
	}
	if moved := v.anchor.Distance(v.xy); moved >= stride {
		v.anchor, v.odometer = v.xy, v.odometer+moved
	}
	if first || l.now-l.memory.PosedAt >= time.Second || v.odometer-l.memory.Pose.Distance >= 2*stride {
		l.keepPose()
	}
}

func (l *Loop) keepPose() {
	v := &l.vehicle
	l.keep(&survey.Pose{At: v.at, Depth: v.depth, Distance: v.odometer, Boot: v.boot})
}

// watchLink notices a silent autopilot. Nothing can be sent to it, and the leg
// that it is on is safe to finish; when it returns, the route is planned anew.
func (l *Loop) watchLink() {
	if v := &l.vehicle; v.linked && l.now-v.heardAt > patience {
		v.linked, v.trusted = false, false
		l.flight.drop()
		l.say("the autopilot is silent")
	}
}
