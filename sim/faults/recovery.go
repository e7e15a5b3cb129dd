package faults

import (
	"cmp"
	"math"
	"time"

	"reefnode/drivers/autopilot"
	"reefnode/node/survey"
	"reefnode/site/geo"
)

// What the node must not leave as it is.
const (
	runaway  = "the EKF has had no position, in GUIDED,"
	leaking  = "the vehicle has leaked, in GUIDED,"
	empty    = "the battery has been at half its reserve, in GUIDED,"
	hanging  = "the vehicle has hung below the surface in ALT_HOLD"
	reserve  = "it has steered on with the battery at its reserve"
	tooFar   = "it has steered on with too little budget to reach the recovery point"
	walledIn = "it has flown on with no way to the recovery point"
)

// recovery is what getting the vehicle back depends on.
type recovery struct {
	// spent is the budget that the wire shows to be gone, and saved as much of that as the file knows.
	spent, saved spending
	home         []float64      // from each cell of the chart; nil when the marks have changed
	overdue      map[string]int // heartbeats for which each has held
}

// spending never exceeds the truth, so that it blames the node for nothing in doubt.
type spending struct {
	begun           bool
	start           geo.LatLon
	metres, seconds float64
	at              geo.XY
	boot, latest    time.Duration
}

func (s *spending) move(to geo.XY, boot time.Duration) {
	const stride, fastest = 5.0, 3.0 // m, and m/s
	if s.begun && boot > s.latest && s.latest > 0 {
		s.seconds += (boot - s.latest).Seconds()
	}
	s.latest = max(s.latest, boot)
	if moved := s.at.Distance(to); moved >= stride || !s.begun {
		if s.begun && moved <= fastest*(boot-s.boot).Seconds() && moved < 2*stride {
			s.metres += moved
		}
		s.at, s.boot = to, boot
	}
}

func (r *recovery) restart() {
	r.spent, r.home = r.saved, nil
	clear(r.overdue)
}

// acted notes a change of mode or of depth, which is all that the node can do about these.
func (r *recovery) acted() {
	for _, name := range []string{runaway, leaking, empty, hanging} {
		delete(r.overdue, name)
	}
}

// note checks that the node lets go of the vehicle only when it is up, or another's.
func (r *recovery) note(t *trial, record survey.Record) {
	if a, ok := record.Body.(*survey.Alert); ok && a.Action == "turning back" {
		delete(r.overdue, tooFar) // clear water comes before the way home
	}
	c, ok := record.Body.(*survey.PhaseChange)
	if !ok {
		return
	}
	w, a := &t.witness, &t.authority
	switch c.Phase {
	case survey.Steering:
		if !r.spent.begun {
			r.spent.begun, r.spent.start = true, t.flight.Core.Loop.Memory().Start
		}
	case survey.Finished:
		if w.depth > 1.5 || w.mode == autopilot.Guided {
			t.violate(Recovery, "it finished %.1f m down, in %s", w.depth, w.mode)
		}
	case survey.Released:
		stopped := t.has(Stop) && (w.mode == autopilot.Surface || w.depth <= 1.5)
		// After a gap it may leave the vehicle to a pilot who could have taken it meanwhile.
		deferred := w.pilot && t.flight.Core.Now()-w.resumedAt < 10*time.Second
		truth := t.world.Vehicle.Truth()
		untouched := a.started && !a.taken && t.pilot.touchedAt == 0 && !stopped && !w.rebooted
		stranded := !w.pilot && !w.failsafe && truth.Armed && truth.Mode != autopilot.Surface && w.depth > 1.5
		if t.untouched = t.untouched || untouched && truth.Mode == autopilot.Guided; untouched && (stranded || !a.unsure && !deferred) {
			t.violate(Recovery, "it let go of a vehicle that nobody had taken, %.1f m down in %s: %s", w.depth, w.mode, c.Reason)
		}
	}
}

