package link

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"reefnode/site/geo"
)

const mostPeers = 7

// peer is another member, in one of its laps.
type peer struct {
	hello
	*origin
	slot    int
	tag     uint32
	since   time.Duration // this process of its was first heard
	heardAt time.Duration
	inTouch bool

	// Its frames, as an ack tells them.
	latest  int
	taken   uint16
	owed    bool
	ackedAt time.Duration
	// acked is the latest of our frames that it has had, or -1.
	acked int

	name     string
	status   Status
	statusAt time.Duration
	route    []geo.XY
	routeAt  time.Duration
	// The frames that those came in.
	statusIn, routeIn uint64
	// proven is the latest of its frames that only one with our key could have made, or -1.
	proven   int
	provenAt time.Duration
}

// Member is what is known of another member.
type Member struct {
	Origin  uint64
	Name    string
	Tablet  bool
	Number  int
	AtStops bool
	// Silent is the time since it was last heard. It is InTouch until it has missed several turns.
	Silent  time.Duration
	InTouch bool
	// Orders says that it has our key.
	Orders bool

	Status    Status
	StatusAge time.Duration
	// Route is where it was RouteAge ago, and then the corners that it meant to fly.
	Route    []geo.XY
	RouteAge time.Duration
}

// Members lists those that have been heard, by origin.
func (l *Link) Members() (members []Member) {
	for _, p := range l.peers {
		if p != nil {
			members = append(members, Member{
				Origin: p.hello.origin, Name: p.String(), Tablet: p.tablet, Number: p.number, AtStops: p.atStops,
				Silent: l.now - p.heardAt, InTouch: p.inTouch, Orders: p.proven >= 0,
				Status: p.status, StatusAge: l.now - p.statusAt, Route: p.route, RouteAge: l.now - p.routeAt,
			})
		}
	}
	slices.SortFunc(members, func(a, b Member) int { return cmp.Compare(a.Origin, b.Origin) })
	return members
}

// String is its name, or failing that one made from its hello.
func (p *peer) String() string {
	role := "vehicle"
	if p.tablet {
		role = "tablet"
	}
	switch {
	case p.name != "":
		return p.name
	case p.number > 0:
		return fmt.Sprint(role, " ", p.number)
	}
	return fmt.Sprintf("%s %04x", role, p.hello.origin>>48)
}

func (l *Link) find(match func(*peer) bool) *peer {
	for _, p := range l.peers {
		if p != nil && match(p) {
			return p
		}
	}
	return nil
}

func (l *Link) byOrigin(origin uint64) *peer {
	return l.find(func(p *peer) bool { return p.hello.origin == origin })
}

func (l *Link) byTag(tag uint32) *peer { return l.find(func(p *peer) bool { return p.tag == tag }) }

// greet returns the peer that a hello is from, or nil if its frame is to be dropped.
func (l *Link) greet(h *hello, tag uint32) *peer {
	p := l.byOrigin(h.origin)
	switch {
	case h.origin == l.me.origin:
		if tag != l.tag && h.revision(0) >= l.me.revision(0) {
			l.complain("another member is running a copy of this survey: give each a survey of its own")
		}
		return nil
	case p != nil && p.hello == *h && p.tag == tag:
		return p
	case p != nil && h.revision(0) <= p.revision(0), p == nil && l.origins[h.origin].outdates(h):
		if p == nil || !p.inTouch {
			l.complain("refusing %v, whose survey has been put back to an earlier state: give it a new survey", &peer{hello: *h})
		}
		return nil
	case tag == l.tag:
		l.retag()
	}
	if p == nil || p.epoch != h.epoch {
		if p = l.admit(h, p); p == nil {
			return nil
		}
		if len(p.cells) > 0 {
			l.put(key{aHolding, p.slot}, p.holdings(l.layout, tag), holdingRank).only(p)
		}
	}
	p.hello, p.tag, p.latest, p.taken, p.proven, p.ackedAt = *h, tag, -1, 0, -1, longAgo
	l.statusAt = l.now
	return p
}

// admit gives a new process the place of its last, a free one, or that of the longest silent.
func (l *Link) admit(h *hello, last *peer) *peer {
	p := &peer{slot: slices.Index(l.peers[:], last), since: l.now, acked: -1, statusAt: longAgo}
	p.status.Battery, p.status.Left = -1, -1
	if last != nil {
		p.name, p.inTouch = last.name, last.inTouch
		l.abandonOrders(last)
	} else if p.slot < 0 {
		if oldest := slices.MinFunc(l.peers[:], func(a, b *peer) int { return cmp.Compare(a.heardAt, b.heardAt) }); !oldest.inTouch {
			p.slot = oldest.slot
		}
	}
	if p.slot < 0 || l.origins[h.origin] == nil && len(l.origins) >= l.remembered+mostOrigins {
		l.complain("refusing %v: a link has eight members at a time, and %d in all", &peer{hello: *h}, mostOrigins)
		return nil
	}
	l.peers[p.slot], p.origin = p, l.originOf(h.origin)
	l.outbox.forget(p.slot)
	return p
}

// note counts a frame as taken in.
func (p *peer) note(number int) {
	if number > p.latest {
		p.latest, p.taken = number, p.taken<<(number-p.latest)
	}
	p.taken |= 1 << (p.latest - number)
}

// watchPeers notices those that have gone silent.
func (l *Link) watchPeers() {
	for _, p := range l.peers {
		if p != nil && p.inTouch && l.now-p.heardAt > l.patience(p) {
			p.inTouch = false
			text := fmt.Sprintf("lost touch with %v", p)
			if p.status.Located() {
				text += fmt.Sprintf(", last known to be at %v", l.site.Grid.Unproject(p.status.At))
			}
			l.events = append(l.events, Notice{text, true})
		}
	}
}
