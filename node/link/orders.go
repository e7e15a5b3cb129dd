package link

import (
	"math"
	"slices"
	"time"

	"reefnode/node/survey"
	"reefnode/site/geo"
)

// OrderLife is how long after it is given an order may still be obeyed.
const OrderLife = 2 * time.Minute

// State is how far an [Order] has got.
type State int

// An Expired order will not be obeyed from now on. It may have been already, if
// only the replies were lost.
const (
	Pending State = iota
	Obeyed
	Refused
	Expired
)

func (s State) String() string { return [...]string{"pending", "obeyed", "refused", "expired"}[s] }

// Order is one that this member has given.
type Order struct {
	ID     int
	To     uint64 // the vehicle's origin
	Verb   survey.Verb
	At     geo.LatLon
	State  State
	Reason string // for being Refused or Expired
}

// Command is an authentic order, in time and not seen before. It is to be
// answered by [Link.Answer].
type Command struct {
	Verb survey.Verb
	At   geo.LatLon
	From string

	issuer hello
	number uint16
}

type orders struct {
	given  []*given
	number uint16
	// latest is the epoch and number of the last order taken from each origin. An
	// order names our own epoch too, so this need not outlast the process.
	latest map[uint64]uint32
}

type given struct {
	*Order
	number           uint16
	deadline, sentAt time.Duration
}

// Give sends an order, in place of any to that vehicle that is pending, and keeps
// its State up to date. With To zero it is for the only vehicle that has been heard.
func (l *Link) Give(now time.Duration, o *Order) {
	l.now = now
	vehicles := slices.DeleteFunc(slices.Clone(l.peers[:]), func(p *peer) bool {
		return p == nil || p.tablet || o.To != 0 && o.To != p.hello.origin
	})
	switch o.State = Refused; {
	case l.config.Key == nil:
		o.Reason = "orders over the link need --link-key at both ends"
	case !slices.Contains(verbs, o.Verb):
		o.Reason = "there is no such order"
	case len(vehicles) == 0:
		o.Reason = "no such vehicle has been heard"
	case len(vehicles) > 1:
		o.Reason = "there are several vehicles: choose one"
	case vehicles[0].proven < 0 && vehicles[0].statusIn >= vehicles[0].revision(0):
		o.Reason = "the vehicle has no --link-key, or another"
	case l.orders.number == math.MaxUint16:
		o.Reason = "no more orders can be given until a restart"
	default:
		o.To, o.State = vehicles[0].hello.origin, Pending
		l.expire(o.To, "a later order took its place")
		l.orders.number++
		l.orders.given = append(l.orders.given[max(0, len(l.orders.given)-63):], &given{o, l.orders.number, now + OrderLife, longAgo})
	}
}

func (l *Link) expire(to uint64, why string) {
	for _, g := range l.orders.given {
		if g.To == to && g.State == Pending {
			g.State, g.Reason = Expired, why
		}
	}
}

func (l *Link) expireOrders() {
	for _, g := range l.orders.given {
		if g.State == Pending && l.now >= g.deadline {
			l.expire(g.To, "no answer in time: see the vehicle's status for whether it obeyed")
		}
	}
}

// abandonOrders gives up those to a process that has ended. It may have obeyed
// them, and its successor could not know.
func (l *Link) abandonOrders(p *peer) {
	l.expire(p.hello.origin, "the vehicle restarted: see its status, and give the order again if need be")
}

func (l *Link) dueOrders() (due []*given) {
	for _, g := range l.orders.given {
		if p := l.byOrigin(g.To); g.State == Pending && p != nil && p.proven >= 0 && l.now-g.sentAt >= repeatAfter+l.airtime(2*mostBytes) {
			due = append(due, g)
		}
	}
	return due
}

// signed puts an order's deadline in the vehicle's terms. The proven frame was
// sent before it was heard, so the vehicle's reckoning can only be the earlier.
func (l *Link) signed(g *given) *order {
	p := l.byOrigin(g.To)
	o := &order{
		tag: p.tag, number: g.number, verb: g.Verb, at: l.site.Grid.Project(g.At),
		since: p.proven, life: int(min((g.deadline-p.provenAt)/time.Second, 1<<lifeBits-1)),
	}
	o.seal = l.sealOrder(*o, &l.me, &p.hello)
	return o
}

func (l *Link) onOrder(p *peer, o *order) {
	serial := uint32(p.epoch)<<16 | uint32(o.number)
	switch {
	case o.tag != l.tag:
	case l.config.Key == nil || o.seal != l.sealOrder(*o, &p.hello, &l.me) || o.since >= len(l.sentAt):
		l.counts.Forged++
		l.complain("ignoring an order from %v that was not made with our --link-key", p)
	case serial <= l.orders.latest[p.hello.origin]:
	case l.now-l.sentAt[o.since] > time.Duration(o.life)*time.Second:
		l.counts.Late++
	default:
		l.orders.latest[p.hello.origin] = serial
		c := Command{Verb: o.verb, From: p.String(), issuer: p.hello, number: o.number}
		if o.verb == survey.Look {
			c.At = l.site.Grid.Unproject(o.at)
		}
		l.events = append(l.events, c)
	}
}

// Answer says that a command was obeyed, or why it was refused.
func (l *Link) Answer(c Command, refusal string) {
	if p := l.byOrigin(c.issuer.origin); p != nil {
		r := &reply{number: c.number, refusal: refusal}
		r.seal = l.sealReply(*r, &l.me, &c.issuer)
		l.put(key{aReply, 4*p.slot + int(c.number%4)}, r, urgentRank).only(p).expires = l.now + AlarmLife
	}
}

func (l *Link) onReply(p *peer, r *reply) {
	for _, g := range l.orders.given {
		if g.To == p.hello.origin && g.number == r.number && r.seal == l.sealReply(*r, &p.hello, &l.me) {
			if g.State, g.Reason = Obeyed, r.refusal; r.refusal != "" {
				g.State = Refused
			}
		}
	}
}
