package loop

import (
	"time"

	"reefnode/node/survey"
	"reefnode/planner"
)

const (
	// listenFor outlasts two of a ground station's heartbeats.
	listenFor = 2500 * time.Millisecond
	// A mode that may be a pilot's is overruled only after this many of the
	// autopilot's heartbeats, so that a poor link does not hide the pilot's.
	listenBeats = 10
	// resting is the speed, in m/s, of a vehicle that has no target.
	resting = 0.1
)

// unseen is what can be told of a takeover that began and ended while the node
// was down or deaf. Any change of mode makes the autopilot forget its target.
type unseen struct {
	watching bool   // since the last such gap
	watched  bool   // at all, by this process
	strayed  moment // when the vehicle was then found off its leg
	pilot    moment // a ground station's last heartbeat

	inherited bool // this process began with the vehicle under the last one's command
	beats     int  // of the autopilot's, in this process
	// doubting says that in this step the vehicle may be a pilot's, so nothing may act.
	doubting bool
	doubted  *Mode // that first raised the doubt
}

// mayBeInherited reports that a change of mode may be one that the last process
// asked for, and that was still on its way when this one first looked.
func (u *unseen) mayBeInherited() bool {
	const inFlight = 3 // heartbeats
	return u.inherited && u.beats <= inFlight || u.doubted != nil
}

// unclaimed reports that a new process has found a sub below the surface, in a
// mode that the last may have asked for without living to record it, and has
// heard of nobody else who would bring it up.
func (l *Loop) unclaimed() bool {
	v := &l.vehicle
	return v.Kind == Sub && (v.Mode == Hold || v.Mode == Guided) && !l.unseen.pilot.ever && (!v.sounded.ever || v.depth > handover)
}

// changedInDoubt reports that the mode has changed while the node listened for a
// pilot. Though it be the mode that the node expected, that settles nothing.
func (l *Loop) changedInDoubt() bool {
	v, doubted := &l.vehicle, l.unseen.doubted
	return doubted != nil && *doubted != v.Mode && (v.Mode == Hold || v.Mode == Guided && !v.lost(l.now))
}

// reclaim listens for a pilot, and then takes the vehicle up.
func (l *Loop) reclaim() {
	if l.unseen.doubted == nil {
		l.unseen.doubted = new(l.vehicle.Mode)
	}
	if l.unseen.doubting = l.unseen.beats <= listenBeats; !l.unseen.doubting {
		l.inCharge, l.recovery = true, recovery{since: l.now, stopping: l.recovery.stopping}
		l.enter(survey.Recovering, survey.Ascending, Unclaimed)
	}
}

// takenUnseen reports that the vehicle has come to rest off its leg unwatched, and that there
// is a pilot. With none, whatever else stopped it, nobody would give a new order.
func (l *Loop) takenUnseen() bool {
	v, u := &l.vehicle, &l.unseen
	if !u.watching && v.fixed(l.now) {
		// A process that has watched for long already knows whether to expect one.
		u.strayed.hold(l.now, l.flying() && v.Mode == Guided && !l.onLeg() && length(v.last.Velocity) < resting && (u.pilot.ever || !u.watched))
		u.watching, u.watched = true, true
	}
	if u.strayed.before(l.now, listenFor) {
		u.strayed = moment{}
	}
	return u.strayed.ever && u.pilot.within(l.now, patience)
}

// onLeg reports that the vehicle is at its last target, or making for it.
func (l *Loop) onLeg() bool {
	v := &l.vehicle
	if l.memory.Target == nil {
		return true
	}
	target := l.site.Grid.Project(*l.memory.Target)
	way := planner.Heading(v.xy, target)
	return v.xy.Distance(target) <= settled || way.X*v.last.Velocity.X+way.Y*v.last.Velocity.Y > min(resting, l.mission.Cruise()/2)
}
