package node

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"reefnode/node/console"
	"reefnode/node/link"
	"reefnode/node/loop"
	"reefnode/node/survey"
	"reefnode/site/geo"
)

// alarmLasts is how long a peer's alarm stays on the screen. Its hazards stay for
// as long as it says that they hold.
const alarmLasts = time.Minute

// placeLasts is how long a peer's position can be gone by. On a slow link one may
// be minutes old, and its member still in touch.
const placeLasts = 30 * time.Second

// sighting is where a peer last knew itself to be, and when by the link's clock.
type sighting struct {
	origin uint64
	at     *geo.XY
	when   time.Duration
}

// peer describes another member. One that has lost its position, or finished, is
// left where it last was: that is where the search for it begins.
func (w *Watcher) peer(p link.Member) console.Member {
	i := slices.IndexFunc(w.met, func(s sighting) bool { return s.origin == p.Origin })
	if i < 0 {
		i, w.met = len(w.met), append(w.met, sighting{origin: p.Origin})
	}
	seen, s, now := &w.met[i], p.Status, w.core.sharing.now
	if s.Placed || seen.at == nil {
		seen.when = now - min(p.StatusAge, now)
	}
	if s.Located() {
		seen.at = &s.At
	}
	m := memberOf(s)
	m.ID, m.Name, m.Diver, m.At, m.Age = 1+i, p.Name, p.Tablet, seen.at, now-seen.when
	m.Stale = m.Stale || !p.InTouch || m.Age > placeLasts
	// A tablet offers orders even with no key, so that the refusal can say what it lacks.
	m.Orders = !p.Tablet && s.Phase != survey.Finished && (w.tablet || w.core.sharing.Key != nil)
	if p.Tablet {
		m.Depth = nil // it is only the chart's
	}
	if s.Placed {
		m.Plan = ahead(p.Route, s.At)
	}
	m.Budgets = slices.DeleteFunc([]console.Budget{percent("Budget", s.Left), percent("Battery", s.Battery)}, unlimited)
	return m
}

// addPeers adds the link, and those who have been heard on it.
func (w *Watcher) addPeers(v *console.View) {
	if w.core.Link == nil {
		return
	}
	peers := w.core.Link.Members()
	slices.SortStableFunc(peers, func(a, b link.Member) int { return cmp.Compare(a.Name, b.Name) })
	v.Devices = append(v.Devices, linkHealth(peers))
	for _, p := range peers {
		m := w.peer(p)
		v.Members = append(v.Members, m)

		faults := slices.Clone(p.Status.Faults)
		for _, a := range w.core.Loop.Memory().Alarms {
			if a.Origin == p.Origin && w.core.now-a.Time < alarmLasts && !slices.Contains(faults, a.Event) {
				faults = append(faults, a.Event)
			}
		}
		for _, name := range faults {
			v.Alarms = append(v.Alarms, console.Alarm{Level: console.Level(loop.SeverityOf(name)), Text: m.Name + ": " + name})
		}
		if w.tablet && !p.Tablet && !p.InTouch && p.Status.Phase != survey.Finished {
			v.Alarms = append(v.Alarms, console.Alarm{Level: console.Warning, Text: fmt.Sprintf("%s: not heard for %v", m.Name, p.Silent.Round(time.Second))})
		}
	}
}

// linkHealth is a warning unless all who have been heard are still in touch.
func linkHealth(peers []link.Member) console.Device {
	d := console.Device{Name: "Link", Level: console.Warning, Detail: "nobody heard yet"}
	inTouch, silent := 0, time.Duration(math.MaxInt64)
	for _, p := range peers {
		if silent = min(silent, p.Silent); p.InTouch {
			inTouch++
		}
	}
	switch {
	case inTouch > 0 && inTouch == len(peers):
		d.Level, d.Detail = console.Fine, fmt.Sprintf("%d in touch, heard %v ago", inTouch, silent.Round(time.Second))
	case inTouch > 0:
		d.Detail = fmt.Sprintf("%d of %d in touch", inTouch, len(peers))
	case len(peers) > 0:
		d.Detail = "silent for " + silent.Round(time.Second).String()
	}
	return d
}
