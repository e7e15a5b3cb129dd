package node

import (
	"fmt"
	"slices"
	"time"

	"reefnode/node/console"
	"reefnode/node/loop"
	"reefnode/node/survey"
)

var buttons = map[console.Kind]loop.Button{
	console.Here: loop.Here, console.Log: loop.Log, console.Skip: loop.Skip, console.Undo: loop.Undo, console.Home: loop.Home,
}

// classes are the site's, and then those added since.
func (c *Core) classes() []string {
	return slices.Concat(c.Loop.Site().Classes, c.Loop.Memory().Classes)
}

// press acts on one of a diver's buttons.
func (c *Core) press(a console.Action) (console.Fate, string) {
	if a.Kind == console.AddClass {
		if err := c.Learn(&survey.Class{Name: a.Class}); err != nil {
			return console.Refused, err.Error()
		}
		return console.Acknowledged, "added " + a.Class
	}
	p, classes := loop.Press{Button: buttons[a.Kind], Leg: a.Leg, Shares: map[string]float32{}}, c.classes()
	for i, share := range a.Cover {
		if share > 0 && i < len(classes) {
			p.Shares[classes[i]] = share
		}
	}
	c.Handle(p)
	answer := c.Loop.Answered()
	if !answer.Obeyed {
		return console.Refused, answer.Text
	}
	return console.Acknowledged, answer.Text
}

// addDive adds a tablet's dive view, once the members and the devices are there.
func (w *Watcher) addDive(v *console.View) {
	if !w.tablet {
		return
	}
	g := w.core.Loop.Guidance()
	if g.Budget == 0 && !g.Live && g.Doubt == "" {
		return // with no swim and no receiver it is an operator's, who wants the map
	}
	// The dive view has its own words for these.
	v.Alarms = slices.DeleteFunc(v.Alarms, func(a console.Alarm) bool { return a.Text == loop.PositionStale || a.Text == loop.Late })
	if v.Dive = w.core.dive(g); w.core.Link != nil {
		v.Dive.Link = linkHealth(w.core.Link.Members())
	}
	if g.Live || g.Doubt != "" {
		v.Devices = append(v.Devices, v.Dive.Position)
	}
	if g.At != nil {
		self := &v.Members[0]
		// Nothing measures a diver's depth.
		self.Phase, self.Heading, self.Depth = v.Dive.Target, g.Heading, nil
	}
}

// dive words the guidance for the console's dive view.
func (c *Core) dive(g loop.Guidance) *console.Dive {
	d := &console.Dive{
		Leg: g.Leg, Guided: g.Next != "" && !g.There, Bearing: g.Bearing, Range: g.Range, Heading: g.Heading, Magnetic: g.Magnetic,
		Arrived: g.There, Warning: g.Warning, Position: positionOf(g), Classes: c.classes(), Undo: g.Undo,
	}
	if d.Guided && !g.Live {
		d.Detail = "from your last known place"
	}
	m := c.Loop.Memory()
	if d.Target = fmt.Sprint("Station ", g.Station); m.Phase == survey.Recovering {
		d.Target = "Exit"
	}
	switch {
	case g.Budget == 0:
		d.Target, d.Detail = "No route", "log what you see"
		return d
	case m.Phase == survey.Released:
		d.Target, d.Detail = "Dive over", m.Reason
		return d
	case g.Starting:
		d.Target, d.Guided = "Planning", false
	case m.Phase == survey.Standby:
		d.Target, d.Here = "Entry", "Start the dive"
	case g.Next == "":
		d.Target = "Planning"
	case g.Next == loop.AtTurn:
		d.Target, d.Here = "Turn for "+d.Target, "I am at the turn"
	case g.Next == loop.AtExit:
		d.Here = "I am at the exit"
	case g.Spectra > 0:
		d.Detail = fmt.Sprintf("%d spectra: log, or skip to go on", g.Spectra)
	case g.There:
		d.Detail = "log, or skip to go on"
	}
	d.Budgets = []console.Budget{{Name: "Time left", Unit: console.Seconds, Left: max(0, g.Left), Of: g.Budget}}
	if m.Phase == survey.Steering {
		d.Budgets = append(d.Budgets, console.Budget{Name: "Turn back in", Unit: console.Seconds, Left: max(0, g.Left-g.Home)})
	}
	return d
}

func positionOf(g loop.Guidance) console.Device {
	d := console.Device{Name: "Position"}
	switch {
	case g.Live:
		d.Detail = "live"
	case g.Strayed:
		d.Level, d.Detail = console.Warning, "unknown: the arrow is from your last known place, not from here"
	case g.Doubt == "":
		d.Detail = "by your word"
	case g.Declared:
		d.Level, d.Detail = console.Warning, "by your word: "+g.Doubt
	case g.At == nil:
		d.Level, d.Detail = console.Critical, "none: "+g.Doubt
	default:
		d.Level, d.Detail = console.Critical, fmt.Sprintf("stale for %v: %s", g.Age.Round(time.Second), g.Doubt)
	}
	return d
}
