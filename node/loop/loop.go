package loop

import (
	"fmt"
	"time"

	"reefnode/node/survey"
	"reefnode/planner"
	"reefnode/site"
)

// Why a survey ends, or the node lets go. Some are also names of hazards.
const (
	DistanceSpent = "distance budget spent"
	TimeSpent     = "time budget spent"
	BatterySpent  = "battery budget spent"
	SamplesTaken  = "all samples taken"
	NothingLeft   = "no stations left"
	NoSpectra     = "no spectra at the stops"
	NoPhotos      = "no photos at the stops"
	Recalled      = "stopped by order"
	OrderedUp     = "surfaced by order"
	HeldTooLong   = "held for too long"

	PositionLost  = "position lost"
	Leaking       = "leak"
	TooDeep       = "far below the commanded depth"
	BatteryEmpty  = "battery nearly empty"
	Overdue       = "too far over the time budget to reach the recovery point"
	BatteryLow    = "battery down to its reserve"
	NoProgress    = "no progress toward the target"
	TargetRefused = "target refused by the autopilot"
	NoSafeRoute   = "no safe route"
	NoFix         = "no fix at the surface"
	PlannerSilent = "the planner does not answer"
	SensorDead    = "spectrometer dead"
	CameraDead    = "camera dead"

	TakenOver     = "mode changed by the pilot"
	Failsafe      = "mode changed by the autopilot's failsafe"
	ChangedUnseen = "mode changed while the node was down"
	OffItsLeg     = "stopped off its leg, perhaps by the pilot"
	Unclaimed     = "found below the surface with no pilot"
	Disarmed      = "disarmed"
	Rebooted      = "autopilot rebooted"
	Stopped       = "node stopped"
	Passive       = "restarted with --passive"
	Unfinished    = "unfinished"
	// CannotFly is followed by the planner's objection to the mission.
	CannotFly = "the mission cannot be flown: "
)

// Options are the settings of one process, which a survey does not keep.
type Options struct {
	// AutoStart stands for a start order, in a survey that has never had one.
	AutoStart bool
	// FreshArming makes it wait until the vehicle has been seen disarmed, so
	// that the end of one survey cannot start the next.
	FreshArming bool
	// Passive refuses every order, so that nothing is sent that moves the vehicle.
	Passive bool
	// Spectrometer says that there is one, so that its silence is a failure.
	Spectrometer bool
	Camera       Camera
	Diver        *Diver // nil on a vehicle
}

// Loop runs one survey.
type Loop struct {
	site    *site.Site
	mission survey.Mission
	motion  planner.Vehicle
	options Options
	memory  Memory

	now, began time.Duration
	commands   []Command
	lastSaid   string

	vehicle  vehicle
	seabed   seabed
	unseen   unseen
	fixing   fixing
	sensor   sensor
	photos   photos
	pace     pace
	flight   flight
	recovery recovery
	swimmer  swimmer
	look     *look
	raised   map[string]time.Duration // when each hazard last held

	inCharge   bool // this process has seen the vehicle in a mode of the node's
	steered    bool // and has looked for a leg to take up
	released   moment
	heldAt     time.Duration // the last hold order, or else this process's start
	setbacks   int           // routes given up since a leg was last completed
	holds      int           // positions lost since a station was last reached
	emptyStops int           // in a row, that gave no spectrum

	unrecorded bool // see [Recording]
	closing    bool // the last refit has been asked for
	done       bool
}

// New returns a loop that carries on from memory.
func New(s *site.Site, m survey.Mission, memory Memory, o Options) *Loop {
	l := &Loop{site: s, mission: m, options: o, memory: memory, now: memory.Time, began: memory.Time, raised: map[string]time.Duration{}}
	l.vehicle = vehicleAt(s.Grid, &memory)
	l.sensor.heardAt, l.recovery.since, l.pace.guess = l.now, l.now, memory.Pace
	l.photos.seenAt, l.heldAt, l.recovery.leftGuided = l.now, l.now, memory.Obeyed
	l.unseen.inherited = memory.Commanding()
	l.recovery.surfaceDue = !memory.Obeyed
	if s.Chart != nil {
		l.seabed.base, l.motion = ChartAtLowWater(s.Chart, m), VehicleOf(s, m)
	}
	return l
}

// Memory returns the survey so far. The caller must not change it.
func (l *Loop) Memory() *Memory { return &l.memory }

// Done reports whether the survey has finished and made its last refit.
func (l *Loop) Done() bool { return l.done }

// Step handles one event. now never goes back. The commands are valid until
// the next call.
func (l *Loop) Step(now time.Duration, e Event) []Command {
	l.now, l.commands = now, l.commands[:0]
	if l.done {
		// The link outlives the dive.
		switch e.(type) {
		case Learn, Refitted, Order:
			l.take(e)
		}
		return l.commands
	}
	if l.options.Diver != nil {
		l.swim(e)
		return l.commands
	}
	l.watchLink()
	l.watchLook()
	l.take(e)
	l.placeReadings()
	l.placePhotos()
	if l.watchAuthority(); l.unseen.doubting {
		return l.commands
	}
	l.guard(hazards)
	switch {
	case l.memory.Phase == survey.Standby:
		l.standBy()
	case l.flying():
		l.steer()
	}
	// Steering may just have given up, and the ascent must not wait a step.
	if l.memory.Phase == survey.Recovering && l.memory.Stage != survey.Returning {
		l.recover()
	}
	if l.memory.Phase == survey.Finished && !l.closing {
		l.closing = true
		l.emit(Refit{})
	}
	return l.commands
}

func (l *Loop) take(e Event) {
	switch e := e.(type) {
	case Heartbeat:
		l.onHeartbeat(e)
	case Pilot:
		l.unseen.pilot.set(l.now)
	case Position:
		l.onPosition(e)
	case Attitude:
		l.onAttitude(e)
	case GPS:
		l.onGPS(e)
	case Battery:
		l.onBattery(e)
	case Range:
		l.onRange(e)
	case Leak:
		l.vehicle.leak.set(l.now)
	case Answer:
		l.onAnswer(e)
	case Order:
		l.obey(e)
	case Learn:
		_ = l.learn(e.Body) // Admits gives the reason
	case Shutdown:
		l.shutDown()
	case Reading:
		l.onReading(e)
	case Photo:
		l.onPhoto(e)
	case Skipped:
		l.keep(&survey.Skipped{Counts: e})
	case Recording:
		if l.unrecorded = e.Failed; !e.Failed {
			l.say(Notice, "recording again")
		}
	case Planned:
		l.onPlanned(e)
	case Refitted:
		l.keep(&survey.Refit{Tuning: e.Tuning})
		l.done = l.done || e.Final
	}
}

func (l *Loop) emit(c Command) { l.commands = append(l.commands, c) }

func (l *Loop) keep(body survey.Body) {
	r := survey.Record{Time: l.now, Body: body}
	l.memory.Apply(r)
	l.emit(Keep{r})
}

// say tells the pilot, unless it would only repeat the last line.
func (l *Loop) say(s Severity, format string, args ...any) {
	if text := fmt.Sprintf(format, args...); text != l.lastSaid {
		l.lastSaid = text
		l.emit(Say{s, text})
	}
}
