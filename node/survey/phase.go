package survey

import (
	"cmp"
	"encoding/json"

	"reefnode/site/geo"
)

// Phase is the node's authority over the vehicle.
type Phase string

// The node commands the vehicle only while Steering or Recovering.
const (
	Standby    Phase = ""           // recording, and waiting for a start order
	Steering   Phase = "steering"   // flying from station to station
	Recovering Phase = "recovering" // getting the vehicle back, by some Stage
	Released   Phase = "released"   // silent until a new order; still recording
	Finished   Phase = "finished"   // recovered, and the survey closed
)

func (p Phase) String() string { return cmp.Or(string(p), "standby") }

// Stage is how the vehicle is being recovered. It says which mode the node has
// asked for, which a restart could not otherwise tell from the pilot's choice.
type Stage string

// The stages, from the mildest.
const (
	Returning Stage = "returning" // to the recovery point, in GUIDED
	Holding   Stage = "holding"   // in ALT_HOLD, while a lost position may come back
	Surfacing Stage = "surfacing" // in SURFACE
	Ascending Stage = "ascending" // in ALT_HOLD, which needs no position
	Stopping  Stage = "stopping"  // a boat, in HOLD
)

// PhaseChange marks the start of a phase, or of a stage of recovery.
type PhaseChange struct {
	Phase  Phase      `json:"phase"`
	Stage  Stage      `json:"stage,omitempty"`
	Reason string     `json:"reason"`
	At     geo.LatLon `json:"at"`
	// Obeyed repeats a stage once the vehicle has left GUIDED for it. After a
	// restart, GUIDED can then only be the pilot's choice.
	Obeyed bool `json:"obeyed,omitempty"`
}

// UnmarshalJSON also reads format 1, which had two of the stages as phases.
func (c *PhaseChange) UnmarshalJSON(text []byte) error {
	type fields PhaseChange
	read := struct {
		*fields
		Blind bool `json:"blind"`
	}{fields: (*fields)(c)}
	err := json.Unmarshal(text, &read)
	if old := Stage(c.Phase); old == Returning || old == Surfacing {
		c.Phase, c.Stage = Recovering, old
	}
	if read.Blind {
		c.Stage = Ascending
	}
	return err
}

// String names the phase, with any stage.
func (c PhaseChange) String() string {
	if c.Stage != "" {
		return c.Phase.String() + " (" + string(c.Stage) + ")"
	}
	return c.Phase.String()
}
