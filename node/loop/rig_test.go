package loop

import (
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"reefnode/node/survey"
	"reefnode/planner"
	"reefnode/site"
	"reefnode/site/geo"
)

// lagoon is 200 m square and 10 m deep, with a wall of reef down column 12 and
// a shelf 3 m deep from row 15 south. Column 0 is outside the boundary.
var lagoon = sync.OnceValue(func() *site.Site {
	g := geo.Grid{EPSG: 32755, West: 5e5, North: 8e6, Cell: 10, Width: 20, Height: 20}
	c := &site.Chart{Grid: g, MinDepth: 1.5, Margin: 4}
	for i := range g.Cells() {
		depth := float32(10)
		if i%20 == 12 {
			depth = 0.5
		} else if i/20 >= 15 {
			depth = 3
		}
		c.Depth, c.Inside = append(c.Depth, depth), append(c.Inside, i%20 > 0)
	}
	return &site.Site{Grid: g, Chart: c, Mapped: slices.Repeat([]bool{true}, g.Cells()), Spectral: &site.Spectral{Wavelengths: []float64{1, 2}, Peak: 1}}
})

func cell(col, row int) geo.XY { return lagoon().Grid.Centre(row*20 + col) }

// rig feeds a loop by hand.
type rig struct {
	*testing.T
	loop *Loop
	now  time.Duration
	out  []Command
}

func newRig(t *testing.T, autoStart bool, memory Memory) *rig {
	mission := survey.DefaultMission()
	mission.Distance = 1000
	return &rig{T: t, loop: New(lagoon(), mission, memory, Options{AutoStart: autoStart}), now: memory.Time}
}

func (r *rig) send(events ...Event) *rig {
	r.out = nil
	for _, e := range events {
		r.now += 100 * time.Millisecond
		r.out = append(r.out, r.loop.Step(r.now, e)...)
	}
	return r
}

var ready = in(Guided)

func in(m Mode) Heartbeat { return Heartbeat{Kind: Sub, Armed: true, Mode: m} }

func reading(values ...float32) Reading {
	return Reading{Reflectance: func(View) ([]float32, error) { return values, nil }}
}

func at(p geo.XY, depth float64) Position {
	return Position{At: lagoon().Grid.Unproject(p), Depth: depth, Valid: true}
}

func all[T Command](r *rig) (found []T) {
	for _, c := range r.out {
		if c, ok := c.(T); ok {
			found = append(found, c)
		}
	}
	return found
}

func one[T Command](r *rig) T {
	r.Helper()
	found := all[T](r)
	if len(found) != 1 {
		r.Fatalf("want one %T among %#v", *new(T), r.out)
	}
	return found[0]
}

func (r *rig) quiet() {
	r.Helper()
	if len(all[Goto](r))+len(all[SetMode](r))+len(all[Ascend](r)) > 0 {
		r.Fatalf("the vehicle was commanded: %#v", r.out)
	}
}

func (r *rig) wantPhase(phase survey.Phase, reason string) {
	r.Helper()
	if m := r.loop.Memory(); m.Phase != phase || m.Reason != reason {
		r.Fatalf("the phase is %q (%s), want %q (%s)", m.Phase, m.Reason, phase, reason)
	}
}

func (r *rig) wantAlert(event, action string) {
	r.Helper()
	var alerts []survey.Alert
	for _, k := range all[Keep](r) {
		if a, ok := k.Body.(*survey.Alert); ok {
			alerts = append(alerts, survey.Alert{Event: a.Event, Action: a.Action})
		}
	}
	said := slices.ContainsFunc(all[Say](r), func(s Say) bool { return s.Severity > Notice && strings.HasPrefix(s.Text, event) })
	if !slices.Contains(alerts, survey.Alert{Event: event, Action: action}) || !said {
		r.Fatalf("want %s: %s, and have %v, with %v", event, action, alerts, all[Say](r))
	}
}

// route answers the plan just asked for.
func (r *rig) route(points ...geo.XY) *rig {
	r.Helper()
	return r.send(Planned{ID: one[Plan](r).ID, Plan: planner.Plan{Route: points}})
}

func near(g Goto, p geo.XY) bool { return lagoon().Grid.Project(g.At).Distance(p) < 1e-3 }

func underway(t *testing.T) *rig {
	r := newRig(t, true, Memory{}).send(ready, at(cell(5, 5), 8)).route(cell(5, 10))
	one[Goto](r)
	return r
}

// wait passes some seconds with the vehicle still.
func (r *rig) wait(seconds int, events ...Event) *rig {
	return r.send(slices.Repeat(events, seconds*10/len(events))...)
}
