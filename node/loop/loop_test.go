package loop

import (
	"errors"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"reefnode/node/survey"
	"reefnode/planner"
	"reefnode/site/geo"
)

func TestItSteersOnlyWhenOrderedAndReady(t *testing.T) {
	here := at(cell(5, 5), 0)
	for name, c := range map[string]struct {
		order  bool
		events []Event
	}{
		"no order":     {false, []Event{ready, here}},
		"disarmed":     {true, []Event{Heartbeat{Kind: Sub, Mode: Guided}, here}},
		"pilot's mode": {true, []Event{in(OtherMode), here}},
		"no heartbeat": {true, []Event{here}},
		"no fix":       {true, []Event{ready, Position{At: here.At}}},
		"on the reef":  {true, []Event{ready, at(cell(12, 5), 0)}},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, c.order, Memory{}).send(c.events...)
			r.wantPhase(survey.Standby, "")
			r.quiet()
		})
	}
}

func TestAnUnsafePlanIsNeverSent(t *testing.T) {
	for _, to := range []geo.XY{cell(14, 5), cell(0, 5), {X: math.NaN(), Y: 8e6}, {X: cell(11, 5).X + 3, Y: cell(11, 5).Y}} {
		r := newRig(t, true, Memory{}).send(ready, at(cell(7, 5), 0))
		for range 3 {
			r.route(to).quiet()
		}
		r.route(to).wantPhase(survey.Recovering, NoSafeRoute)
	}
}

func TestPlansOutrunByTheVehicleAreAskedForAgain(t *testing.T) {
	r := newRig(t, true, Memory{}).send(ready, at(cell(7, 1), 0))
	for row := 2; row < 10; row++ {
		r.send(at(cell(7, row), 0), Planned{ID: one[Plan](r).ID, Plan: planner.Plan{Route: []geo.XY{cell(14, row)}}}).quiet()
	}
	r.wantPhase(survey.Steering, "auto-start")
}

func TestEveryLegThatPassesIsNavigableAndAboveTheSeabed(t *testing.T) {
	c, rng, passed := lagoon().Chart, rand.New(rand.NewPCG(1, 1)), 0
	for range 3000 {
		mission := survey.Mission{Altitude: 0.5 + 4*rng.Float64(), DepthLimit: 1 + 10*rng.Float64()}
		from := geo.XY{X: 5e5 + 200*rng.Float64(), Y: 8e6 - 200*rng.Float64()}
		to := geo.XY{X: from.X + 30*rng.NormFloat64(), Y: from.Y + 30*rng.NormFloat64()}
		l, ok := checkLeg(c, mission, from, to)
		if !ok {
			continue
		}
		passed++
		for f := 0.0; f <= 1; f += 0.005 {
			i, _ := c.Grid.Index(geo.XY{X: from.X + f*(to.X-from.X), Y: from.Y + f*(to.Y-from.Y)})
			seabed := float64(c.Depth[i])
			if seabed < c.MinDepth || !c.Inside[i] && c.Check(from) == nil || l.Floor >= seabed || l.Depth > max(0.2, seabed-mission.Altitude) || l.Depth > mission.DepthLimit {
				t.Fatalf("%+v from %v passes over cell %d", l, from, i)
			}
		}
	}
	if passed < 500 {
		t.Errorf("only %d legs passed", passed)
	}
}

func TestItClimbsOnTheSpotBeforeAShelf(t *testing.T) {
	r := newRig(t, true, Memory{}).send(ready, at(cell(5, 12), 8)).route(cell(5, 17))
	if g := one[Goto](r); !near(g, cell(5, 12)) || g.Depth != 1 {
		t.Fatalf("the first move is %+v", g)
	}
	r.send(Answer{true}, at(cell(5, 12), 4)).quiet()
	if g := one[Goto](r.send(at(cell(5, 12), 1.2))); g != (Goto{at(cell(5, 17), 0).At, 1, 0}) {
		t.Errorf("the second move is %+v", g)
	}
}

func TestATargetIsRepeatedOnlyUntilItIsAnswered(t *testing.T) {
	r := underway(t)
	one[Goto](r.wait(4, ready, at(cell(5, 5), 0)))
	r.send(Answer{true}).wait(25, ready, at(cell(5, 5), 0)).quiet()
	r.wait(2, ready, at(cell(5, 5), 0)).wantAlert(NoProgress, "turning back")
	back := lagoon().Grid.Project(one[Goto](r).At)
	if c := one[Plan](r.send(at(back, 8))).Chart; c.Check(cell(5, 5)) == nil || !c.Clear(back, back, c.Margin) || back.Y < cell(5, 5).Y {
		t.Errorf("it backed away to %v, or the place is not marked on the planner's chart", back)
	}
}

func TestAStalePlanIsDropped(t *testing.T) {
	r := newRig(t, true, Memory{}).send(ready, at(cell(5, 5), 0))
	old := one[Plan](r)
	r.wait(6, Tick{})
	if again := one[Plan](r.send(ready, at(cell(6, 5), 0))); again.ID == old.ID {
		t.Fatal("the plan was not asked for anew after the autopilot's silence")
	}
	r.send(Planned{ID: old.ID, Plan: planner.Plan{Route: []geo.XY{cell(5, 8)}}}).quiet()
}

