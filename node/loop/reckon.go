package loop

import (
	"math"
	"time"

	"reefnode/node/survey"
	"reefnode/site/geo"
)

const (
	// settle is how long a receiver's readings are averaged for a fix. By then
	// an EKF that is going to use them has.
	settle = 10 * time.Second
	// fixLimit is how long the vehicle waits at the surface for one.
	fixLimit = 2 * time.Minute
	// The poorest stated accuracy that is used, and the most that the readings of
	// one fix may scatter, in metres.
	worstFix, worstScatter = 10.0, 3.0
	// fixDepth brings an antenna clear of the water.
	fixDepth = 0.05
)

// fixing is the taking of a fix. While it lasts the position goes on by its
// velocity alone, so that the error is the same whether or not the autopilot
// jumps to the receiver's position meanwhile.
type fixing struct {
	heard  moment  // the last good reading
	since  moment  // the first of this fix
	sum    geo.XY  // of the readings less the positions
	square float64 // and of their squared lengths
	count  float64
	held   geo.XY // the autopilot's jumps, reversed
	taken  bool   // in this process
}

// restart gives up a fix in progress. If the autopilot has jumped, it knows better.
func (x *fixing) restart() { *x = fixing{heard: x.heard, taken: x.taken} }

// offset is what is added to the autopilot's positions, and taken from targets.
func (l *Loop) offset() geo.XY { return plus(l.memory.Offset, l.fixing.held) }

// reckoning reports that the position's error is growing.
func (l *Loop) reckoning() bool {
	return l.reckons() && !l.fixing.heard.within(l.now, fresh)
}

func (l *Loop) reckons() bool {
	p := l.vehicle.last
	return p.DeadReckoned || p.Coasting >= otherAid || l.mission.DeadReckons()
}

// awaitsFirstFix holds a start back while the launch point is being corrected,
// or a receiver has yet to say whether it can be.
func (l *Loop) awaitsFirstFix() bool {
	return !l.memory.Started && !l.fixing.taken && l.reckons() &&
		(l.fixing.heard.within(l.now, fresh) || !l.vehicle.sound.before(l.now, fresh))
}

// reckon is given each valid position, before it becomes the last.
func (l *Loop) reckon(p Position) {
	v, x := &l.vehicle, &l.fixing
	if x.since.ever && (!x.heard.within(l.now, fresh) || !v.sound.ever) {
		x.restart() // a break in either spoils the comparison
	}
	if x.since.ever && v.reckoned > 0 && v.trusted {
		moved := minus(l.site.Grid.Project(p.At), l.site.Grid.Project(v.last.At))
		passed := max(-fresh, min(p.Boot-v.last.Boot, fresh)) // any more is the clock's own jump
		x.held = plus(x.held, minus(times(plus(p.Velocity, v.last.Velocity), passed.Seconds()/2), moved))
	}
}

func (l *Loop) onGPS(g GPS) {
	v, x := &l.vehicle, &l.fixing
	if !g.Fixed || g.Accuracy > worstFix {
		return
	}
	x.heard.set(l.now)
	if !v.fixed(l.now) || !l.reckons() && v.reckoned == 0 && l.memory.Offset == (geo.XY{}) {
		return
	}
	if !x.since.ever {
		x.since.set(l.now)
		// The autopilot may have jumped before we heard of the receiver's fix.
		if earlier, ok := l.sensor.track.at(l.now - fresh); ok && v.reckoned > 0 {
			jump := minus(v.xy, plus(earlier.xy, times(plus(earlier.velocity, v.last.Velocity), (v.validAt-l.now+fresh).Seconds()/2)))
			if length(jump) > stride {
				x.held, v.anchor = times(jump, -1), minus(v.anchor, jump)
				v.reckoned = max(stride, v.reckoned-length(jump))
				l.locate()
			}
		}
	}
	miss := minus(l.site.Grid.Project(g.At), v.xy)
	x.sum, x.square, x.count = plus(x.sum, miss), x.square+length(miss)*length(miss), x.count+1
	if !x.since.before(l.now, settle) {
		return
	}
	// A receiver that has just broken the surface may still be wandering.
	if miss = times(x.sum, 1/x.count); x.square/x.count-length(miss)*length(miss) <= worstScatter*worstScatter {
		l.takeFix(miss, g.Accuracy)
	} else {
		x.restart()
	}
}

func (l *Loop) takeFix(miss geo.XY, accuracy float64) {
	v := &l.vehicle
	fix := &survey.Fix{Error: miss, Reckoned: v.reckoned, Offset: plus(l.offset(), miss)}
	l.fixing.restart()
	l.fixing.taken = true
	// Afloat, the position is left alone until it is clearly wrong.
	if v.reckoned == 0 && length(miss) < max(1.5, 2*accuracy) {
		return
	}
	l.keepPose()
	l.keep(fix)
	l.emit(Correct{fix})
	l.say(Notice, "fix: %.1f m out after %.0f m", length(miss), v.reckoned)
	v.reckoned, v.anchor = 0, plus(v.anchor, miss)
	l.sensor.track.shift(miss)
	l.locate()
	l.keepPose()
	l.flight.drop() // its targets were in the old frame
}

// fixDue reports that the vehicle should come up for a fix before its next leg.
func (l *Loop) fixDue() bool {
	m := &l.memory
	return l.mission.FixEvery > 0 && l.vehicle.reckoned > 0 && m.Phase == survey.Steering && l.elapsed()-m.FixedAt >= l.mission.FixEvery
}

// riseForFix goes up in GUIDED, which keeps station and leaves a takeover plain to see.
func (l *Loop) riseForFix() {
	f := &l.flight
	f.drop()
	f.fixing.set(l.now)
	l.say(Notice, "coming up for a fix")
	leg := l.spot()
	leg.Depth, leg.Floor = fixDepth, afloat
	l.send(leg, true)
}

func (l *Loop) unfixed() bool {
	f := &l.flight
	return l.guided() && !f.underway && f.fixing.before(l.now, fixLimit)
}

func (l *Loop) giveUpFix(reason string) string {
	if l.memory.Phase == survey.Steering {
		return l.goHome(reason)
	}
	return l.surface(reason)
}

// clearance is the margin, in metres, that the position's uncertainty adds. It
// allows for a leg more, and goes in steps because routing starts afresh at each.
func (l *Loop) clearance() float64 {
	const step = 2.0
	if l.vehicle.reckoned == 0 {
		return 0
	}
	return step * math.Ceil(l.mission.Drift/100*(l.vehicle.reckoned+longestLeg)/step)
}

func plus(a, b geo.XY) geo.XY          { return geo.XY{X: a.X + b.X, Y: a.Y + b.Y} }
func minus(a, b geo.XY) geo.XY         { return geo.XY{X: a.X - b.X, Y: a.Y - b.Y} }
func times(a geo.XY, k float64) geo.XY { return geo.XY{X: k * a.X, Y: k * a.Y} }
func length(a geo.XY) float64          { return math.Hypot(a.X, a.Y) }
