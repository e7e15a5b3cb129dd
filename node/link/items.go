package link

import (
	"reefnode/node/loop"
	"reefnode/node/survey"
	"reefnode/site/geo"
)

// item is one of the things that a frame's body holds.
type item interface {
	// code reads or writes all of it but its type.
	code(*coder)
	// kind is its type on the wire. Zero ends a body.
	kind() uint8
}

func (*hello) kind() uint8    { return 1 }
func (*ack) kind() uint8      { return 2 }
func (*status) kind() uint8   { return 3 }
func (*cell) kind() uint8     { return 4 }
func (*route) kind() uint8    { return 5 }
func (*name) kind() uint8     { return 6 }
func (*alarm) kind() uint8    { return 7 }
func (*order) kind() uint8    { return 8 }
func (*reply) kind() uint8    { return 9 }
func (*holdings) kind() uint8 { return 10 }
func (*siteName) kind() uint8 { return 11 }
func (*tuning) kind() uint8   { return 12 }

func newItem(kind uint8) item {
	for _, blank := range []item{&hello{}, &ack{}, &status{}, &cell{}, &route{}, &name{}, &alarm{}, &order{}, &reply{}, &holdings{}, &siteName{}, &tuning{}} {
		if blank.kind() == kind {
			return blank
		}
	}
	return nil
}

// hello says whose a tag is. It comes first in its frame.
type hello struct {
	origin uint64
	// epoch counts the origin's processes, and lap the tags that this one has used.
	epoch, lap uint16
	site       uint32
	tablet     bool
	atStops    bool
	number     int // in its fleet, or 0
}

func (h *hello) code(c *coder) {
	field(c, &h.origin, 64)
	field(c, &h.epoch, 16)
	field(c, &h.lap, 16)
	field(c, &h.site, 32)
	c.flag(&h.tablet)
	c.flag(&h.atStops)
	field(c, &h.number, 4)
}

// Revision is that of everything in one of an origin's frames.
func Revision(epoch, lap, frame int) uint64 {
	return uint64(epoch)<<32 | uint64(lap)<<16 | uint64(frame)
}

func (h *hello) revision(frame int) uint64 { return Revision(int(h.epoch), int(h.lap), frame) }

// ack says which of a member's frames have been taken in: bit i is for latest − i.
type ack struct {
	tag    uint32
	latest int
	taken  uint16
}

func (a *ack) code(c *coder) {
	field(c, &a.tag, tagBits)
	field(c, &a.latest, 16)
	field(c, &a.taken, 16)
}

// Status is what a member says of itself.
type Status = loop.Standing

type status struct {
	Status
	keyed bool
	proof uint32 // that it was sent, in this very frame, by one with the key
}

const mostFaults = 3

var percent = steps(7, -1, 1)

func (s *status) code(c *coder) {
	c.flag(&s.Placed)
	c.position(&s.At)
	c.number(&s.Depth, steps(9, 0, 0.25))
	choice(c, &s.Phase, phases, 3)
	choice(c, &s.Stage, stages, 3)
	c.phrase(&s.Reason, 0)
	c.flag(&s.Held)
	c.number(&s.Battery, percent)
	c.number(&s.Left, percent)
	s.Faults = s.Faults[:min(len(s.Faults), mostFaults)]
	list(c, &s.Faults, 2, func(fault *string) { c.phrase(fault, 0) })
	if c.flag(&s.keyed); s.keyed {
		field(c, &s.proof, proofBits)
	}
}

// route is the cells at the corners of where a member means to go, from where it was age seconds ago.
type route struct {
	cells []int
	age   float64
}

func (r *route) code(c *coder) {
	c.number(&r.age, steps(8, 0, 4))
	list(c, &r.cells, 4, c.cell)
}

// name is the member's own at index 0, and after that those of the classes that it has added.
type name struct {
	index int
	text  string
}

func (n *name) code(c *coder) {
	field(c, &n.index, 6)
	c.text(&n.text, loop.LongestClass)
}

type alarm struct {
	number        uint32
	age           float64 // seconds
	event, action string
	at            geo.XY
}

func (a *alarm) code(c *coder) {
	field(c, &a.number, 24)
	c.number(&a.age, steps(10, 0, 1))
	c.phrase(&a.event, 18)
	c.phrase(&a.action, 18)
	c.position(&a.at)
}

// order holds for life seconds from when the vehicle with the tag sent frame since.
type order struct {
	tag         uint32
	number      uint16
	verb        survey.Verb
	at          geo.XY
	since, life int
	seal        uint64
}

const lifeBits = 12

func (o *order) code(c *coder) {
	field(c, &o.tag, tagBits)
	field(c, &o.number, 16)
	if choice(c, &o.verb, verbs, 3); o.verb == survey.Look {
		c.position(&o.at)
	}
	field(c, &o.since, 16)
	field(c, &o.life, lifeBits)
	field(c, &o.seal, 64)
}

type reply struct {
	number  uint16
	refusal string
	seal    uint32
}

func (r *reply) code(c *coder) {
	field(c, &r.number, 16)
	c.phrase(&r.refusal, 24)
	field(c, &r.seal, 32)
}

// siteName follows a hello, for a member that has another site.
type siteName struct{ text string }

func (s *siteName) code(c *coder) { c.text(&s.text, 34) }
