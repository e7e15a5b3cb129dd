package ardusub

import (
	"time"

	"github.com/bluenviron/gomavlib/v3/pkg/dialects/ardupilotmega"
	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"
	"gonum.org/v1/gonum/spatial/r3"

	"reefnode/drivers/mavlink"
	"reefnode/site/geo"
)

// The EKF's flags as a position is lost, and how long after the cut they come.
const (
	flagsGPS     ardupilotmega.EKF_STATUS_FLAGS = 831
	flagsDVL     ardupilotmega.EKF_STATUS_FLAGS = 303
	flagsUnaided ardupilotmega.EKF_STATUS_FLAGS = 39  // on the accelerometers alone
	flagsFrozen  ardupilotmega.EKF_STATUS_FLAGS = 167 // "constant position"

	unaidedAfter    = 8 * time.Second
	unaidedAfterDVL = 5 * time.Second
	frozenAfter     = 16 * time.Second
	alignTime       = 41 * time.Second // from boot to a position
)

const (
	gpsHeightError = 30  // m; large, so that trusting absolute altitude shows
	gpsAccuracy    = 0.3 // m, as the firmware's own simulator states
	antennaDepth   = 0.5 // m; a DVLSub has no GPS fix below this
)

// fix is the vehicle's knowledge of its horizontal position.
type fix struct {
	readyAt, cutAt time.Duration
	bootPlace      vector
	origin         geo.LatLon
	hasOrigin      bool
	bias           vector // where it believes it is, less where it is
	reported       geo.LatLon
}

// believed is the place that targets are steered from.
func (v *Vehicle) believed() vector {
	return r3.Add(r3.Add(v.place, v.fix.bias), vector{X: v.upset.Jump.X, Y: v.upset.Jump.Y})
}

func (v *Vehicle) flags() ardupilotmega.EKF_STATUS_FLAGS {
	switch cut, since := v.failing[Position], v.now-v.fix.cutAt; {
	case v.now < v.fix.readyAt, cut && since >= frozenAfter:
		return flagsFrozen
	case cut && (since >= unaidedAfter || v.options.Model == DVLSub && since >= unaidedAfterDVL):
		return flagsUnaided
	case v.options.Model == DVLSub:
		return flagsDVL
	}
	return flagsGPS
}

func (v *Vehicle) hasPosition() bool { return v.flags()&ardupilotmega.EKF_POS_HORIZ_REL != 0 }

func (v *Vehicle) frozen() bool { return v.failing[Freeze] || v.flags() == flagsFrozen }

// reckon brings the reported position up to date.
func (v *Vehicle) reckon() {
	switch p := v.believed(); {
	case !v.fix.hasOrigin:
		v.fix.reported = geo.LatLon{}
	case v.frozen():
	case p == v.place:
		v.fix.reported = v.at
	default:
		v.fix.reported = v.utm.Inverse(geo.XY{X: p.X, Y: p.Y})
	}
}

// setOrigin works once a boot. The origin is taken as the place of the boot.
func (v *Vehicle) setOrigin(at geo.LatLon) {
	if v.fix.hasOrigin || at.Check() != nil {
		return
	}
	if offset := r3.Sub(v.project(at, v.fix.bootPlace.Z), v.fix.bootPlace); finite(offset) {
		v.fix.origin, v.fix.hasOrigin, v.fix.bias = at, true, r3.Add(v.fix.bias, offset)
		v.sendOrigin()
	}
}

func (v *Vehicle) sendOrigin() {
	if v.fix.hasOrigin {
		lat, lon := mavlink.ToE7(v.fix.origin)
		v.out.Encode(&common.MessageGpsGlobalOrigin{Latitude: lat, Longitude: lon})
	}
}

func (v *Vehicle) sendGPS() {
	m := &common.MessageGpsRawInt{FixType: common.GPS_FIX_TYPE_NO_FIX, HAcc: gpsAccuracy * 1000}
	at, fixed := v.fix.reported, !v.failing[Position]
	if v.options.Model == DVLSub {
		at, fixed = v.at, v.place.Z <= antennaDepth
	}
	if fixed {
		m.FixType, m.SatellitesVisible = common.GPS_FIX_TYPE_3D_FIX, 10
		m.Lat, m.Lon = mavlink.ToE7(at)
	}
	v.out.Encode(m)
}
