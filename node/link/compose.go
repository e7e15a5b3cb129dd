package link

import (
	"cmp"
	"math"
	"slices"
	"time"
)

// helloEvery is how often a member introduces itself unasked, and nameEvery how
// often it names its site to one that has another.
const helloEvery, nameEvery = 5 * time.Minute, 15 * time.Second

// draft is a frame being filled.
type draft struct {
	*Link
	body    coder
	carried flight
}

// add puts an item in the frame, if there is room.
func (d *draft) add(it item) bool {
	fits := d.body.bits+d.encode(it).bits <= bodyBits
	if fits {
		d.body.item(it)
	}
	return fits
}

// compose returns the next frame, or nil if there is nothing worth one. Unless it
// is time for routine matters, only something urgent is.
func (l *Link) compose(routine bool) []byte {
	least := urgentRank
	if routine {
		least = 0
	}
	offers, orders := l.offers(least), l.dueOrders()
	stranger := l.foreignAt > l.named && l.now-l.named >= nameEvery
	if len(offers)+len(orders) == 0 && !(routine && (l.now >= l.statusAt || stranger || l.find(func(p *peer) bool { return p.owed }) != nil)) {
		return nil
	}
	if len(l.sentAt) > math.MaxUint16 {
		l.retag()
	}
	d := &draft{Link: l, body: coder{layout: l.layout}, carried: flight{frame: len(l.sentAt)}}
	d.introduce(stranger)
	for _, o := range orders {
		if d.add(l.signed(o)) {
			o.sentAt = l.now
		}
	}
	urgent := slices.IndexFunc(append(offers, offer{}), func(o offer) bool { return o.gain < urgentRank/1e3 })
	d.carry(offers[:urgent])
	owed := d.acknowledge()
	if routine {
		if !slices.ContainsFunc(offers, func(o offer) bool { return o.kind() == new(status).kind() }) {
			d.report()
		}
		d.carry(offers[urgent:])
		for _, p := range owed {
			d.ack(p)
		}
	}
	frame := seal(l.tag, len(l.sentAt), d.body.data)
	l.outbox.flights[d.carried.frame%len(l.outbox.flights)], l.sentAt = d.carried, append(l.sentAt, l.now)
	l.counts.Sent, l.counts.SentBytes = l.counts.Sent+1, l.counts.SentBytes+len(frame)
	l.spend(len(frame))
	return frame
}

// introduce says hello, unless all who may be listening are known to have had one.
func (d *draft) introduce(stranger bool) {
	alone := d.find(func(p *peer) bool { return p.inTouch }) == nil
	if alone || stranger || d.now >= d.helloAt || d.find(func(p *peer) bool { return p.inTouch && p.acked < 0 }) != nil {
		d.add(&d.me)
		d.helloAt = d.now + helloEvery
	}
	if stranger {
		d.add(&siteName{d.siteName()})
		d.named = d.now
	}
}

// acknowledge answers a third of the peers, those who have waited longest, and
// returns the others who are owed an answer.
func (d *draft) acknowledge() []*peer {
	owed := slices.DeleteFunc(slices.Clone(d.peers[:]), func(p *peer) bool { return p == nil || !p.owed })
	slices.SortStableFunc(owed, func(a, b *peer) int { return cmp.Compare(a.ackedAt, b.ackedAt) })
	first := (len(owed) + 2) / 3
	for _, p := range owed[:first] {
		d.ack(p)
	}
	return owed[first:]
}

func (d *draft) ack(p *peer) {
	if p.latest < 0 {
		p.owed = false
	} else if d.add(&ack{p.tag, p.latest, p.taken}) {
		p.owed, p.ackedAt = false, d.now
	}
}

// report adds the status if it is due.
func (d *draft) report() {
	if d.now >= d.statusAt && d.add(d.current()) {
		d.statusAt = d.now + d.statusEvery(d.share())
	}
}

func (d *draft) current() *status {
	s := &status{Status: d.status, keyed: d.config.Key != nil && !d.me.tablet}
	if s.keyed {
		s.proof = d.proof(&d.me, d.tag, len(d.sentAt))
	}
	return s
}

// carry adds as many of some entries as fit.
func (d *draft) carry(offers []offer) {
	for _, o := range offers {
		switch it := o.item.(type) {
		case *status:
			*it = *d.current()
			o.bits = d.encode(it).bits
		case *route:
			it.age = (d.now - o.madeAt).Seconds()
		case *alarm:
			it.age = (d.now - o.madeAt).Seconds()
		}
		if d.body.bits+o.bits > bodyBits {
			continue
		}
		d.body.item(o.item)
		o.copies = append(o.copies[max(0, len(o.copies)+1-mostCopies):], sending{d.carried.frame, o.item})
		d.carried.entries, d.carried.items = append(d.carried.entries, o.entry), append(d.carried.items, o.item)
	}
}
