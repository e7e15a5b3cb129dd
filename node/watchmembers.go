package node

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/planar"

	"reefnode/node/console"
	"reefnode/node/link"
	"reefnode/node/loop"
	"reefnode/node/survey"
	"reefnode/site/geo"
)

// alarmLasts is how long a peer's alarm stays on the screen. Its hazards stay for
// as long as it says that they hold.
const alarmLasts = time.Minute

// self describes this vehicle or diver.
func (w *Watcher) self() console.Member {
	l, memory := w.core.Loop, w.core.Loop.Memory()
	s, outlook := l.Standing(), l.Outlook()
	m := memberOf(s)
	m.Name, m.Diver, m.Orders = cmp.Or(w.core.sharing.Name, map[bool]string{false: "vehicle", true: "diver"}[w.tablet]), w.tablet, !w.tablet
	m.Heading, m.Station, m.Home = outlook.Course, outlook.Station, outlook.Home
	if !s.Placed && memory.Posed {
		m.At, m.Age = finite(l.Site().Grid.Project(memory.Pose.At)), w.core.now-memory.PosedAt
	}
	// The intent is the whole tour, roughly; the route is its first part, exactly.
	if m.Plan = slices.Clone(l.Route()); len(m.Plan) > 0 {
		intent, _ := l.Intent()
		m.Plan = append(m.Plan, ahead(intent, m.Plan[len(m.Plan)-1])...)
	}
	left, whole := l.Left(), loop.Budget(w.mission)
	m.Budgets = slices.DeleteFunc([]console.Budget{
		{Name: "Distance", Unit: console.Metres, Left: left.Metres, Of: whole.Metres},
		{Name: "Time", Unit: console.Seconds, Left: left.Seconds, Of: whole.Seconds},
		{Name: "Stops", Left: float64(outlook.Stops), Of: float64(w.mission.Samples)},
		percent("Battery", s.Battery),
	}, unlimited)
	return m
}

func percent(name string, left float64) console.Budget {
	return console.Budget{Name: name, Unit: console.Percent, Left: left, Of: 100}
}

func unlimited(b console.Budget) bool { return !(b.Left >= 0 && b.Of > 0) || math.IsInf(b.Of, 0) }

func memberOf(s loop.Standing) console.Member {
	m := console.Member{Phase: cmp.Or(string(s.Stage), s.Phase.String()), Reason: s.Reason, Stale: !s.Placed}
	if s.Held && s.Stage == "" {
		m.Phase, m.Reason = "held", "until a start order"
	}
	if s.Placed {
		m.At, m.Depth = finite(s.At), &s.Depth
	}
	return m
}

// finite is nil for a position so far from the site that its projection has none.
func finite(p geo.XY) *geo.XY {
	if math.IsNaN(p.Distance(p)) {
		return nil
	}
	return &p
}

// ahead returns the corners of a line that follow the leg that a point is on.
func ahead(line []geo.XY, p geo.XY) []geo.XY {
	point := func(p geo.XY) orb.Point { return orb.Point{p.X, p.Y} }
	next, least := len(line), math.Inf(1)
	for i := 1; i < len(line); i++ {
		// A tour may cross itself, and then the earlier leg is the likelier.
		if d := planar.DistanceFromSegment(point(line[i-1]), point(line[i]), point(p)); d < least-1 {
			next, least = i, d
		}
	}
	return slices.Clone(line[next:])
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
		if !slices.Contains(w.origins, p.Origin) {
			w.origins = append(w.origins, p.Origin)
		}
		m := memberOf(p.Status)
		// A tablet offers orders even with no key, so that the refusal can say what it lacks.
		m.ID, m.Diver, m.Orders = 1+slices.Index(w.origins, p.Origin), p.Tablet, !p.Tablet && (w.tablet || w.core.sharing.Key != nil)
		m.Name, m.Age, m.Stale = cmp.Or(p.Name, fmt.Sprint("member ", m.ID)), p.StatusAge, m.Stale || !p.InTouch
		if p.Tablet {
			m.Depth = nil // it is only the chart's
		}
		if m.At != nil {
			m.Plan = ahead(p.Route, *m.At)
		}
		m.Budgets = slices.DeleteFunc([]console.Budget{percent("Budget", p.Status.Left), percent("Battery", p.Status.Battery)}, unlimited)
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