func TestATakeoverIsFinalEvenAcrossARestart(t *testing.T) {
	r := underway(t).send(in(Hold))
	r.wantPhase(survey.Released, TakenOver)
	for _, r := range []*rig{r, newRig(t, true, r.loop.Memory().clone())} {
		r.wait(10, ready, at(cell(5, 6), 2), reading(0.1, 0.2)).quiet()
		if r.wantPhase(survey.Released, TakenOver); len(all[Absorb](r)) == 0 {
			t.Error("it stopped mapping")
		}
	}
}

func TestLosingPositionLeavesGuidedAtOnceWhateverThePlannerIsDoing(t *testing.T) {
	r := newRig(t, true, Memory{}).send(ready, at(cell(5, 5), 5))
	if m := one[SetMode](r.send(Position{Depth: 5})); m.Mode != Hold {
		t.Errorf("asked for mode %d", m.Mode)
	}
	r.wait(14, in(Hold), Position{Depth: 5}).quiet()
	one[Ascend](r.send(in(Hold), Position{Depth: 5}).wait(1, in(Hold), Position{Depth: 5}))
	// A restart on the way up carries on up.
	r = newRig(t, true, r.loop.Memory().clone()).wait(3, in(Hold), Position{Depth: 4})
	if n := len(all[Ascend](r)); n != 3 {
		t.Errorf("%d ascents in 3 s", n)
	}
	r.send(Position{Depth: 0.2}).wantPhase(survey.Finished, PositionLost)
}

func TestARestartWaitsForTheFirstValidPosition(t *testing.T) {
	r := newRig(t, false, underway(t).loop.Memory().clone()).wait(2, ready, Position{})
	r.quiet()
	// The 50 m flown while it was dead are spent.
	if plan := one[Plan](r.send(at(cell(5, 10), 8))); math.Abs(plan.Left.Metres-950) > 0.1 {
		t.Errorf("%g m are left", plan.Left.Metres)
	}
}

func TestDriftingOutOfTheBoundaryAllowsOnlyAShortWayBack(t *testing.T) {
	r := underway(t).send(Answer{true}, at(cell(0, 6), 8))
	r.wantAlert(Outside, "turning back")
	// Five metres to the boundary, and then the margin.
	if to := lagoon().Grid.Project(one[Goto](r).At); to.Distance(cell(0, 6)) > 10 || !lagoon().Chart.Clear(to, to, 4) {
		t.Errorf("went to %v", to)
	}
	// Off the chart there is no telling how deep the way back is.
	r = underway(t).send(at(geo.XY{X: cell(0, 6).X - 20, Y: cell(0, 6).Y}, 3))
	if r.wantAlert(Outside, "surfacing"); one[SetMode](r).Mode != Surface {
		t.Error("it did not surface")
	}
}

func TestABlindAscentSurvivesARestartWhateverEndedTheSurvey(t *testing.T) {
	r := underway(t).send(at(cell(5, 5), 8), Leak{}).send(Position{Depth: 8})
	if m := one[SetMode](r); m.Mode != Hold {
		t.Fatalf("asked for mode %d", m.Mode)
	}
	r = newRig(t, true, r.loop.Memory().clone()).send(in(Hold), Position{Depth: 7})
	one[Ascend](r)
	r.wantPhase(survey.Recovering, Leaking)
}

func TestAStallOfTheNodeIsNotALostPosition(t *testing.T) {
	r := underway(t)
	r.now += 6 * time.Second
	one[Plan](r.send(ready, ready, at(cell(5, 6), 3)))
	// But heartbeats that go on without positions are.
	r.wait(6, ready, Tick{}).wantPhase(survey.Recovering, PositionLost)
}

func TestSinkingEndsTheSurvey(t *testing.T) {
	underway(t).send(at(cell(5, 6), 12)).wantPhase(survey.Recovering, TooDeep)
}

func TestTheTimeBudgetHoldsWithinALegAndWhileTheNodeIsDown(t *testing.T) {
	here := func(metres float64, boot time.Duration) Position {
		p := at(geo.XY{X: cell(5, 5).X, Y: cell(5, 5).Y - metres}, 0)
		p.Boot = time.Hour + boot
		return p
	}
	r := newRig(t, true, Memory{})
	r.loop.mission.Time = 300 * time.Second
	r.send(ready, here(0, 0))
	r.send(Planned{ID: one[Plan](r).ID, Plan: planner.Plan{Route: []geo.XY{cell(5, 10)}, Home: planner.Cost{Metres: 50}}}, Answer{true})
	// At 4 cm/s, the 100 m out and back soon need more than is left.
	for len(all[Plan](r)) == 0 && r.now < 300*time.Second {
		r.send(ready, here(0.04*r.now.Seconds(), r.now))
	}
	if r.now > 120*time.Second {
		t.Errorf("it pressed on for %v", r.now)
	}
	mission := r.loop.mission
	r = newRig(t, true, r.loop.Memory().clone())
	r.loop.mission = mission
	r.send(ready, here(5, 400*time.Second)).wantPhase(survey.Recovering, Overdue)
}

func TestReadingsAreRejectedWithAReason(t *testing.T) {
	r := newRig(t, false, Memory{}).send(reading(0.1, 0.2), at(cell(5, 5), 0), Reading{Fault: errors.New("unreadable")}, reading(0.1), at(cell(5, 5), 0))
	r.wait(6, Tick{}).send(reading(0.1, 0.2))
	if m := r.loop.Memory(); m.Samples != 0 || m.Rejected[NoPosition] != 2 || m.Rejected["unreadable"] != 1 || len(m.Rejected) != 3 {
		t.Errorf("%d samples, and rejections %v", m.Samples, m.Rejected)
	}
}
