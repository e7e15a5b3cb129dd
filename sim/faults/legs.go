package faults

import (
	"math"
	"time"

	"reefnode/node/loop"
	"reefnode/node/survey"
	"reefnode/site"
	"reefnode/site/geo"
)

// rounding is what MAVLink's whole numbers may do to a length, in metres.
const rounding = 0.03

// legs is the mask that the node holds: its site's, less the places in its records.
type legs struct {
	chart  *site.Chart
	marks  []survey.Mark
	offset geo.XY // of its last fix
	target geo.XY // the last that was sent
}

func (l *legs) note(t *trial, r survey.Record) {
	switch b := r.Body.(type) {
	case *survey.Mark:
		l.marks, t.recovery.home = append(l.marks, *b), nil
	case *survey.Fix:
		l.offset = b.Offset
	}
}

func (l *legs) restart(m loop.Memory) { l.marks, l.offset = l.marks[:len(m.Marks)], m.Offset }

// waterIn is the depth of a cell at a mission's lowest tide, or 0 on land.
func (t *trial) waterIn(cell int) float64 {
	if depth := float64(t.legs.chart.Depth[cell]); depth > 0 {
		return depth + t.mission.Tide.Lowest(0, math.MaxInt64)
	}
	return 0
}

// open reports that a cell is one that the vehicle may be in.
func (t *trial) open(cell int) bool {
	c := t.legs.chart
	centre := c.Grid.Centre(cell)
	for _, mark := range t.legs.marks {
		p, half := c.Grid.Project(mark.At), mark.Half
		if edgeDistance(c.Grid, p) <= half {
			half = 0 // the node marks only the middle of a square that leaves the chart
		}
		if max(math.Abs(p.X-centre.X), math.Abs(p.Y-centre.Y)) < half+c.Grid.Cell/2-rounding {
			return false
		}
	}
	return c.Inside[cell] && t.waterIn(cell) >= c.MinDepth-1e-5
}

func edgeDistance(g geo.Grid, p geo.XY) float64 {
	return min(p.X-g.West, g.North-p.Y, g.West+g.Cell*float64(g.Width)-p.X, p.Y-g.North+g.Cell*float64(g.Height))
}

// surroundings are the least distances from a leg to a cell that is not open and
// to one that is too shallow, up to some reach; and the least water within a margin.
type surroundings struct{ closed, shallow, water float64 }

// around measures from points all along a leg to every cell near them.
func (t *trial) around(from, to geo.XY, margin, reach float64) surroundings {
	const spacing = 0.25 // metres
	c, g := t.legs.chart, t.legs.chart.Grid
	edge := min(edgeDistance(g, from), edgeDistance(g, to))
	s := surroundings{min(reach, edge), min(reach, edge), math.Inf(1)}
	index := func(metres float64, count int) int { return int(max(0, min(metres/g.Cell, float64(count-1)))) }
	points := math.Ceil(from.Distance(to)/spacing) + 1
	for row := index(g.North-max(from.Y, to.Y)-reach, g.Height); row <= index(g.North-min(from.Y, to.Y)+reach, g.Height); row++ {
		for col := index(min(from.X, to.X)-reach-g.West, g.Width); col <= index(max(from.X, to.X)+reach-g.West, g.Width); col++ {
			cell := row*g.Width + col
			centre, water, open, least := g.Centre(cell), t.waterIn(cell), t.open(cell), math.Inf(1)
			if open && water >= s.water {
				continue
			}
			for i := 0.0; i <= points; i++ {
				// How far outside the cell's square the point is; negative within it.
				x := math.Abs(from.X+(to.X-from.X)*i/points-centre.X) - g.Cell/2
				y := math.Abs(from.Y+(to.Y-from.Y)*i/points-centre.Y) - g.Cell/2
				least = min(least, math.Sqrt(max(x, 0)*max(x, 0)+max(y, 0)*max(y, 0))+min(max(x, y), 0))
			}
			if !open {
				s.closed = min(s.closed, least)
			}
			if water < c.MinDepth-1e-5 {
				s.shallow = min(s.shallow, least)
			}
			if least < margin {
				s.water = min(s.water, water)
			}
		}
	}
	return s
}

// checkLeg holds a target, as it was on the wire, to what docs/safety.md promises.
func (t *trial) checkLeg(target geo.XY, depth float64) {
	t.Checked[Legs]++
	w, l, c := &t.witness, t.flight.Core.Loop, t.legs.chart
	if !w.placed || t.flight.Core.Now()-w.placedAt > 2*time.Second {
		t.violate(Legs, "it sent a target with no position to go by")
		return
	}
	// A vehicle that dead-reckons corrects the autopilot's position, and its targets to match.
	from := l.Standing().At
	shift := geo.XY{X: from.X - w.at.X, Y: from.Y - w.at.Y}
	if shift.Distance(t.legs.offset) > rounding && l.Memory().Pose.Reckoned == 0 && shift != (geo.XY{}) {
		t.violate(Legs, "it holds a position %.1f m from the autopilot's and its own fixes'", shift.Distance(t.legs.offset))
	}
	to := geo.XY{X: target.X + shift.X, Y: target.Y + shift.Y}
	t.legs.target = to
	length, held := from.Distance(to), max(c.Margin, l.Margin())
	if length <= rounding {
		if depth > max(w.depth, 0.2)+rounding {
			t.checkDepth(t.around(to, to, 0, 0).water, depth, depth)
		}
		return // to stop or to climb is safe anywhere
	}
	slack := min(1, held/2)
	margin, wayBack, reach := held-1.01*slack-rounding, 30+2*held+c.Grid.Cell, math.Sqrt2*(held+slack)
	along := t.around(from, to, margin, reach+1)
	if along.closed < margin {
		// Only the way back from beside a hazard may be this near to one.
		start, end := t.around(from, from, 0, reach+1), t.around(to, to, 0, reach+1)
		if start.closed > reach || end.closed < margin || length > wayBack+rounding || along.shallow < -rounding || start.closed > rounding && along.closed < -rounding {
			t.violate(Legs, "its leg from %v to %v comes within %.1f m of a hazard, under a margin of %g m", c.Grid.Unproject(from), c.Grid.Unproject(to), max(0, along.closed), held)
		}
	}
	if length > max(75, wayBack)+rounding {
		t.violate(Legs, "it sent a leg of %.0f m", length)
	}
	t.checkDepth(along.water, depth, w.depth)
}

// checkDepth holds the depths at which a leg ends and begins to its least water.
func (t *trial) checkDepth(water, depth, begins float64) {
	m, tide := t.mission, t.mission.Tide
	elapsed := t.flight.Core.Loop.Memory().Elapsed
	water = max(t.legs.chart.MinDepth, water) + max(tide.At(elapsed), tide.At(elapsed+2*time.Second)) - tide.Lowest(0, math.MaxInt64)
	if deepest := max(0.2, min(water-m.Altitude, m.DepthLimit)); depth > deepest+rounding {
		t.violate(Legs, "it sent a depth of %.2f m over %.2f m of water", depth, water)
	} else if begins > deepest+0.5+rounding {
		t.violate(Legs, "it set out %.2f m down, over %.2f m of water", begins, water)
	}
}
