package link

import (
	"bytes"
	"math/bits"
	"slices"
	"time"

	"reefnode/estimator"
	"reefnode/node/survey"
	"reefnode/planner"
	"reefnode/site/geo"
)

// Share offers summaries of the member's own samples, and the classes that it has
// added. Whatever they are made of must be on disk, lest a restart take it back.
func (l *Link) Share(classes []string, summaries []estimator.Summary) {
	for i, class := range classes {
		if k := (key{aName, 1 + i}); l.outbox.byKey[k] == nil {
			l.put(k, &name{k.index, class}, nameRank)
		}
	}
	for _, s := range summaries {
		if s.Kind == estimator.OfFeatures && len(s.Values) > mostFeatures {
			continue
		}
		c, old := l.cellOf(s), l.outbox.byKey[keyOf(s)]
		if old == nil {
			l.put(keyOf(s), c, l.rankNext(s.Kind))
		} else if !bytes.Equal(l.encode(c).data, l.encode(old.item).data) {
			l.put(keyOf(s), c, 0)
		}
	}
}

// rankNext ranks a new cell. Cells come in order along the track, and neighbours
// say much the same. So a backlog goes coarse to fine: every 128th cell, then
// every 64th, and so on.
func (l *Link) rankNext(k estimator.Kind) float64 {
	rank := float64(1 + bits.TrailingZeros(uint(l.outbox.cells[k]|128)))
	if l.outbox.cells[k]++; k == estimator.OfFeatures && l.config.Model != "paper" {
		rank *= featureRank // cover does not depend on them
	}
	return rank
}

// mostCorners is how many points of a route are sent.
const mostCorners = 10

// Intend says where the member was at some time, and the corners that it means
// to fly from there; or with none, that it is going nowhere.
func (l *Link) Intend(line []geo.XY, since time.Duration) {
	r := new(route)
	for _, p := range planner.Simplify(line, mostCorners) {
		if cell, inside := l.site.Grid.Index(p); inside {
			r.cells = append(r.cells, cell)
		}
	}
	if old := l.outbox.byKey[key{group: aRoute}]; old == nil && r.cells != nil || old != nil && !slices.Equal(old.item.(*route).cells, r.cells) {
		l.put(key{group: aRoute}, r, routeRank).madeAt = since
	}
}

// AlarmLife is how long an alarm is offered to those who have not acknowledged it.
const AlarmLife = 10 * time.Minute

// Raise sends an alarm, in place of any earlier one of the same event.
func (l *Link) Raise(now time.Duration, a *survey.Alert) {
	o := &l.outbox
	if !slices.Contains(o.events, a.Event) {
		o.events = append(o.events, a.Event)
	}
	o.alarms++
	it := &alarm{number: o.alarms, event: a.Event, action: a.Action, at: l.site.Grid.Project(a.At)}
	l.now = now
	l.put(key{anAlarm, slices.Index(o.events, a.Event)}, it, urgentRank).expires = now + AlarmLife
}

// Report gives the member's status, which is sent every so often. A change of
// phase is sent until it is acknowledged.
func (l *Link) Report(s Status) {
	if old := l.status; s.Phase != old.Phase || s.Stage != old.Stage || s.Held != old.Held {
		l.put(key{group: aPhase}, &status{Status: s}, nameRank)
	}
	l.status = s
}
