package loop

import (
	"math"
	"slices"
	"testing"
	"time"

	"gonum.org/v1/gonum/spatial/r3"

	"reefnode/node/survey"
	"reefnode/planner"
	"reefnode/site/geo"
)

func TestASampleIsPlacedAtItsOwnInstantWhateverTheLinksJitter(t *testing.T) {
	r := newRig(t, false, Memory{})
	r.loop.mission.Latency, r.loop.mission.LeverArm = 300*time.Millisecond, [3]float64{1, 0, 0.5}
	var view View
	// East at 2 m/s and down at 0.5 m/s, with some messages 150 ms late.
	for i := range 20 {
		boot := time.Duration(i) * 200 * time.Millisecond
		now := boot + time.Duration(i%3/2)*150*time.Millisecond
		p := at(plus(cell(5, 5), geo.XY{X: 2 * boot.Seconds()}), boot.Seconds()/2)
		p.Boot = time.Hour + boot
		r.loop.Step(now, p)
		r.loop.Step(now, Attitude{Yaw: math.Pi / 2, Boot: p.Boot})
	}
	r.now = 3900 * time.Millisecond
	s := one[Absorb](r.send(Reading{Age: 1450 * time.Millisecond, Reflectance: func(v View) ([]float32, error) {
		view = v
		return []float32{0.1, 0.2}, nil
	}})).Sample
	const instant = 4 - 1.45 - 0.3
	if miss := lagoon().Grid.Project(s.At).Distance(plus(cell(5, 5), geo.XY{X: 2*instant + 1})); miss > 0.02 ||
		math.Abs(s.Depth-instant/2-0.5) > 0.01 || math.Abs(view.Altitude-(10-s.Depth)) > 1e-6 || s.Lag != 1750*time.Millisecond {
		t.Errorf("it is %.3f m out: %+v, seen as %+v", miss, s, view)
	}
}

func TestTheLeverArmTurnsAsGonumTurnsIt(t *testing.T) {
	a, arm := Attitude{Roll: 0.3, Pitch: -0.7, Yaw: 2.2}, r3.Vec{X: 1, Y: 2, Z: 3}
	want := r3.Rotate(r3.Rotate(r3.Rotate(arm, a.Roll, r3.Vec{X: 1}), a.Pitch, r3.Vec{Y: 1}), a.Yaw, r3.Vec{Z: 1})
	if level, down := a.rotate([3]float64{1, 2, 3}); r3.Norm(r3.Sub(want, r3.Vec{X: level.Y, Y: level.X, Z: down})) > 1e-12 {
		t.Errorf("got %v, %g; want north, east and down of %v", level, down, want)
	}
}

func TestTheShallowerOfChartAndRangefinderWins(t *testing.T) {
	here := at(cell(5, 6), 5)
	r := underway(t).send(Answer{true}, here, Range{9, true, 0}, Range{9, true, 0}, Range{9, true, 0})
	r.quiet()
	// One echo is a fish.
	r.send(Range{0.5, true, 0}, Range{5, true, 0}, Range{5, true, 0}).quiet()
	if g := one[Goto](r.send(Range{3, true, 0}, Range{3, true, 0})); near(g, cell(5, 6)) || math.Abs(g.Depth-6) > 1e-6 {
		t.Errorf("over 8 m of water it flies %+v", g)
	}
	r.send(Range{0.6, true, 0}, Range{0.6, true, 0}).wantAlert(NearBottom, "climbing")
	if g := one[Goto](r); !near(g, cell(5, 6)) || math.Abs(g.Depth-3.6) > 1e-6 {
		t.Errorf("0.6 m above the seabed it flies %+v", g)
	}
}

func TestRoutesUseTheLowestTideAndLegsThePresentOne(t *testing.T) {
	mission := survey.DefaultMission()
	mission.Distance = 1000
	mission.Tide = survey.Tide{{Height: 1}, {After: time.Hour, Height: 1}, {After: 3 * time.Hour, Height: -2}}
	r := &rig{T: t, loop: New(lagoon(), mission, Memory{}, Options{AutoStart: true})}
	if c := one[Plan](r.send(ready, at(cell(5, 5), 0))).Chart; c.Check(cell(5, 17)) == nil {
		t.Error("the shelf is open to routes, though it will be 1 m deep")
	}
	if g := one[Goto](r.route(cell(5, 10))); g.Depth != 9 {
		t.Errorf("it flies at %g m in 11 m of water", g.Depth)
	}
}

