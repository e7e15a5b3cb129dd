package link

import (
	"cmp"
	"math"
	"slices"
	"time"
)

const (
	// lossGuess is the chance that is given to a frame's being lost.
	lossGuess = 0.3
	// Until it hears how they fared, a member sends only so many copies of a
	// version, and not within repeatAfter of the last.
	mostCopies  = 8
	repeatAfter = time.Second
	// A cell with less news than slight is sent once, when it has stopped changing.
	slight, settledAfter = 0.08, 3 * time.Second
)

// lacks reports that a peer is not known to hold an entry that it should.
func (l *Link) lacks(p *peer, e *entry) bool {
	return e.holders>>p.slot&1 == 0 && (e.expires == 0 || l.now <= e.expires) && (p.tablet || !e.forTablets)
}

// gain is what one more copy of an entry would be worth to a peer. Copies are
// afloat until it has said how they fared.
func (l *Link) gain(e *entry, p *peer) float64 {
	if !l.lacks(p, e) {
		return 0
	}
	afloat, current := 0, 0
	for _, c := range e.copies {
		if c.frame > p.acked {
			if afloat++; c.item == e.item {
				current++
			}
		}
	}
	if current >= mostCopies || current > 0 && l.now-l.sentAt[e.copies[len(e.copies)-1].frame] < repeatAfter {
		return 0
	}
	c, ok := e.item.(*cell)
	if !ok {
		if gain := e.rank * math.Pow(lossGuess*lossGuess, float64(current)); gain > slight || current == 0 {
			return gain
		}
		return 0
	}
	// The peer has the last version sent, unless every copy was lost.
	missed := math.Pow(lossGuess, float64(afloat))
	news := missed * c.news(e.older[p.slot])
	if afloat > 0 && current == 0 {
		news += (1 - missed) * c.news(e.copies[len(e.copies)-1].item)
	}
	if (news < slight || e.rank < 1) && (current > 0 || l.now-e.madeAt < settledAfter) {
		return 0
	}
	return e.rank * news
}

type offer struct {
	*entry
	gain float64
}

// offers lists the entries that are worth sending, the best first.
func (l *Link) offers(least float64) (offers []offer) {
	listeners := slices.DeleteFunc(slices.Clone(l.peers[:]), func(p *peer) bool { return p == nil || !p.inTouch })
	if len(listeners) == 0 {
		listeners = []*peer{{slot: anyone, acked: -1}}
	}
	for _, e := range l.outbox.entries {
		if e.rank < least {
			continue
		}
		o := offer{entry: e}
		for _, p := range listeners {
			o.gain += l.gain(e, p)
		}
		if o.gain > 0 {
			offers = append(offers, o)
		}
	}
	slices.SortStableFunc(offers, func(a, b offer) int { return cmp.Compare(b.gain, a.gain) })
	return offers
}

// Settled reports that every member in touch has acknowledged all that there is to tell it.
func (l *Link) Settled() bool {
	return l.find(func(p *peer) bool {
		return p.inTouch && slices.ContainsFunc(l.outbox.entries, func(e *entry) bool { return l.lacks(p, e) })
	}) == nil
}
