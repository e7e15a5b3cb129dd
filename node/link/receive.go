package link

import (
	"cmp"
	"fmt"
	"time"

	"reefnode/estimator"
	"reefnode/node/survey"
	"reefnode/site/geo"
)

// take handles one frame: all of it, or if it is malformed none.
func (l *Link) take(f frame) {
	c := &coder{layout: l.layout, data: f.body(), reading: true}
	p, first := l.sender(f, c)
	if p == nil {
		return
	}
	var items []item
	for it := first; it != nil; it = c.next() {
		items = append(items, it)
	}
	if c.failed {
		l.counts.Foreign++
		return
	}
	l.counts.Received++
	heard := &survey.Heard{Origin: p.hello.origin, Revision: p.revision(f.number())}
	named, complete := len(p.named()), true
	for _, it := range items {
		complete = l.apply(p, it, f.number(), heard) && complete
	}
	if heard.Classes = p.named(); heard.Summaries != nil || len(heard.Classes) > named {
		l.events = append(l.events, heard)
	}
	// An old frame, come again, is no sign of life.
	if f.number() > p.latest {
		if p.heardAt = l.now; !p.inTouch {
			p.inTouch = true
			l.events = append(l.events, Notice{Text: fmt.Sprintf("in touch with %v", p)})
		}
	}
	if complete {
		p.note(f.number())
	}
}

// sender returns the peer that a frame is from, if any, and its first item.
func (l *Link) sender(f frame, c *coder) (*peer, item) {
	if f.version() != Version {
		l.counts.Foreign++
		l.complain("refusing a member that speaks version %d of the link, where this reefnode speaks %d", f.version(), Version)
		return nil, nil
	}
	first := c.next()
	h, greets := first.(*hello)
	switch {
	case greets && h.site != l.me.site:
		l.counts.Foreign++
		l.refuse(h, c.next())
		return nil, nil
	case greets:
		return l.greet(h, f.tag()), first
	case f.tag() == l.tag: // some media echo
		return nil, nil
	}
	p := l.byTag(f.tag())
	if p == nil {
		l.counts.Foreign++
		l.helloAt = l.now // which will make it introduce itself
	}
	return p, first
}

// refuse answers a member of another site with our site's name, and reports its own.
func (l *Link) refuse(h *hello, next item) {
	l.foreignAt = l.now
	if theirs, ok := next.(*siteName); ok {
		ours := clip(l.siteName(), 34)
		if theirs.text == ours {
			l.complain("refusing %v: its site is also named %q, but is another file: copy one site file to both", &peer{hello: *h}, ours)
		} else {
			l.complain("refusing %v: its site is %q, and ours is %q", &peer{hello: *h}, theirs.text, ours)
		}
	}
}

func (l *Link) siteName() string {
	if l.config.Model != "default" {
		return clip(l.site.Name, 18) + " (--model " + l.config.Model + ")"
	}
	return cmp.Or(l.site.Name, "unnamed")
}

// apply takes in one item of a peer's frame, or reports that it must come again.
func (l *Link) apply(p *peer, it item, frame int, heard *survey.Heard) bool {
	revision := heard.Revision
	switch it := it.(type) {
	case *ack:
		if it.tag == l.tag && it.latest < len(l.sentAt) {
			p.acked = max(p.acked, it.latest)
			l.outbox.acknowledge(p.slot, it)
		}
		return true // and none is owed for it
	case *status:
		if revision > p.statusIn {
			p.status, p.statusAt, p.statusIn = it.Status, l.now, revision
		}
		if frame > p.proven && it.keyed && l.config.Key != nil && it.proof == l.proof(&p.hello, p.tag, frame) {
			p.proven, p.provenAt = frame, l.now
		}
	case *cell:
		if it.Kind == estimator.OfLabels && len(it.Values) > len(l.site.Classes)+len(p.named()) {
			return false
		} else if l.site.Mapped[it.Cell] && p.replace(it, revision) {
			heard.Summaries = append(heard.Summaries, it.Summary)
		}
	case *route:
		if revision > p.routeIn {
			p.route, p.routeAt, p.routeIn = l.centres(it.cells), l.now-seconds(it.age), revision
		}
	case *name:
		if it.index == 0 {
			p.name = it.text
		} else if class := &p.classes[it.index-1]; *class == "" {
			*class = it.text
		}
	case *tuning:
		if l.me.tablet {
			l.events = append(l.events, it.event())
		}
	case *alarm:
		l.onAlarm(p, it)
	case *order:
		l.onOrder(p, it)
	case *reply:
		l.onReply(p, it)
	case *holdings:
		if it.tag == l.tag {
			l.reconcile(p, it)
		}
	}
	p.owed = true
	return true
}

func (l *Link) centres(cells []int) (points []geo.XY) {
	for _, cell := range cells {
		points = append(points, l.site.Grid.Centre(cell))
	}
	return points
}

func seconds(s float64) time.Duration { return time.Duration(s * float64(time.Second)) }

func (l *Link) onAlarm(p *peer, a *alarm) {
	if number := uint64(p.epoch)<<24 | uint64(a.number); number > p.alarms[a.event] && len(p.alarms) < 2*len(phrases) {
		p.alarms[a.event] = number
		l.events = append(l.events, &survey.Alarm{
			Origin: p.hello.origin, Number: number, Name: p.String(), Time: l.now - seconds(a.age),
			Alert: survey.Alert{Event: a.event, Action: a.action, At: l.site.Grid.Unproject(a.at)},
		})
	}
}