// checkRecovery gives the node so many heartbeats to act on each danger.
func (t *trial) checkRecovery() {
	w, r, m := &t.witness, &t.recovery, &t.mission
	beats := w.beats
	if w.beats = 0; !t.process.alive || !t.commanding() || t.authority.taken {
		clear(r.overdue)
		return
	}
	t.Checked[Recovery]++
	allow := func(heartbeats int, danger string, holds bool) {
		if !holds {
			delete(r.overdue, danger)
		} else if r.overdue[danger] += min(beats, 1); r.overdue[danger] > heartbeats {
			t.violate(Recovery, "%s for %d heartbeats", danger, r.overdue[danger])
		}
	}
	now := t.flight.Core.Now()
	guided, steering := w.mode == autopilot.Guided, t.flight.Core.Loop.Memory().Phase == survey.Steering
	// A new process may first listen for a pilot, if the mode is not the one in its file.
	stage := t.flight.Core.Loop.Memory().Stage
	sure := guided == (stage == "" || stage == survey.Returning) || !t.authority.unsure || w.heard > 11
	gauged := m.Reserve > 0 && w.percent >= 0
	allow(7, runaway, guided && w.disowned)
	allow(3, leaking, sure && guided && now-w.leakAt < 30*time.Second)
	allow(3, empty, sure && guided && gauged && w.percent <= m.Reserve/2)
	allow(25, hanging, w.mode == autopilot.AltHold && w.depth > 1.5)
	allow(3, reserve, sure && steering && gauged && w.percent <= m.Reserve)
	if !guided || !w.placed || !r.spent.begun {
		return
	}
	way := t.wayHome(geo.XY{X: w.at.X + t.legs.offset.X, Y: w.at.Y + t.legs.offset.Y})
	allow(200, walledIn, math.IsInf(way, 1))
	short := m.Distance > 0 && r.spent.metres+way > m.Distance || m.Time > 0 && r.spent.seconds+way/m.Cruise() > m.Time.Seconds()
	allow(45, tooFar, steering && short && !math.IsInf(way, 1))
}

// wayHome returns a distance that no route to the recovery point can be shorter than.
func (t *trial) wayHome(from geo.XY) float64 {
	r, c := &t.recovery, t.legs.chart
	if t.mission.OpenEnded {
		return 0
	}
	home := c.Grid.Project(cmp.Or(t.mission.Recovery, r.spent.start))
	if r.home == nil {
		r.home = t.flood(home)
	}
	cell, ok := c.Grid.Index(from)
	if !ok {
		return math.Inf(1)
	}
	// Steps between cells overstate a straight line by up to 8.3%, and a vehicle may stop short.
	return max(0, max(r.home[cell]/1.083-2*c.Grid.Cell, from.Distance(home))-c.Margin-c.Grid.Cell)
}

// flood returns each cell's distance from a place, by steps through open water.
// Near either end any water will do, as it does for a way back.
func (t *trial) flood(from geo.XY) []float64 {
	c, g := t.legs.chart, t.legs.chart.Grid
	far, open := make([]float64, g.Cells()), make([]bool, g.Cells())
	var queue []int
	for cell := range far {
		if far[cell], open[cell] = math.Inf(1), t.open(cell); g.Centre(cell).Distance(from) <= c.WayBackLimit() {
			far[cell], open[cell], queue = 0, true, append(queue, cell)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		cell := queue[0]
		for row := max(0, cell/g.Width-1); row <= min(cell/g.Width+1, g.Height-1); row++ {
			for col := max(0, cell%g.Width-1); col <= min(cell%g.Width+1, g.Width-1); col++ {
				next, step := row*g.Width+col, g.Cell
				if row != cell/g.Width && col != cell%g.Width {
					step *= math.Sqrt2
				}
				if far[cell]+step < far[next]-1e-6 {
					if far[next] = far[cell] + step; open[next] {
						queue = append(queue, next)
					}
				}
			}
		}
	}
	return far
}
