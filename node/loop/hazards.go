package loop

import (
	"cmp"
	"time"

	"reefnode/node/survey"
)

// Hazards that do not by themselves end a survey.
const (
	Silent      = "autopilot silent"
	NearBottom  = "too near the bottom"
	Outside     = "outside navigable water"
	Behind      = "behind the budget"
	NotRising   = "not coming up"
	SensorQuiet = "spectrometer silent"
	CameraQuiet = "camera silent"
	RangeDead   = "rangefinder silent"
	BatteryDead = "battery monitor silent"
	Unrecorded  = "the survey is not being recorded"
)

// Forgot is a hazard from its first alert on, which a restart makes if the last
// process left records unwritten. The odometer, marks and fixes are then stale.
const Forgot = "the survey file lost part of the dive"

// NoAction is the action of an alert that is only reported.
const NoAction = "reported"

// hazard is a safety event.
type hazard struct {
	name     string
	severity Severity
	holds    func(*Loop) bool
	// act is called on every step while the hazard holds and the node has
	// authority. It says what it did, or nothing if all is in hand.
	act func(l *Loop, name string) string
}

var unrecorded = hazard{Unrecorded, Critical, func(l *Loop) bool { return l.unrecorded }, nil}

// hazards is in order of priority: in each step the first that has something to
// do does it. What ends the dive comes before what corrects it, and nothing
// lower undoes something higher. docs/safety.md has the same table.
var hazards = []hazard{
	{Rebooted, Critical, func(l *Loop) bool { return l.vehicle.rebooted }, (*Loop).letGo},
	{Silent, Critical, (*Loop).silent, nil},
	{PositionLost, Critical, func(l *Loop) bool { return l.vehicle.lost(l.now) && (l.commanding() || l.vehicle.trusted) }, func(l *Loop, _ string) string { return l.hold() }},
	{Leaking, Critical, (*Loop).leaking, (*Loop).surface},
	{TooDeep, Critical, (*Loop).tooDeep, (*Loop).surface},
	{Forgot, Critical, func(l *Loop) bool { return l.forgot() && l.vehicle.linked }, (*Loop).surface},
	{BatteryEmpty, Critical, (*Loop).batteryEmpty, (*Loop).surface},
	{Overdue, Critical, (*Loop).overdue, (*Loop).surface},
	{NearBottom, Critical, (*Loop).nearBottom, (*Loop).riseClear},
	{Outside, Warning, (*Loop).outside, (*Loop).turnBack},
	{BatteryLow, Warning, (*Loop).batteryLow, (*Loop).goHome},
	{Behind, Warning, (*Loop).behind, func(l *Loop, _ string) string { l.flight.drop(); return "planning anew" }},
	{NoProgress, Warning, (*Loop).stalled, (*Loop).avoidAhead},
	{TargetRefused, Warning, (*Loop).refused, (*Loop).avoidTarget},
	{NoFix, Warning, (*Loop).unfixed, (*Loop).giveUpFix},
	{PlannerSilent, Warning, (*Loop).plannerSilent, (*Loop).surface},
	{SensorDead, Warning, (*Loop).sensorDead, (*Loop).goHome},
	{CameraDead, Warning, (*Loop).cameraDead, (*Loop).goHome},
	{NotRising, Critical, (*Loop).notRising, nil},
	unrecorded,
	{SensorQuiet, Warning, (*Loop).sensorQuiet, nil},
	{CameraQuiet, Warning, (*Loop).cameraQuiet, nil},
	{RangeDead, Warning, func(l *Loop) bool { return l.vehicle.linked && l.seabed.heard.before(l.now, unheard) }, nil},
	{BatteryDead, Warning, func(l *Loop) bool { return l.vehicle.linked && l.vehicle.gauged.before(l.now, unheard) }, nil},
}

const (
	// calm is how long a hazard must have been over to be reported again.
	calm = 10 * time.Second
	// unheard is how long one of the vehicle's sensors may be silent.
	unheard = 10 * time.Second
	// leakLasts outlasts the 20 s at which ArduSub repeats its warning.
	leakLasts = time.Minute
	// thinkingLimit is generous, as a simulator may hurry the clock.
	thinkingLimit = 10 * time.Minute
)

// guard reports each new hazard, and acts on the most urgent.
func (l *Loop) guard(hazards []hazard) {
	if l.memory.Phase == survey.Finished {
		return
	}
	for _, h := range hazards {
		if !h.holds(l) {
			continue
		}
		last, seen := l.raised[h.name]
		l.raised[h.name] = l.now
		var action string
		if h.act != nil && l.commanding() {
			action = h.act(l, h.name)
		}
		if action != "" || !seen || l.now-last > calm {
			l.keep(&survey.Alert{Event: h.name, Action: cmp.Or(action, NoAction), At: l.vehicle.at})
			if action == "" {
				l.say(h.severity, "%s", h.name)
			} else {
				l.say(h.severity, "%s: %s", h.name, action)
				break
			}
		}
	}
	l.vehicle.rebooted = false
}

func (l *Loop) letGo(reason string) string {
	l.release(reason)
	return "released"
}

func (l *Loop) silent() bool {
	v := &l.vehicle
	return !v.linked && (v.heard.ever || l.commanding() && l.now-l.began > patience)
}

func (l *Loop) forgot() bool { return l.memory.Alerts[Forgot] > 0 }

func (l *Loop) leaking() bool { return l.vehicle.leak.within(l.now, leakLasts) }

// guided reports that the vehicle is the node's to steer, and its place known.
func (l *Loop) guided() bool { return l.flying() && l.vehicle.fixed(l.now) }

func (l *Loop) tooDeep() bool {
	return l.guided() && l.flight.deepest > 0 && l.vehicle.depth > l.flight.deepest
}

func (l *Loop) plannerSilent() bool {
	return l.flying() && l.flight.asked.before(l.now, thinkingLimit)
}

func (l *Loop) notRising() bool {
	const slowest = 0.1 // m/s
	stage, waited := l.memory.Stage, l.now-l.recovery.since
	return (stage == survey.Surfacing || stage == survey.Ascending) && l.vehicle.linked &&
		waited > stallLimit && l.vehicle.depth > max(afloat, l.memory.PhaseDepth-slowest*waited.Seconds())
}