func TestTheNextPlanIsAskedForAheadAndFlownAtOnce(t *testing.T) {
	r := underway(t).send(Answer{true}, at(plus(cell(5, 10), geo.XY{Y: 3}), 8))
	plan := one[Plan](r)
	if plan.From != cell(5, 10) || plan.Heading.Y > -0.999 || len(plan.Ahead) != 2 || math.Abs(plan.Left.Metres-950) > 0.1 || !slices.Equal(plan.Visited, []int{105, 205}) {
		t.Fatalf("it asked for %+v", plan)
	}
	r.route(cell(8, 10)).quiet()
	if g := one[Goto](r.send(at(cell(5, 10), 8))); !near(g, cell(8, 10)) {
		t.Errorf("it went on to %+v", g)
	}
}

func TestALowVoltageCountsOnlyIfItLasts(t *testing.T) {
	r := newRig(t, true, Memory{})
	r.loop.mission.MinVoltage = 13
	sag, here := Battery{Percent: -1, Volts: 12}, at(cell(5, 5), 0)
	r.wait(8, ready, here, sag).send(Battery{Percent: -1, Volts: 14}).wait(8, ready, here, sag).wantPhase(survey.Steering, "auto-start")
	r.wait(4, ready, here, sag).wantAlert(BatteryLow, "returning")
}

func TestABoatThatStopsShortHasArrived(t *testing.T) {
	boat := Heartbeat{Kind: Boat, Armed: true, Mode: Guided}
	r := newRig(t, true, Memory{}).send(boat, at(cell(5, 5), 0)).route(cell(5, 10), cell(8, 10)).send(Answer{true})
	if g := one[Goto](r.wait(4, boat, at(plus(cell(5, 10), geo.XY{Y: 2}), 0))); !near(g, cell(8, 10)) || g.Depth != 0 {
		t.Errorf("it went on to %+v", g)
	}
}

func TestLegsFollowTheSeabedAndRefuseAHazard(t *testing.T) {
	c, m := lagoon().Chart, survey.DefaultMission()
	legs, err := Legs(c, m, cell(5, 1), []geo.XY{cell(5, 1), cell(5, 18)})
	if err != nil || len(legs) != 3 || legs[0].Depth != 8 || legs[0].To.Distance(cell(5, 1)) > 30 || legs[len(legs)-1].Depth != 1 || legs[len(legs)-1].To != cell(5, 18) {
		t.Errorf("got %+v, %v", legs, err)
	}
	if _, err := Legs(c, m, cell(5, 1), []geo.XY{cell(5, 5), cell(15, 5)}); err == nil {
		t.Error("a route across the reef passed")
	}
}

func TestAPlannerThatNeverAnswersIsGivenUpOn(t *testing.T) {
	r := newRig(t, true, Memory{}).wait(601, ready, at(cell(5, 5), 3))
	r.wantAlert(PlannerSilent, "surfacing")
	r.send(Planned{ID: r.loop.flight.plan, Plan: planner.Plan{Route: []geo.XY{cell(5, 9)}}}).quiet()
}

func TestAPositionThatSticksIsLost(t *testing.T) {
	moving, repeated := at(cell(5, 6), 8), at(cell(5, 6), 8)
	moving.Velocity.Y, repeated.Boot = -0.8, time.Hour
	underway(t).wait(2, ready, moving).wantAlert(PositionLost, "holding")
	underway(t).wait(3, ready, repeated).wantAlert(PositionLost, "holding")

	// With no velocity it is first taken for an obstacle.
	here := at(cell(5, 6), 8)
	r := underway(t).send(Answer{true}).wait(31, ready, here)
	r.send(Answer{true}).wait(11, ready, here).wantAlert(PositionLost, "holding")
}

func TestASpectrumBetweenSlowPositionsIsPlaced(t *testing.T) {
	r := newRig(t, false, Memory{}).send(ready, at(cell(5, 5), 1), reading(0.1, 0.2)).wait(3, ready).send(at(cell(5, 6), 1))
	if m := r.loop.Memory(); m.Rejected[NoPosition] > 0 || m.Samples != 1 {
		t.Errorf("%d samples, and %v", m.Samples, m.Rejected)
	}
}
