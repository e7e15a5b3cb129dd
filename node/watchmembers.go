package node

import (
	"cmp"
	"math"
	"slices"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/planar"

	"reefnode/node/console"
	"reefnode/node/loop"
	"reefnode/site/geo"
)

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
