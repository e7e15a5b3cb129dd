package loop

import (
	"fmt"
	"time"

	"reefnode/node/survey"
	"reefnode/site"
	"reefnode/site/geo"
)

// Why a survey ends.
const (
	DistanceSpent = "distance budget spent"
	TimeSpent     = "time budget spent"
	SamplesTaken  = "all samples taken"
	NothingLeft   = "no stations left"
	PositionLost  = "position lost"
	TargetRefused = "target refused by the autopilot"
	NoProgress    = "no progress toward the target"
	NoSafeRoute   = "no safe route"
	TakenOver     = "mode changed by the pilot"
	Disarmed      = "disarmed"
	TooDeep       = "far below the commanded depth"
	Overdue       = "too far over the time budget to reach the recovery point"
	NoSpectra     = "no spectra at the stops"
	// CannotFly is followed by the planner's objection to the mission.
	CannotFly = "the mission cannot be flown: "
)

// Loop runs one survey.
type Loop struct {
	site      *site.Site
	mission   survey.Mission
	autoStart bool
	memory    Memory

	now        time.Duration
	commands   []Command
	vehicle    vehicle
	flight     flight
	ascent     ascent
	emptyStops int // in a row, that gave no spectrum
	lastSaid   string
	closing    bool // the last refit has been asked for
	done       bool
}

// New returns a loop that carries on from memory. With autoStart, it begins to
// steer a survey in standby as soon as the vehicle is ready.
func New(s *site.Site, m survey.Mission, memory Memory, autoStart bool) *Loop {
	l := &Loop{site: s, mission: m, autoStart: autoStart, memory: memory, now: memory.Time}
	l.vehicle.odometer, l.vehicle.anchored = memory.Pose.Distance, memory.Posed
	l.vehicle.anchor = s.Grid.Project(memory.Pose.At)
	l.vehicle.at = memory.Pose.At
	return l
}

// Memory returns the survey so far. The caller must not change it.
func (l *Loop) Memory() *Memory { return &l.memory }

// Done reports whether the survey has finished and made its last record.
func (l *Loop) Done() bool { return l.done }

// Step handles one event. now never goes back. The commands are valid until
// the next call.
func (l *Loop) Step(now time.Duration, e Event) []Command {
	l.now, l.commands = now, l.commands[:0]
	if l.done {
		return nil
	}
	l.watchLink()
	switch e := e.(type) {
	case Heartbeat:
		l.onHeartbeat(e)
	case Position:
		l.onPosition(e)
	case Answer:
		l.onAnswer(e)
	case Reading:
		l.onReading(e)
	case Planned:
		l.onPlanned(e)
	case Refitted:
		l.keep(&survey.Refit{Tuning: e.Tuning})
		l.done = e.Final
	}
	switch l.memory.Phase {
	case survey.Standby:
		l.standBy()
	case survey.Steering, survey.Returning:
		l.steer()
	case survey.Surfacing:
		l.surface()
	}
	if l.memory.Phase == survey.Finished && !l.closing {
		l.closing = true
		l.emit(Refit{})
	}
	return l.commands
}

func (l *Loop) emit(c Command) { l.commands = append(l.commands, c) }

func (l *Loop) keep(body survey.Body) {
	r := survey.Record{Time: l.now, Body: body}
	l.memory.Apply(r)
	l.emit(Keep{r})
}

// say tells the pilot, unless it would only repeat the last line.
func (l *Loop) say(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); text != l.lastSaid {
		l.lastSaid = text
		l.emit(Say{text})
	}
}

// enter starts a phase, dropping whatever route was being flown.
func (l *Loop) enter(phase survey.Phase, reason string) {
	if l.vehicle.fixed(l.now) {
		l.keepPose()
	}
	l.keep(&survey.PhaseChange{Phase: phase, Reason: reason, At: l.vehicle.at, Blind: phase == survey.Surfacing && l.vehicle.lost(l.now)})
	l.flight.drop()
	if phase == survey.Finished {
		l.say("finished at %v: %s", l.vehicle.at, reason)
	} else {
		l.say("%s: %s", phase, reason)
	}
}

// standBy starts steering once everything is ready, and says what is not.
func (l *Loop) standBy() {
	v := &l.vehicle
	if !l.autoStart || !l.mission.Budgeted() || l.site.Chart == nil || !v.linked {
		return
	}
	switch {
	case !v.armed || v.mode != Guided:
		l.say("standby: waiting for an ArduSub armed in GUIDED")
	case !v.fixed(l.now):
		if l.now-v.linkedAt > patience {
			l.say("standby: waiting for a position")
		}
	case l.site.Chart.Check(v.xy) != nil:
		l.say("standby: the vehicle is not in navigable water")
	default:
		l.enter(survey.Steering, "auto-start")
		if _, mapped := l.site.MappedCell(v.xy); mapped {
			l.arriveAt(v.xy)
		}
		l.steer()
	}
}

// arriveAt records a station, and halts there if samples are taken at stops.
func (l *Loop) arriveAt(p geo.XY) {
	station, _ := l.site.Grid.Index(p)
	l.keep(&survey.Arrival{Station: station})
	if l.mission.Samples > 0 {
		l.flight.halted, l.flight.haltedAt = true, l.now
		l.emptyStops++
	}
}
