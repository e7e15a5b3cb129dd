package loop

import (
	"math"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"time"

	"reefnode/node/survey"
	"reefnode/planner"
)

func TestANewOrderTakesTheVehicleBackWithTheBudgetAlreadySpent(t *testing.T) {
	r := underway(t).send(at(cell(5, 8), 3), in(OtherMode))
	if one[Reply](r.send(Order{Verb: survey.Start})).Obeyed {
		t.Error("it obeyed a start order outside GUIDED")
	}
	// Nor does that order lie in wait.
	r.wait(3, ready, at(cell(5, 8), 3)).wantPhase(survey.Released, TakenOver)
	r.send(Order{Verb: survey.Start})
	plan := one[Plan](r)
	if !one[Reply](r).Obeyed || math.Abs(plan.Left.Metres-970) > 0.1 || plan.Start != at(cell(5, 5), 0).At {
		t.Errorf("it went on with %+v", plan)
	}
}

func TestAStopOrderBringsTheVehicleHomeAndSpendsAutoStart(t *testing.T) {
	r := underway(t).send(Order{Verb: survey.Return})
	if r.wantPhase(survey.Recovering, Recalled); one[Plan](r).Left != (planner.Cost{}) {
		t.Error("it did not ask for the way home")
	}
	newRig(t, true, Memory{}).send(Order{Verb: survey.Return}, ready, at(cell(5, 5), 0)).wantPhase(survey.Released, Recalled)
}

func TestAPositionThatComesBackIsSteeredOnFrom(t *testing.T) {
	here := at(cell(5, 6), 3)
	doubtful := here
	doubtful.Coasting = time.Second
	r := underway(t).send(Order{Verb: survey.Return})
	for range retries {
		r.send(doubtful).wantAlert(PositionLost, "holding")
		if one[SetMode](r.send(in(Hold)).wait(3, in(Hold), here)).Mode != Guided {
			t.Fatal("it did not ask for GUIDED")
		}
		r.send(ready).wantPhase(survey.Recovering, Recalled)
	}
	r.send(doubtful).wantAlert(PositionLost, "ascending")

	// GUIDED that it did not ask for is the pilot's.
	underway(t).send(doubtful, in(Hold), ready).wantPhase(survey.Released, TakenOver)
}

func TestAHigherHazardIsNotUndoneByALower(t *testing.T) {
	r := underway(t).send(Leak{}).send(Battery{Percent: 15}, at(cell(0, 6), 9.5), Order{Verb: survey.Return}, Order{Verb: survey.Start})
	if r.wantPhase(survey.Recovering, Leaking); len(all[Goto](r)) > 0 || r.loop.Memory().Stage != survey.Surfacing {
		t.Errorf("after a leak: %#v", r.out)
	}
	// A leak cuts short the wait for a position.
	r = underway(t).send(Position{Depth: 5}, in(Hold)).send(Leak{})
	one[Ascend](r)
	r.wantAlert(Leaking, "ascending")
}

func TestARebootWhileTheNodeWasDownEndsItsAuthority(t *testing.T) {
	p := at(cell(5, 5), 0)
	p.Boot = time.Hour
	r := newRig(t, true, Memory{}).send(ready, p)
	p.Boot = time.Minute
	r = newRig(t, true, r.loop.Memory().clone()).wait(2, ready, p)
	r.quiet()
	r.wantPhase(survey.Released, Rebooted)
}

func TestAShutdownWithoutAPositionWaitsForTheSurface(t *testing.T) {
	r := underway(t).send(Position{Depth: 5}, in(Hold), Shutdown{}).wait(2, in(Hold), Position{Depth: 4})
	if r.loop.Safe() || len(all[Ascend](r)) != 2 {
		t.Fatalf("it let go, or did not ascend: %#v", r.out)
	}
	if r.send(Position{Depth: 0.1}).wantPhase(survey.Released, Stopped); !r.loop.Safe() {
		t.Error("it does not let go at the surface")
	}
}

