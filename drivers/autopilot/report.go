package autopilot

import (
	"time"

	"reefnode/site/geo"
)

// Report is something the autopilot said: a Heartbeat, Position, GotoResult or
// Text.
type Report interface{ report() }

// Heartbeat comes each second, and at once on a change of mode.
type Heartbeat struct {
	Sub   bool // ArduPilot on a submarine
	Armed bool
	Mode  Mode // Unknown unless Sub
}

// Position is where the autopilot believes it is.
type Position struct {
	Boot  time.Duration // the autopilot's own clock
	At    geo.LatLon
	Depth float64 // m, positive down; from the pressure sensor, so good even when not Valid
	Valid bool    // the EKF vouches for At, which looks plausible either way
}

// GotoResult answers a Goto, without saying which. A goto is refused outside
// GUIDED and outside the fence. One sent while disarmed is accepted and then
// forgotten.
type GotoResult struct {
	Accepted bool
}

// Text is a line meant for the pilot.
type Text struct {
	Severity int // from 0, emergency, to 7, debug
	Text     string
}

func (Heartbeat) report()  {}
func (Position) report()   {}
func (GotoResult) report() {}
func (Text) report()       {}
