package loop

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"reefnode/node/survey"
	"reefnode/site/geo"
)

// Health is how one device is doing. A Notice says that it is well.
type Health struct {
	Device   string
	Severity Severity
	Detail   string
}

// VehicleHealth describes the autopilot, and whatever it has ever reported on.
func (l *Loop) VehicleHealth() []Health {
	v := &l.vehicle
	if l.done {
		return nil // it has stopped listening
	}
	if !v.heard.ever {
		return []Health{{"Autopilot", Warning, "not heard yet"}}
	}
	if !v.linked {
		return []Health{{"Autopilot", Critical, l.silentSince(v.heard.at)}}
	}
	modes := [...]string{OtherMode: "in the pilot's mode", Guided: "GUIDED", Hold: "holding", Surface: "SURFACE"}
	all := []Health{{"Autopilot", Notice, "disarmed"}, {"Position", Notice, "good"}}
	if v.Armed {
		all[0].Detail = "armed, " + modes[v.Mode]
	}
	if v.Failsafe {
		all[0].Severity, all[0].Detail = Critical, all[0].Detail+", failsafe"
	}
	switch {
	case !v.fixed(l.now) || v.lost(l.now):
		all[1].Severity, all[1].Detail = Critical, "none"
	case l.reckoning():
		all[1].Detail = fmt.Sprintf("dead-reckoned for %.0f m", v.reckoned)
	}
	switch s := &l.seabed; {
	case s.heard.before(l.now, unheard):
		all = append(all, Health{"Rangefinder", Warning, l.silentSince(s.heard.at)})
	case s.echoed.within(l.now, fresh) && len(s.echoes) > 0:
		all = append(all, Health{"Rangefinder", Notice, fmt.Sprintf("%.1f m above the seabed", s.echoes[len(s.echoes)-1]-v.depth)})
	case s.heard.ever:
		all = append(all, Health{"Rangefinder", Notice, "no echo"})
	}
	switch {
	case v.gauged.before(l.now, unheard):
		all = append(all, Health{"Battery", Warning, l.silentSince(v.gauged.at)})
	case l.batteryLow():
		all = append(all, Health{"Battery", Warning, "low"})
	case v.battery.Volts > 0:
		all = append(all, Health{"Battery", Notice, fmt.Sprintf("%.1f V", v.battery.Volts)})
	}
	return all
}

// SensorHealth describes the spectrometer and the camera, if there are any.
func (l *Loop) SensorHealth() (all []Health) {
	if l.done {
		return nil
	}
	add := func(device string, heardAt time.Duration, quiet, dead bool, kept int, what string) {
		h := Health{device, Notice, fmt.Sprint(kept, " ", what)}
		if quiet || l.now-heardAt > time.Minute {
			h.Severity, h.Detail = Warning, l.silentSince(heardAt)
		}
		if dead {
			h.Severity = Critical
		}
		all = append(all, h)
	}
	m := &l.memory
	if l.options.Spectrometer || l.sensor.heardAt > l.began {
		add("Spectrometer", l.sensor.heardAt, l.sensorQuiet(), l.sensorDead(), m.Samples-m.Photos, "spectra")
	}
	if l.options.Camera.Watched || l.photos.seenAt > l.began {
		add("Camera", l.photos.seenAt, l.cameraQuiet(), l.cameraDead(), m.Photos, "photos")
	}
	rejected, commonest := 0, ""
	for reason, n := range m.Rejected {
		if rejected += n; n > m.Rejected[commonest] || n == m.Rejected[commonest] && reason < commonest {
			commonest = reason
		}
	}
	if rejected > 0 {
		h := Health{"Rejected", Notice, fmt.Sprintf("%d, mostly: %s", rejected, commonest)}
		if rejected > m.Samples {
			h.Severity = Warning
		}
		all = append(all, h)
	}
	return all
}

func (l *Loop) silentSince(then time.Duration) string {
	return "silent for " + (l.now - then).Round(time.Second).String()
}

// SeverityOf returns that of a hazard.
func SeverityOf(name string) Severity {
	for _, h := range slices.Concat(hazards, diverHazards) {
		if h.name == name {
			return h.severity
		}
	}
	return Warning
}

// Outlook is what a map shows of the vehicle, besides its [Standing].
type Outlook struct {
	// Course is in degrees from true north. Each pointer is nil if unknown.
	Course        *float64
	Station, Home *geo.XY
	Stops         int // that are left of a budget in stops
}

// Outlook returns where the vehicle is bound.
func (l *Loop) Outlook() (o Outlook) {
	o.Stops = max(0, l.mission.Samples-l.stops())
	const underway = 0.1 // m/s
	if v := l.vehicle.last.Velocity; l.vehicle.fixed(l.now) && math.Hypot(v.X, v.Y) > underway {
		o.Course = new(math.Atan2(v.X, v.Y) * 180 / math.Pi)
	}
	if f := &l.flight; f.station && len(f.route) > 0 && l.memory.Phase == survey.Steering {
		o.Station = new(f.route[len(f.route)-1])
	}
	if home := cmp.Or(l.mission.Recovery, l.memory.Start); home != (geo.LatLon{}) && !l.mission.OpenEnded {
		o.Home = new(l.site.Grid.Project(home))
	}
	return o
}
