package loop

import (
	"math"
	"time"

	"reefnode/node/survey"
)

// Charge is a level of the battery, and when in [Memory.Elapsed] it was first seen.
type Charge struct {
	Percent float64
	At      time.Duration
}

const (
	// usualDrain, in percent a second, stands in until one has been measured.
	usualDrain = 100.0 / 3600
	// recharged is the rise, in percent, that is taken for another battery.
	recharged = 10
	// sagLimit outlasts the dip in voltage as the thrusters start.
	sagLimit = 10 * time.Second
)

func (l *Loop) onBattery(b Battery) {
	v, levels := &l.vehicle, l.memory.Charge
	v.battery = b
	if v.gauged.set(l.now); b.Percent >= 0 {
		v.levelled.set(l.now)
	}
	v.sagging.hold(l.now, b.Volts > 0 && b.Volts < l.mission.MinVoltage)
	if n := len(levels); b.Percent >= 0 && (n == 0 || b.Percent <= levels[n-1].Percent-1 || b.Percent >= levels[n-1].Percent+recharged) {
		l.keep(&survey.Battery{Percent: b.Percent})
	}
}

// drain returns the battery's fall in percent a second, and whether that has
// been measured: the faster of the rates over the survey and over its last few
// percent. The first level is left out, as it was not seen to begin.
func (l *Loop) drain() (float64, bool) {
	levels := l.memory.Charge
	last := levels[len(levels)-1]
	if len(levels) < 4 {
		// A level that has not fallen shows a slow drain only for as long as it was watched.
		watched := l.elapsed()
		if v := &l.vehicle; l.unlevelled() && v.levelled.ever {
			watched -= l.now - v.levelled.at
		} else if l.unlevelled() {
			watched = last.At
		}
		return min(usualDrain, (levels[0].Percent-last.Percent+1)/max(0, watched-levels[0].At).Seconds()), false
	}
	since := func(c Charge) float64 { return (c.Percent - last.Percent) / max(1, (last.At-c.At).Seconds()) }
	return max(since(levels[1]), since(levels[max(1, len(levels)-6)])), true
}

// unlevelled reports that the autopilot is heard, and has ceased to give the battery's level.
func (l *Loop) unlevelled() bool {
	v := &l.vehicle
	return v.linked && l.now-v.linkedAt > unheard && !v.levelled.within(l.now, unheard)
}

// charge returns the battery's level in percent, or NaN. If its monitor has gone
// silent, it goes on falling as it was.
func (l *Loop) charge() float64 {
	levels := l.memory.Charge
	if len(levels) == 0 {
		return math.NaN()
	}
	last := levels[len(levels)-1]
	if !l.commanding() || !l.unlevelled() {
		return last.Percent
	}
	drain, _ := l.drain()
	return last.Percent - drain*(l.elapsed()-last.At).Seconds()
}

// batterySeconds returns how long the charge above the reserve, and within any
// budget, will last.
func (l *Loop) batterySeconds() float64 {
	if len(l.memory.Charge) == 0 {
		return math.Inf(1)
	}
	floor := l.mission.Reserve
	drain, measured := l.drain()
	if l.mission.Battery > 0 {
		floor = max(floor, l.memory.Charge[0].Percent+l.memory.Drained-l.mission.Battery)
	} else if !measured {
		return math.Inf(1)
	}
	// A level is a whole number, so it may be about to fall.
	return (l.charge() - 1 - floor) / drain
}

func (l *Loop) batteryLow() bool {
	v := &l.vehicle
	return v.gauged.ever && (l.charge() <= l.mission.Reserve && l.mission.Reserve > 0 || v.battery.Low || v.sagging.before(l.now, sagLimit))
}

func (l *Loop) batteryEmpty() bool {
	return l.vehicle.gauged.ever && l.mission.Reserve > 0 && l.charge() <= l.mission.Reserve/2
}
