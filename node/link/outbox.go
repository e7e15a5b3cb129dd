package link

import (
	"time"
)

// key names an entry: a group, and an index within it.
type key struct {
	group group
	index int
}

// group is an estimator.Kind of cell, or one of these.
type group uint8

const (
	aName group = 8 + iota
	aRoute
	anAlarm
	aReply
	aHolding
	aPhase
	aTuning
)

// An entry's rank is its worth to a peer that lacks it. A cell's is 1 to 8.
const (
	urgentRank  = 1e9 // alarms and replies
	holdingRank = 1e6
	nameRank    = 1e3
	routeRank   = 1e2
	tuningRank  = 8.0
	featureRank = 1e-4
)

// anyone is the slot of whoever may be listening while nobody is in touch. It
// never acknowledges.
const anyone = mostPeers

// entry is something that peers should come to hold.
type entry struct {
	item
	bits       int
	rank       float64
	madeAt     time.Duration
	expires    time.Duration // or 0
	private    bool          // it is for one peer
	forTablets bool

	holders uint8            // by slot
	older   [anyone + 1]item // the latest version that each is known to have
	copies  []sending        // the last few, of any version
}

type sending struct {
	frame int
	item
}

// only addresses an entry to one peer.
func (e *entry) only(p *peer) *entry {
	e.holders, e.private = ^uint8(1<<p.slot), true
	return e
}

type outbox struct {
	entries []*entry
	byKey   map[key]*entry
	cells   [aName]int // how many of each kind there have been
	alarms  uint32
	events  []string // that alarms have been raised for
	flights [256]flight
}

// flight is what a recent frame carried.
type flight struct {
	frame   int
	entries []*entry
	items   []item
}

// put makes an item the latest version of an entry.
func (l *Link) put(k key, it item, rank float64) *entry {
	e := l.outbox.byKey[k]
	if e == nil {
		e = &entry{rank: rank}
		l.outbox.byKey[k], l.outbox.entries = e, append(l.outbox.entries, e)
	}
	e.item, e.bits, e.madeAt, e.holders = it, l.encode(it).bits, l.now, 0
	return e
}

func (o *outbox) acknowledge(slot int, a *ack) {
	for back := min(15, a.latest); back >= 0; back-- {
		f := &o.flights[(a.latest-back)%len(o.flights)]
		if a.taken>>back&1 == 0 || f.frame != a.latest-back {
			continue
		}
		for i, e := range f.entries {
			if e.older[slot] = f.items[i]; e.item == f.items[i] {
				e.holders |= 1 << slot
			}
		}
	}
}

// forget takes a slot to have nothing, and to want nothing that was for its last peer.
func (o *outbox) forget(slot int) {
	for _, e := range o.entries {
		if e.older[slot], e.holders = nil, e.holders&^(1<<slot); e.private {
			e.holders |= 1 << slot
		}
	}
}

// land gives up on acknowledgements of the frames sent so far.
func (o *outbox) land() {
	clear(o.flights[:])
	for _, e := range o.entries {
		e.copies = nil
	}
}

// reconcile counts a peer as holding every cell in the parts where its hashes are ours.
func (l *Link) reconcile(p *peer, theirs *holdings) {
	var ours [parts]uint32
	for _, e := range l.outbox.entries {
		if c, ok := e.item.(*cell); ok {
			l.hash(&ours, c)
		}
	}
	for _, e := range l.outbox.entries {
		// Another version of a cell that has lately been sent may still be on its way.
		if c, ok := e.item.(*cell); ok && ours[l.part(c)] == theirs.hashes[l.part(c)] && (e.copies == nil || e.madeAt < p.since-time.Minute) {
			e.older[p.slot], e.holders = c, e.holders|1<<p.slot
		}
	}
}
