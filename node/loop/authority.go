package loop

import (
	"cmp"
	"time"

	"reefnode/node/survey"
	"reefnode/site"
	"reefnode/site/geo"
)

func (l *Loop) commanding() bool { return l.memory.Commanding() }

// flying reports that it may send targets: it has authority, in GUIDED.
func (l *Loop) flying() bool {
	return l.vehicle.linked && (l.memory.Phase == survey.Steering || l.memory.Stage == survey.Returning)
}

// enter starts a phase, dropping whatever route was being flown.
func (l *Loop) enter(phase survey.Phase, stage survey.Stage, reason string) {
	if l.vehicle.fixed(l.now) {
		l.keepPose()
	}
	l.keep(&survey.PhaseChange{Phase: phase, Stage: stage, Reason: reason, At: l.vehicle.at})
	l.flight.drop()
	l.unseen.strayed, l.unseen.doubted = moment{}, nil
	l.refuseLook(Overtaken)
	switch phase {
	case survey.Finished:
		l.say(Notice, "finished at %v: %s", l.vehicle.at, reason)
	case survey.Released:
		l.say(Warning, "released: %s", reason)
	default:
		l.say(Notice, "%s: %s", cmp.Or(string(stage), string(phase)), reason)
	}
}

func (l *Loop) release(reason string) {
	l.released.set(l.now)
	l.enter(survey.Released, "", reason)
}

// watchAuthority lets go of a vehicle that is in a mode the node did not ask for.
func (l *Loop) watchAuthority() {
	v := &l.vehicle
	switch l.unseen.doubting = false; {
	case v.rebooted && l.memory.Reason == Disarmed && l.released.within(l.now, patience):
		l.release(Rebooted) // its heartbeat came before its clock
	case !l.commanding():
	case l.options.Passive:
		l.release(Passive)
	case !v.linked || v.rebooted:
	case !v.Armed:
		l.release(Disarmed)
	case l.takenUnseen():
		l.release(OffItsLeg)
	case l.flying() && v.Mode == Hold && l.recovery.holdAt.within(l.now, echoLasts):
		l.leaveGuided(survey.Holding, PositionLost) // its own request, overtaken by that for GUIDED
	case !l.changedInDoubt() && l.expectedMode():
		l.inCharge = l.inCharge || v.Mode != Hold || v.sounded.ever // its depth may yet say otherwise
		if !l.flying() && v.Mode != Guided && !l.memory.Obeyed && !l.recovery.resuming.within(l.now, patience) {
			l.restate(true)
		}
	case v.Failsafe:
		l.release(Failsafe)
	case (!l.inCharge || l.unseen.mayBeInherited()) && l.unclaimed():
		l.reclaim()
	case !l.inCharge:
		l.release(ChangedUnseen)
	default:
		l.release(TakenOver)
	}
}

func (l *Loop) expectedMode() bool {
	v, r, stage := &l.vehicle, &l.recovery, l.memory.Stage
	if l.flying() {
		return v.Mode == Guided
	}
	r.leftGuided = r.leftGuided || v.Mode != Guided
	switch v.Mode {
	case Guided:
		if r.resuming.within(l.now, patience) && stage != survey.Holding {
			r.leftGuided, r.resuming = false, moment{} // granted too late, and to be left again
		}
		// After a restart it may be the node's own last request that was granted,
		// and GUIDED without a position is a runaway whoever chose it.
		if !l.inCharge && v.lost(l.now) {
			r.leftGuided = false
		}
		return !r.leftGuided || r.resuming.within(l.now, patience)
	case Surface:
		return stage == survey.Surfacing || stage == survey.Ascending && (r.surfaceDue || r.surfaceAt.within(l.now, patience))
	case Hold:
		r.surfaceDue = false
		// SURFACE ends in this mode, but only near the surface.
		return stage != survey.Surfacing || !v.sounded.within(l.now, fresh) || v.depth <= handover
	}
	return false
}

// unready says why steering cannot begin, if anything stops it.
func (l *Loop) unready() string {
	v := &l.vehicle
	switch {
	case l.options.Passive:
		return IsPassive
	case l.recovery.stopping.ever:
		return IsStopping
	case l.memory.Phase != survey.Standby && l.memory.Phase != survey.Released:
		return "it is " + l.memory.Phase.String()
	case l.forgot():
		return Forgot
	case !l.mission.Budgeted():
		return NoBudget
	case l.site.Chart == nil:
		return NoDepth
	case !v.linked:
		return NoAutopilot
	case v.Kind == Other:
		return WrongVehicle
	case !v.Armed || v.Mode != Guided:
		return NotGuided
	case !v.fixed(l.now) || v.lost(l.now) || l.awaitsFirstFix():
		return NotPlaced
	case !l.inside(l.site.Chart) || !l.inside(l.chart()):
		return NotInWater
	case l.mission.Battery > 0 && len(l.memory.Charge) == 0:
		return NotGauged
	case l.leaking():
		return Leaking
	case l.batteryLow():
		return BatteryLow
	case l.sensorDead():
		return SensorDead
	case l.cameraDead():
		return CameraDead
	}
	return ""
}

func (l *Loop) inside(c *site.Chart) bool { return c.Check(l.vehicle.xy) == nil }

// standBy starts steering by itself if it may, and says what it is waiting for.
func (l *Loop) standBy() {
	v := &l.vehicle
	if !l.options.AutoStart || !l.mission.Budgeted() || !v.linked {
		return
	}
	why := l.unready()
	if l.options.FreshArming = l.options.FreshArming && v.Armed; l.options.FreshArming {
		why = "disarm and arm again, or send a start order"
	}
	if why == "" {
		l.start("auto-start")
		l.steer()
	} else if l.now-v.linkedAt > patience {
		l.say(Notice, "standby: %s", why)
	}
}

func (l *Loop) start(reason string) {
	first := !l.memory.Started
	l.enter(survey.Steering, "", reason)
	l.inCharge, l.setbacks, l.holds, l.emptyStops, l.flight.deepest = true, 0, 0, 0, 0
	if _, mapped := l.site.MappedCell(l.vehicle.xy); mapped && first {
		l.arriveAt(l.vehicle.xy)
	}
}

// offerOrigin repeats the launch point until the autopilot has a position. After
// that, as on a reboot in mid-dive, the vehicle is no longer there.
func (l *Loop) offerOrigin() {
	v := &l.vehicle
	if at := l.mission.Origin; at != (geo.LatLon{}) && !l.memory.Posed && !v.origin.within(l.now, 2*time.Second) {
		v.origin.set(l.now)
		l.emit(SetOrigin{at})
	}
}

func (l *Loop) shutDown() {
	l.recovery.stopping.hold(l.now, true)
	if l.commanding() {
		l.surface(Stopped)
	}
}

// Safe reports, after a [Shutdown], that the node can do no more for the
// vehicle: it is coming up by itself, or is someone else's, or cannot be heard.
func (l *Loop) Safe() bool {
	v := &l.vehicle
	if l.options.Diver != nil {
		return l.swimmer.closed
	}
	return !l.commanding() || v.linked && v.Mode == Surface || !v.linked && l.recovery.stopping.before(l.now, patience)
}
