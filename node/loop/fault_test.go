package loop

import (
	"testing"
	"time"

	"reefnode/node/survey"
	"reefnode/planner"
	"reefnode/site/geo"
)

// timed is a position on a clock that has run for an hour.
func (r *rig) timed(p geo.XY) Position {
	position := at(p, 8)
	position.Boot = time.Hour + r.now
	return position
}

// hover passes some seconds in a mode, about a place.
func (r *rig) hover(seconds int, mode Mode, p geo.XY) *rig {
	var out []Command
	for i := range 5 * seconds {
		out = append(out, r.send(in(mode), r.timed(plus(p, geo.XY{X: 0.1 * float64(i%2)}))).out...)
	}
	r.out = out
	return r
}

func restarted(r *rig) *rig { return newRig(r.T, true, r.loop.Memory().clone()) }

func TestAClockThatGoesBackIsARebootOnlyIfItCouldBe(t *testing.T) {
	for boot, phase := range map[time.Duration]survey.Phase{time.Minute: survey.Steering, time.Second: survey.Released} {
		r := underway(t).hover(1, Guided, cell(5, 5))
		p := at(cell(5, 5), 8)
		if p.Boot = boot; r.send(p).loop.Memory().Phase != phase {
			t.Errorf("with the clock back to %v it is %s", boot, r.loop.Memory().Phase)
		}
	}
}

func TestAPositionThatLeapsIsLostUntilItLeapsBack(t *testing.T) {
	here := cell(5, 5)
	leap := func(metres float64) *rig {
		return underway(t).hover(1, Guided, here).hover(1, Guided, plus(here, geo.XY{X: metres}))
	}
	leap(3.5).wantPhase(survey.Steering, "auto-start")
	leap(20).wantAlert(PositionLost, "holding")
	if r := leap(20).hover(17, Hold, plus(here, geo.XY{X: 20})); r.loop.Memory().Stage != survey.Ascending {
		t.Errorf("with the leap standing it is %s", r.loop.Memory().Stage)
	}
	if m := all[SetMode](leap(20).hover(4, Hold, here)); len(m) == 0 || m[0].Mode != Guided {
		t.Errorf("with the leap undone it asked for %v", m)
	}
}

func TestARepeatedTargetIsCheckedFromWhereTheVehicleIs(t *testing.T) {
	// It never heard of the leg, and the last has taken it beyond the wall.
	r := newRig(t, true, Memory{}).send(ready, at(cell(10, 5), 8)).route(cell(10, 10))
	if g := all[Goto](r.wait(4, ready, at(cell(14, 5), 8))); g != nil {
		t.Errorf("it was sent through the wall, to %v", g)
	}
}

func TestGuidedThatTheNodeAskedForOutlastsASilenceAndARestart(t *testing.T) {
	here := at(cell(5, 6), 8)
	asked := func() *rig {
		r := underway(t).send(Position{Depth: 8}, in(Hold))
		for len(all[SetMode](r)) == 0 || one[SetMode](r).Mode != Guided {
			r.send(in(Hold), here)
		}
		return r
	}
	asked().wait(20, Tick{}).send(ready, here).wantPhase(survey.Steering, "position regained")
	restarted(asked()).send(ready, here).wantPhase(survey.Recovering, PositionLost)
}

func TestAVehicleFoundOffItsLegIsLeftToAPilotIfThereIsOne(t *testing.T) {
	stopped, arrived := at(cell(5, 7), 8), at(cell(5, 10), 8)
	going := stopped
	going.Velocity.Y = -1
	r := restarted(underway(t)).wait(2, ready, stopped).send(Pilot{})
	r.wantPhase(survey.Released, OffItsLeg)
	underway(t).send(Answer{true}, Pilot{}).wait(9, Tick{}).send(ready, stopped, Pilot{}).wantPhase(survey.Released, OffItsLeg)
	// Not if it may never have had that target, nor if it is flying one that went unrecorded.
	one[Plan](underway(t).send(Pilot{}).wait(9, Tick{}).send(ready, stopped, Pilot{}))
	elsewhere := stopped
	elsewhere.Velocity.X = 1
	one[Plan](restarted(underway(t)).send(Pilot{}, ready, elsewhere))

	one[Plan](restarted(underway(t)).wait(3, ready, stopped))
	one[Goto](restarted(underway(t)).send(Pilot{}, ready, going))
	one[Plan](restarted(underway(t)).send(Pilot{}, ready, arrived))
}

