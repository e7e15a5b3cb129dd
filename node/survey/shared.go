package survey

import (
	"time"

	"reefnode/estimator"
	"reefnode/site/geo"
)

// Label is cover as it was judged by eye.
type Label struct {
	At         geo.LatLon         `json:"at"`
	Depth      float64            `json:"depth_m,omitzero"`
	PositionSD float64            `json:"position_sd_m,omitzero"`
	Shares     map[string]float32 `json:"shares"` // by class; a new name adds one
}

// Undo withdraws the latest [Label] that still stands.
type Undo struct{}

// Class adds a class that the site lacks.
type Class struct {
	Name string `json:"name"`
}

// Heard is some of another survey's summaries. Each replaces any of a lower
// revision that has the same origin, kind and cell.
type Heard struct {
	Origin   uint64 `json:"origin,string"`
	Revision uint64 `json:"revision"`
	// Classes are those that the origin has added, which name its labels' last values.
	Classes   []string            `json:"classes,omitempty"`
	Summaries []estimator.Summary `json:"summaries,omitempty"`
}

// Joined is a process coming onto the link. Their count tells its frames from an earlier one's.
type Joined struct{}

// Alarm is another member's [Alert].
type Alarm struct {
	Origin uint64 `json:"origin,string"`
	Number uint64 `json:"number"` // rises with each of the origin's
	Name   string `json:"name"`   // the member's
	Alert
	Time time.Duration `json:"time_ns"` // when it was raised, on this survey's clock
}

// Verb is what an order asks for.
type Verb string

// Start also ends a Hold. Look sends the vehicle to a place, and the survey goes on from there.
const (
	Start   Verb = "start"
	Hold    Verb = "hold"
	Return  Verb = "return"
	Surface Verb = "surface"
	Look    Verb = "look"
)

// Order is an operator's order, and what came of it.
type Order struct {
	Verb    Verb       `json:"verb"`
	At      geo.LatLon `json:"at,omitzero"`
	From    string     `json:"from,omitempty"`
	Refused string     `json:"refused,omitempty"` // why, if it was
	// Dropped marks a Look that was taken up earlier, and is now given up.
	Dropped bool `json:"dropped,omitempty"`
}

func (*Label) kind() kind  { return kindLabel }
func (*Undo) kind() kind   { return kindUndo }
func (*Class) kind() kind  { return kindClass }
func (*Heard) kind() kind  { return kindHeard }
func (*Joined) kind() kind { return kindJoined }
func (*Alarm) kind() kind  { return kindAlarm }
func (*Order) kind() kind  { return kindOrder }
