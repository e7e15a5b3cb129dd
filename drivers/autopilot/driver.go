package autopilot

import (
	"cmp"
	"time"

	"reefnode/drivers/mavlink"
)

// Component is the autopilot's MAVLink component id, on any vehicle.
const Component = 1

// Options says who we are on the MAVLink network.
type Options struct {
	System    byte // the vehicle's; default 1
	Component byte // ours; default 192, as BlueOS's router has 191
	// OwnSystem is the system that we send as; default the vehicle's. With one
	// of our own, nobody else's heartbeat can hide our death from the autopilot.
	OwnSystem byte

	// Key, if set, signs what we send, and refuses what is not signed with it.
	Key *mavlink.Key
	// Clock dates the signatures: time.Now, except in a simulation.
	Clock func() time.Time

	// Observer makes a driver that leaves no trace: it sends no heartbeat, whose
	// end could trip a failsafe, asks for each message singly instead of changing
	// rates, takes no orders and commands nothing.
	Observer bool
}

// WithDefaults fills in the ids that are zero.
func (o Options) WithDefaults() Options {
	o.System, o.Component = cmp.Or(o.System, 1), cmp.Or(o.Component, 192)
	o.OwnSystem = cmp.Or(o.OwnSystem, o.System)
	return o
}

// Counts is what a Driver has skipped.
type Counts struct {
	mavlink.Counts
	OtherVehicles int `json:"other_vehicles_messages"` // from the autopilots of other systems
}

// Driver is the conversation with one autopilot.
type Driver struct {
	self Options
	in   *mavlink.Decoder
	out  *mavlink.Encoder

	heard         bool // any heartbeat yet
	kind          Kind // by the last one
	navigation    navigation
	otherVehicles int

	heartbeat, streams repeat
	textID             uint16 // of the last text sent in pieces
}

// New returns a driver that has heard nothing yet.
func New(o Options) *Driver {
	o = o.WithDefaults()
	d := &Driver{self: o, in: mavlink.NewDecoder(), out: mavlink.NewEncoder(o.OwnSystem, o.Component)}
	d.in.Signer = mavlink.NewSigner(o.Key, o.Clock)
	d.out.Signer = d.in.Signer
	return d
}

// Outgoing drains the bytes to send to the autopilot, or returns nil. The
// caller owns the slice.
func (d *Driver) Outgoing() []byte { return d.out.Drain() }

// Counts returns what has been skipped so far.
func (d *Driver) Counts() Counts { return Counts{d.in.Counts(), d.otherVehicles} }
