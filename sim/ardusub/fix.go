package ardusub

import (
	"time"

	"github.com/bluenviron/gomavlib/v3/pkg/dialects/ardupilotmega"

	"reefnode/site/geo"
)

// The EKF's flags as a position is lost, and how long after the cut they come.
const (
	flagsGood    ardupilotmega.EKF_STATUS_FLAGS = 831
	flagsUnaided ardupilotmega.EKF_STATUS_FLAGS = 39  // still dead-reckoning
	flagsFrozen  ardupilotmega.EKF_STATUS_FLAGS = 167 // "constant position"

	unaidedAfter = 8 * time.Second
	frozenAfter  = 16 * time.Second
)

// gpsHeightError, in m, is large so that trusting absolute altitude shows.
const gpsHeightError = 30

// fix is the vehicle's knowledge of its horizontal position.
type fix struct {
	cut      bool
	cutAt    time.Duration
	reported geo.LatLon
}

// CutPosition takes away the GPS or DVL for good. The EKF admits it after 8 s.
// After 16 s the reported position freezes and, in GUIDED, the runaway begins.
func (v *Vehicle) CutPosition() {
	if !v.fix.cut {
		v.fix = fix{cut: true, cutAt: v.now, reported: v.at}
	}
}

func (f *fix) flags(now time.Duration) ardupilotmega.EKF_STATUS_FLAGS {
	switch {
	case !f.cut || now-f.cutAt < unaidedAfter:
		return flagsGood
	case now-f.cutAt < frozenAfter:
		return flagsUnaided
	}
	return flagsFrozen
}

func (f *fix) frozen(now time.Duration) bool { return f.flags(now) == flagsFrozen }
