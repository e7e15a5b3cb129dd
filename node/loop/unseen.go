package loop

import (
	"time"

	"reefnode/planner"
)

// listenFor outlasts two of a ground station's heartbeats.
const listenFor = 2500 * time.Millisecond

// unseen is what can be told of a takeover that began and ended while the node
// was down or deaf. Any change of mode makes the autopilot forget its target.
type unseen struct {
	watching bool   // since the last such gap
	watched  bool   // at all, by this process
	strayed  moment // when the vehicle was then found off its leg
	pilot    moment // a ground station's last heartbeat
}

// takenUnseen reports that the vehicle has left its leg unwatched, and that there
// is a pilot. With none, whatever else stopped it, nobody would give a new order.
func (l *Loop) takenUnseen() bool {
	v, u := &l.vehicle, &l.unseen
	if !u.watching && v.fixed(l.now) {
		// A process that has watched for long already knows whether to expect one.
		u.strayed.hold(l.now, l.flying() && !l.onLeg() && (u.pilot.ever || !u.watched))
		u.watching, u.watched = true, true
	}
	if u.strayed.before(l.now, listenFor) {
		u.strayed = moment{}
	}
	return u.strayed.ever && u.pilot.within(l.now, patience)
}

// onLeg reports that the vehicle is at its last target, or making for it.
func (l *Loop) onLeg() bool {
	const slowest = 0.1 // m/s
	v := &l.vehicle
	if l.memory.Target == nil {
		return true
	}
	target := l.site.Grid.Project(*l.memory.Target)
	way := planner.Heading(v.xy, target)
	return v.xy.Distance(target) <= settled || way.X*v.last.Velocity.X+way.Y*v.last.Velocity.Y > min(slowest, l.mission.Cruise()/2)
}
