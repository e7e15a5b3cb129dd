package console

import (
	"time"

	"reefnode/site/geo"
)

// View is a survey at one moment. Nothing that it points to may change once it
// is published. Places are on the site's grid, and every number is finite.
type View struct {
	// Members are the vehicles and divers, this end first if it is one of them.
	Members []Member `json:"members"`
	Samples int      `json:"samples"` // that this end has taken
	Devices []Device `json:"devices"`
	Alarms  []Alarm  `json:"alarms"` // those that hold now
	Dive    *Dive    `json:"dive"`   // nil if this end guides no diver
	// Note is a word for the header, such as "simulation".
	Note string `json:"note"`
}

// Member is a vehicle or a diver.
type Member struct {
	ID    int    `json:"id"` // 0 for this end
	Name  string `json:"name"`
	Diver bool   `json:"diver"`
	// Orders says that it can be given orders from here.
	Orders bool `json:"orders"`

	Phase  string `json:"phase"` // such as "steering"
	Reason string `json:"reason"`

	At      *geo.XY       `json:"at"`    // nil until it has had a position
	Age     time.Duration `json:"age"`   // of At
	Stale   bool          `json:"stale"` // At is too old to go by
	Depth   *float64      `json:"depth"`
	Heading *float64      `json:"heading"` // its course, in degrees from true north

	Plan    []geo.XY `json:"plan"` // the corners ahead of At
	Station *geo.XY  `json:"station"`
	Home    *geo.XY  `json:"home"`
	Budgets []Budget `json:"budgets"`
}

// Budget is what is left of one limit.
type Budget struct {
	Name string  `json:"name"`
	Unit Unit    `json:"unit"`
	Left float64 `json:"left"`
	Of   float64 `json:"of"` // 0 if unknown
}

// Unit is that of a budget.
type Unit string

// The units.
const (
	Metres  Unit = "m"
	Seconds Unit = "s"
	Percent Unit = "%"
	Count   Unit = ""
)

// Level says how well something is.
type Level int

// The levels. They are in the order of the loop's severities.
const (
	Fine Level = iota
	Warning
	Critical
)

// Device is the health of a port or a sensor.
type Device struct {
	Name   string `json:"name"`
	Level  Level  `json:"level"`
	Detail string `json:"detail"`
}

// Alarm is a hazard.
type Alarm struct {
	Level Level  `json:"level"`
	Text  string `json:"text"`
}

// Dive is what the dive view shows.
type Dive struct {
	// Leg changes whenever the diver is sent somewhere new. Each action carries
	// the one that was on the screen.
	Leg    int    `json:"leg"`
	Target string `json:"target"` // such as "Station 4", "Home" or "Planning"
	// Guided says that there is a Bearing and a Range.
	Guided  bool     `json:"guided"`
	Bearing float64  `json:"bearing"` // degrees from true north
	Range   float64  `json:"range"`   // metres
	Heading *float64 `json:"heading"` // the diver's; with none the arrow is drawn north up
	Arrived bool     `json:"arrived"`
	// Magnetic is the bearing for a wrist compass, shown in place of the true one.
	Magnetic *float64 `json:"magnetic"`
	Here     string   `json:"here"`   // that button's caption, if not "I am at the station"
	Detail   string   `json:"detail"` // a line under the range
	Warning  string   `json:"warning"`

	// Position and Link are shown across the screen unless they are Fine. One
	// with no Name is left out.
	Position Device `json:"position"`
	Link     Device `json:"link"`

	Classes []string `json:"classes"` // a button each
	Undo    string   `json:"undo"`    // what Undo would take back; empty if nothing
	Budgets []Budget `json:"budgets"`
}