func TestAStageBegunInASilenceDoesNotHideATakeover(t *testing.T) {
	ascending := func() *rig {
		return underway(t).send(Position{Depth: 8}, in(Hold)).wait(6, Tick{}).send(Order{Verb: survey.Surface})
	}
	ascending().send(ready).wantPhase(survey.Released, TakenOver)
	restarted(ascending()).send(Pilot{}, ready).wantPhase(survey.Released, ChangedUnseen)
}

func TestAnAscentDoesNotTakeUpAgainAfterThePilotsSurface(t *testing.T) {
	r := underway(t).send(Position{Depth: 8}, in(Hold), Leak{}, in(Surface)).wait(2, Position{Depth: 8}, in(Hold))
	r.quiet()
	r.wantPhase(survey.Released, TakenOver)
}

func TestASurfaceThatIsGrantedLateIsNoTakeover(t *testing.T) {
	here := at(cell(5, 6), 8)
	r := underway(t).send(Leak{}).wait(5, ready, here).send(in(Surface), here, in(Hold), in(Surface)).wait(2, in(Hold), here)
	if r.wantPhase(survey.Recovering, Leaking); len(all[Ascend](r)) == 0 {
		t.Error("it is left at its depth")
	}
}

func TestAnAltHoldThatIsGrantedLateIsNoTakeover(t *testing.T) {
	here := at(cell(5, 6), 8)
	regained := func() *rig {
		r := underway(t).send(Position{Depth: 8}, in(Hold)).wait(3, in(Hold), here).send(ready, here)
		r.wantPhase(survey.Steering, "position regained")
		return r
	}
	r := regained().send(in(Hold))
	r.wantPhase(survey.Recovering, PositionLost)
	r.send(here, ready).wantPhase(survey.Steering, "position regained")
	regained().wait(4, ready, here).send(in(Hold)).wantPhase(survey.Released, TakenOver)
}

func TestTheWayHomeIsNoTrialOfThePaceOnceTimeIsShort(t *testing.T) {
	r := underway(t)
	r.loop.mission.Time = 200 * time.Second
	r.send(at(cell(5, 10), 8))
	r.send(Planned{ID: one[Plan](r).ID, Plan: planner.Plan{Route: []geo.XY{cell(5, 5)}, Over: true}})
	r.wantPhase(survey.Steering, "auto-start")
	r.loop.mission.Time = 40 * time.Second
	r.send(Tick{}).wantPhase(survey.Recovering, TimeSpent)
}

func TestABatteryBudgetRunsOutThoughItsMonitorDiedAtOnce(t *testing.T) {
	r := underway(t).send(Battery{Percent: 100})
	r.loop.mission.Battery = 10
	if r.hover(100, Guided, cell(5, 5)); r.loop.batterySeconds() > 360 {
		t.Errorf("a tenth of the battery is to last %.0f s more", r.loop.batterySeconds())
	}
}

func TestARestartBringsUpASubInAltHoldThatNobodyClaims(t *testing.T) {
	deep := at(cell(5, 6), 8)
	found := func() *rig {
		r := restarted(underway(t)).send(in(Hold), deep, Leak{}, in(Hold), deep)
		r.quiet()
		return r
	}
	r := found().wait(3, in(Hold), deep)
	if r.wantPhase(survey.Recovering, Unclaimed); len(all[Ascend](r)) == 0 {
		t.Error("it is left at its depth")
	}
	// The last process's request may arrive only after this one has seen GUIDED.
	restarted(underway(t)).send(ready, deep, in(Hold)).wait(6, in(Hold), deep).wantPhase(survey.Recovering, Unclaimed)
	// A pilot who hands back meanwhile has still taken it.
	r = found().send(ready, deep)
	r.quiet()
	r.send(Pilot{}).wantPhase(survey.Released, ChangedUnseen)
	for _, sign := range []Event{Pilot{}, Order{Verb: survey.Hold}, at(cell(5, 6), 0.2), in(OtherMode)} {
		r = found().send(sign)
		r.quiet()
		r.wantPhase(survey.Released, ChangedUnseen)
	}
}

func TestALegTakenUpAtARestartSoonGivesWayToAPlan(t *testing.T) {
	going := at(cell(5, 7), 8)
	going.Velocity.Y = -1
	one[Plan](restarted(underway(t)).send(ready, going, Answer{true}).hover(16, Guided, cell(5, 7)))
}
