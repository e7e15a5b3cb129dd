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
	// An EKF with no sensor gives up within 10 s. One that has not by otherAid
	// has a sensor that we cannot see.
	otherAid = 12 * time.Second
	// Shorter gaps than these are routine, in a GPS and in a DVL.
	gpsGap, dvlGap = 400 * time.Millisecond, 2 * time.Second
)

// vehicle is what the autopilot has said.
type vehicle struct {
	Heartbeat
	linked   bool
	linkedAt time.Duration
	heard    moment
	rebooted bool // in this step
	boot     time.Duration
	skew     time.Duration // from the autopilot's clock to ours

	depth   float64
	sounded moment // when the depth came

	last     Position   // the last valid one, as it was reported
	at       geo.LatLon // that, corrected by any fix
	xy       geo.XY
	validAt  time.Duration
	valid    bool   // the last position was
	trusted  bool   // a position has been valid since the link came up
	coasting bool   // it is valid, but not for long
	sound    moment // since when none of these has been in doubt
	unfixed  int    // heartbeats since a valid position, or since the link came up
	still    stillness
	jumps    jumps
	origin   moment // when that was last sent

	odometer float64
	reckoned float64 // of which since the last fix, without one
	anchor   geo.XY  // where the odometer last counted
	anchored bool

	leak     moment
	battery  Battery
	gauged   moment // when that came
	levelled moment // and last with a level
	sagging  moment // since when the voltage has been low
}

// vehicleAt returns the vehicle as it was last recorded.
func vehicleAt(g geo.Grid, m *Memory) vehicle {
	p := m.Pose
	return vehicle{at: p.At, boot: p.Boot, odometer: p.Distance, reckoned: p.Reckoned, anchor: g.Project(p.At), anchored: m.Posed}
}

func (v *vehicle) fixed(now time.Duration) bool { return v.valid && now-v.validAt <= fresh }

// lost reports that a live autopilot has no position, or is about to have none.
// Just after the link comes up it only has not said yet.
func (v *vehicle) lost(now time.Duration) bool {
	return v.linked && (v.trusted && (!v.valid || v.coasting) || v.unfixed >= 5 && now-max(v.validAt, v.linkedAt) > patience)
}

func (l *Loop) onHeartbeat(h Heartbeat) {
	v := &l.vehicle
	if !v.linked {
		v.linked, v.linkedAt, v.unfixed = true, l.now, 0
		if r := &l.recovery; r.resuming.within(v.heard.at, patience) {
			r.resuming.set(l.now) // the answer may have been lost in the silence
		}
	}
	v.Heartbeat = h
	v.heard.set(l.now)
	v.unfixed++
	l.unseen.beats++
	l.offerOrigin()
}

// watchLink notices a silent autopilot. Nothing can be sent to it, and the leg
// that it is on is safe to finish; when it returns, the route is planned anew.
func (l *Loop) watchLink() {
	v := &l.vehicle
	if v.linked && v.heard.before(l.now, patience) {
		v.linked, v.trusted = false, false
		// Of a target that it may never have had, its place says nothing.
		l.unseen.watching = l.unseen.watching && l.flight.underway && !l.flight.answered
		l.flight.drop()
	}
	v.sound.hold(l.now, v.fixed(l.now) && !v.lost(l.now))
}

func (l *Loop) onPosition(p Position) {
	v := &l.vehicle
	if v.rebooted = l.hasRebooted(p.Boot); v.rebooted {
		v.trusted, l.fixing = false, fixing{}
	}
	l.followClock(p.Boot)
	v.depth = p.Depth
	v.sounded.set(l.now)
	frozen, jumped := l.frozen(p), l.jumped(p)
	if v.valid = p.Valid && !frozen && !jumped && !v.rebooted; !v.valid {
		return
	}
	first := !v.trusted
	l.reckon(p)
	v.last, v.validAt, v.trusted, v.unfixed = p, l.now, true, 0
	v.coasting = p.Coasting < otherAid && (p.Coasting >= dvlGap || p.Coasting >= gpsGap && !p.DeadReckoned)
	l.locate()
	if !v.anchored {
		v.anchor, v.anchored = v.xy, true
		if l.reckons() {
			v.reckoned = stride // the launch point is itself a guess, for the first fix to move
		}
	}
	if moved := v.anchor.Distance(v.xy); moved >= stride {
		v.anchor, v.odometer = v.xy, v.odometer+moved
		if l.reckoning() {
			v.reckoned += moved
		}
	}
	l.remember()
	if first || l.now-l.memory.PosedAt >= time.Second || v.odometer-l.memory.Pose.Distance >= 2*stride {
		l.keepPose()
	}
}

// hasRebooted judges a reading of the autopilot's clock. A small step back is a
// late datagram. So is a large one, or a fault of the clock, if the vehicle is
// still armed and has been up for longer than it has been unheard: letting go of
// that one would leave it down.
func (l *Loop) hasRebooted(boot time.Duration) bool {
	v := &l.vehicle
	return boot < v.boot-fresh && (v.heard.ever && !v.Armed || !v.sounded.within(l.now, boot-fresh))
}

// locate puts the last position on the grid.
func (l *Loop) locate() {
	v, offset := &l.vehicle, l.offset()
	v.at, v.xy = v.last.At, l.site.Grid.Project(v.last.At)
	if offset != (geo.XY{}) {
		v.xy = plus(v.xy, offset)
		v.at = l.site.Grid.Unproject(v.xy)
	}
}

// followClock ties the autopilot's clock to ours by the message that was least
// delayed, so that a link's jitter does not move the samples.
func (l *Loop) followClock(boot time.Duration) {
	const (
		longestDelay = 500 * time.Millisecond
		wander       = 100 // the clocks' rates may differ by one part in this many
	)
	v := &l.vehicle
	gap := l.now - boot
	if !v.sounded.ever || boot == v.boot || v.rebooted {
		v.skew = gap
	}
	v.skew, v.boot = max(gap-longestDelay, min(gap, v.skew+(l.now-v.sounded.at)/wander)), boot
}

func (l *Loop) keepPose() {
	v := &l.vehicle
	l.keep(&survey.Pose{At: v.at, Depth: v.depth, Distance: v.odometer, Boot: v.last.Boot, Reckoned: v.reckoned})
}
