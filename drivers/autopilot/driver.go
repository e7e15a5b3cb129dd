package autopilot

import (
	"cmp"
	"time"

	"github.com/bluenviron/gomavlib/v3/pkg/dialects/ardupilotmega"

	"reefnode/drivers/mavlink"
)

// Component is the autopilot's MAVLink component id, on any vehicle.
const Component = 1

// Options says who we are on the MAVLink network.
type Options struct {
	System    byte // the vehicle's, which we share; default 1
	Component byte // default 192, as BlueOS's router has 191
}

// Driver is the conversation with one autopilot.
type Driver struct {
	self Options
	in   *mavlink.Decoder
	out  *mavlink.Encoder

	heard bool // any heartbeat yet
	sub   bool // the last was an ArduSub's
	ekf   ardupilotmega.EKF_STATUS_FLAGS
	boot  time.Duration // of the last position

	heartbeat, streams repeat
	textID             uint16 // of the last text sent in pieces
}

// New returns a driver that has heard nothing yet.
func New(o Options) *Driver {
	o.System, o.Component = cmp.Or(o.System, 1), cmp.Or(o.Component, 192)
	return &Driver{self: o, in: mavlink.NewDecoder(), out: mavlink.NewEncoder(o.System, o.Component)}
}

// Outgoing drains the bytes to send to the autopilot, or returns nil. The
// caller owns the slice.
func (d *Driver) Outgoing() []byte { return d.out.Drain() }

// Garbage counts the bytes received that were not MAVLink.
func (d *Driver) Garbage() int { return d.in.Garbage() }
