package check

import (
	"errors"
	"fmt"
	"slices"

	"reefnode/drivers/autopilot"
	"reefnode/node/loop"
	"reefnode/site/geo"
)

func (d *dive) autopilot() (string, error) {
	h, ids := d.heard, d.IDs.WithDefaults()
	switch {
	case h.heartbeat == nil:
		return "", d.whyUnheard()
	case slices.Contains(h.neighbours, autopilot.Neighbour{System: ids.OwnSystem, Component: ids.Component}):
		return "", fmt.Errorf("something is already system %d, component %d: stop the node that is running, or choose another --component", ids.OwnSystem, ids.Component)
	case h.leak:
		return "", errors.New("it reports a leak: open the hull and dry it")
	case h.heartbeat.Kind == autopilot.Other && d.steers():
		return "", errors.New("it is neither ArduSub nor an ArduRover boat, and will not be steered: give --passive to map only")
	case h.heartbeat.Kind == autopilot.Other:
		return "neither ArduSub nor an ArduRover boat, so it is only listened to", nil
	case len(h.params) == 0 && d.steers():
		return "", errors.New("it is heard, but does not answer: check the wire to it, and give --signing-key if it signs")
	}
	armed, sonar := "disarmed", "no rangefinder"
	if h.heartbeat.Armed {
		armed = "armed"
	}
	if h.rangefinder != nil {
		sonar = fmt.Sprintf("a rangefinder to %g m", h.rangefinder.Max)
	}
	return fmt.Sprintf("%s, %s in %s, with %s", h.heartbeat.Kind, armed, h.heartbeat.Mode, sonar), nil
}

func (d *dive) whyUnheard() error {
	c := d.heard.counts
	other := slices.IndexFunc(d.heard.neighbours, func(n autopilot.Neighbour) bool { return n.Component == autopilot.Component })
	switch {
	case other >= 0:
		return fmt.Errorf("the only autopilot heard is another system's: if it is ours, give --system %d", d.heard.neighbours[other].System)
	case c.WrongKey > 0:
		return errors.New("it signs with another key: check --signing-key")
	case c.Unsigned > 0:
		return errors.New("it does not sign: give it the key from a ground station, or leave out --signing-key")
	case c.Replayed > 0:
		return errors.New("its signatures are stale, and it takes no notice of ours: check the wire to it")
	case d.heard.neighbours != nil:
		return errors.New("others are heard, but no autopilot: check its power, and the router's link to it")
	case c.Garbage > 0:
		return fmt.Errorf("%d bytes came that are not MAVLink: check the port and its baud rate", c.Garbage)
	}
	return fmt.Errorf("nothing came from %s in %v: check its power, the cable and --autopilot", d.Autopilot, listenAtMost)
}

func (d *dive) battery() (string, error) {
	b, m := d.heard.battery, d.mission
	if b == nil && d.steers() {
		return "", errors.New("the autopilot reports none, so the node cannot come home before it is flat: set BATT_MONITOR")
	} else if b == nil {
		return "not reported", nil
	}
	state := fmt.Sprintf("%.1f V", b.Volts)
	if b.Remaining >= 0 {
		state += fmt.Sprintf(", %.0f%% by the autopilot's count since it booted", 100*b.Remaining)
	}
	switch {
	case b.Low:
		return "", fmt.Errorf("%s, which the autopilot calls low or faulty: change the battery", state)
	case b.Remaining >= 0 && 100*b.Remaining <= m.Reserve, b.Volts < m.MinVoltage:
		return "", fmt.Errorf("%s, which is within the reserve: change the battery", state)
	case b.Remaining < 0 && m.Battery > 0:
		return "", fmt.Errorf("%s, but no charge is counted for --battery to spend: set BATT_CAPACITY, and a BATT_MONITOR that measures current", state)
	}
	return state, nil
}

// launch returns where the survey would start, and how that is known.
func (d *dive) launch() (at geo.LatLon, source string, known bool) {
	switch h := d.heard; {
	case h == nil:
	case h.position != nil && h.position.Valid && h.position.DeadReckoned:
		return h.position.At, "by dead reckoning", true
	case h.position != nil && h.position.Valid:
		return h.position.At, "by GPS", true
	case d.mission.Origin != geo.LatLon{}:
		return d.mission.Origin, "by --origin, which run will give to the autopilot", true
	}
	return geo.LatLon{}, "", false
}

func (d *dive) position() (string, error) {
	at, source, known := d.launch()
	p := d.site.Grid.Project(at)
	switch h := d.heard; {
	case !known && h.gps != nil && h.gps.Fixed:
		return "", errors.New("the GPS has a fix, but the autopilot has no position yet: wait a minute, or give --origin if it navigates by DVL")
	case !known:
		return "", errors.New("the autopilot has none: wait for a GPS fix under open sky, or give --origin if it navigates by DVL")
	case !d.steers() || d.site.Chart == nil:
		if _, inside := d.site.Grid.Index(p); !inside {
			return "", fmt.Errorf("%v is outside the site: move there, or use the site file of this place", at)
		}
		return fmt.Sprintf("%v, %s, inside the site", at, source), nil
	}
	if err := loop.ChartAtLowWater(d.site.Chart, d.mission).Require("vehicle", p); err != nil {
		return "", err
	}
	if d.worker != nil {
		if err := d.worker.Prepare(at); err != nil {
			return "", fmt.Errorf("the mission cannot be flown from %v: %w", at, err)
		}
		d.prepared = true
	}
	return fmt.Sprintf("%v, %s, in navigable water", at, source), nil
}