// Whatever happens, in whatever order, and wherever the node is restarted.
func TestNothingMovesTheVehicleWithoutAuthority(t *testing.T) {
	moved := 0
	for seed := range uint64(400) {
		rng := rand.New(rand.NewPCG(seed, 1))
		r := newRig(t, true, Memory{})
		passive := seed%5 == 0
		r.loop.options.Passive = passive
		var last Heartbeat
		for range 300 {
			place := cell(rng.IntN(13), 5+rng.IntN(2))
			events := []Event{
				in(Mode(rng.IntN(4))), Heartbeat{Kind: Kind(rng.IntN(3)), Armed: rng.IntN(2) == 0, Mode: Guided}, Position{Depth: 3},
				Order{Verb: survey.Start}, Order{Verb: survey.Return}, Answer{rng.IntN(2) == 0}, Range{3 * rng.Float64(), true, 0}, Battery{Percent: 5 + 95*math.Pow(rng.Float64(), 0.1)},
				at(place, 9*rng.Float64()), Planned{ID: r.loop.flight.plan, Plan: planner.Plan{Route: append(r.loop.flight.route[:0:0], place), Over: rng.IntN(9) == 0}},
				ready, ready, ready, at(cell(5, 5), 1), at(cell(5, 5), 1), Tick{},
			}
			e := events[rng.IntN(len(events))]
			if h, ok := e.(Heartbeat); ok {
				if h.Kind == Other {
					h.Mode = OtherMode
				}
				e, last = h, h
			}
			if rng.IntN(60) == 0 {
				r.loop = New(r.loop.site, r.loop.mission, r.loop.Memory().clone(), r.loop.options)
			}
			r.now += time.Duration(rng.IntN(900)) * time.Millisecond
			was := r.loop.Memory().Phase
			r.send(e)
			is := r.loop.Memory().Phase
			moved += len(all[Goto](r))
			switch {
			case passive || !last.Armed || last.Mode == OtherMode || is == survey.Standby || is == survey.Released:
				r.quiet()
			case len(all[Goto](r)) > 0 && last.Mode != Guided, len(all[Ascend](r)) > 0 && last.Mode != Hold:
				t.Fatalf("seed %d: %#v in mode %d", seed, r.out, last.Mode)
			case was == survey.Released && e != Event(Order{Verb: survey.Start}):
				t.Fatalf("seed %d: %#v took the vehicle back", seed, e)
			}
		}
	}
	if moved < 300 {
		t.Errorf("only %d targets were sent", moved)
	}
}

func TestTheManualListsTheHazardsInTheirOrder(t *testing.T) {
	page, err := os.ReadFile("../../docs/safety.md")
	if err != nil {
		t.Fatal(err)
	}
	rest := string(page)
	for _, h := range hazards {
		row := "\n| " + h.name + " | " + map[Severity]string{Warning: "warning", Critical: "critical"}[h.severity] + " |"
		var found bool
		if _, rest, found = strings.Cut(rest, row); !found {
			t.Fatalf("the table lacks %q, or has it out of order", row)
		}
	}
}

func TestGuidedThatTheNodeAskedForIsNoTakeoverThoughItComesLate(t *testing.T) {
	here := at(cell(5, 6), 8)
	for _, e := range []Event{Leak{}, Shutdown{}, Order{Verb: survey.Return}, Battery{Percent: 5}} {
		r := underway(t).send(Position{Depth: 8}, in(Hold))
		for len(all[SetMode](r)) == 0 || one[SetMode](r).Mode != Guided {
			r.send(in(Hold), here)
		}
		if r.send(e, here, ready).wait(1, ready, here); r.loop.Memory().Stage != survey.Ascending || one[SetMode](r).Mode != Hold {
			t.Fatalf("after %#v it is %s: %s", e, r.loop.Memory().Phase, r.loop.Memory().Reason)
		}
		r.send(in(Hold), ready).wantPhase(survey.Released, TakenOver)
	}
}

func TestAStopOrderThatBringsNothingHomeIsRefused(t *testing.T) {
	passive := newRig(t, false, Memory{})
	passive.loop.options.Passive = true
	for _, r := range []*rig{underway(t).send(in(OtherMode), ready), passive.send(ready)} {
		if one[Reply](r.send(Order{Verb: survey.Return})).Obeyed {
			t.Errorf("accepted while %s", r.loop.Memory().Phase)
		}
	}
}

func TestAVehicleThatStaysInSurfaceIsUp(t *testing.T) {
	underway(t).send(Leak{}).wait(40, in(Surface), at(cell(5, 6), 0.3)).wantPhase(survey.Finished, Leaking)
}

func TestAfterARestartGuidedIsThePilotsOnlyIfTheVehicleHadLeftIt(t *testing.T) {
	here := at(cell(5, 6), 8)
	restart := func(r *rig) *rig { return newRig(t, false, r.loop.Memory().clone()).wait(3, ready, here) }
	if m := all[SetMode](restart(underway(t).send(Leak{}))); len(m) == 0 || m[0].Mode != Surface {
		t.Errorf("a leaking vehicle that never heard SURFACE was sent %v", m)
	}
	r := restarted(underway(t).send(Leak{}, in(Surface))).wait(3, ready, here, Pilot{})
	r.quiet()
	r.wantPhase(survey.Released, ChangedUnseen)
}

func TestAPositionThatStopsDeadOnALegIsFrozen(t *testing.T) {
	r := underway(t).send(Answer{true}).wait(3, ready, at(cell(5, 5), 0))
	if m := all[SetMode](r.wait(6, ready, at(cell(5, 6), 8))); len(m) == 0 || m[0].Mode != Hold {
		t.Errorf("after 6 s it had asked for %v", m)
	}
}
