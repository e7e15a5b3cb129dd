package loop

import (
	"slices"
	"testing"

	"reefnode/node/survey"
	"reefnode/planner"
	"reefnode/site/geo"
)

func lookAt(p geo.XY) Order { return Order{Verb: survey.Look, At: lagoon().Grid.Unproject(p), ID: 7} }

func (r *rig) answer(p planner.Plan) *rig {
	r.Helper()
	return r.send(Planned{ID: one[Plan](r).ID, Plan: p})
}

func (r *rig) wantReply(why string) *rig {
	r.Helper()
	if got := one[Reply](r); got.Why != why || got.Obeyed != (why == "") {
		r.Fatalf("the reply is %+v, want %q", got, why)
	}
	return r
}

func TestAHeldVehicleStaysPutUntilAnOrderOrItsBudget(t *testing.T) {
	here := at(cell(5, 6), 8)
	hold := func() *rig {
		r := underway(t).send(here).send(Order{Verb: survey.Hold}).wantReply("")
		if g := one[Goto](r); !near(g, cell(5, 6)) {
			t.Fatalf("it is sent to %v", g)
		}
		r.route(cell(5, 10)).quiet()
		r.wait(12, ready, here).quiet()
		return r
	}
	r := hold()
	restarted := newRig(t, true, r.loop.Memory().clone()).send(ready, here)
	restarted.route(cell(5, 10)).quiet()
	one[Goto](restarted.send(Order{Verb: survey.Start}).wantReply("").route(cell(5, 10)))

	r.answer(planner.Plan{Over: true, Route: []geo.XY{cell(5, 5)}})
	if r.wantPhase(survey.Recovering, DistanceSpent); !near(one[Goto](r), cell(5, 5)) || r.loop.Memory().Held {
		t.Error("it does not go home when its budget is spent")
	}
	hold().send(Leak{}).wantAlert(Leaking, "surfacing")
	hold().send(in(OtherMode)).wantPhase(survey.Released, TakenOver)
}

func TestAHoldThatNoBudgetEndsLapses(t *testing.T) {
	here := at(cell(5, 6), 8)
	r := underway(t).send(here).send(Order{Verb: survey.Hold})
	minutes := 0
	for ; one[Plan](r).Left.Metres > 0 && minutes < 60; minutes++ {
		r.route(cell(5, 10)).wait(60, ready, here)
	}
	if minutes < 30 || minutes > 32 {
		t.Fatalf("it gives up after %d minutes", minutes)
	}
	r.answer(planner.Plan{Over: true, Route: []geo.XY{cell(5, 5)}}).wantPhase(survey.Recovering, HeldTooLong)
}

func TestALookIsAnsweredOnceItHasBeenPlanned(t *testing.T) {
	r := underway(t).send(lookAt(cell(8, 5)))
	if len(all[Reply](r)) > 0 || one[Plan](r).Look.Distance(cell(8, 5)) > 0.01 {
		t.Fatalf("it does %#v", r.out)
	}
	r.answer(planner.Plan{Route: []geo.XY{cell(8, 5)}, Look: planner.Looking}).wantReply("")
	if one[Reply](r).ID != 7 || !near(one[Goto](r), cell(8, 5)) {
		t.Fatalf("it does %#v", r.out)
	}
	// The order outlasts a restart, and not its fulfilment.
	restarted := newRig(t, true, r.loop.Memory().clone()).wait(3, ready, at(cell(6, 5), 8))
	if one[Plan](restarted).Look == nil {
		t.Error("a restart forgets the place")
	}
	if restarted.answer(planner.Plan{Route: []geo.XY{cell(6, 6)}, Look: planner.Unaffordable}); restarted.loop.Memory().Look != nil {
		t.Error("a place that can no longer be afforded is kept")
	}
	if r.send(at(cell(8, 5), 8)); one[Plan](r).Look != nil || r.loop.Memory().Look != nil {
		t.Error("it goes on looking")
	}
}

func TestALookIsRefusedWithTheReason(t *testing.T) {
	for _, p := range []geo.XY{cell(12, 5), cell(0, 5), {X: 1e5, Y: 7e6}} {
		r := underway(t).send(lookAt(p)).wantReply(NotNavigable)
		if r.quiet(); len(all[Plan](r)) > 0 {
			t.Error("the route is given up")
		}
	}
	r := underway(t).send(Order{Verb: survey.Hold}).send(lookAt(cell(8, 5)))
	r.answer(planner.Plan{Route: []geo.XY{cell(5, 6)}, Look: planner.Unaffordable}).wantReply(planner.Unaffordable.String()).quiet()
	underway(t).send(lookAt(cell(8, 5)), Leak{}).wantReply(Overtaken)
	underway(t).send(lookAt(cell(8, 5))).wait(61, ready, at(cell(5, 5), 8)).wantReply(NoPlanInTime)

	// A plan for a place whose order has been overtaken is not flown.
	r = underway(t).send(lookAt(cell(8, 5)))
	stale := Planned{ID: one[Plan](r).ID, Plan: planner.Plan{Route: []geo.XY{cell(8, 5)}, Look: planner.Looking}}
	r.send(Order{Verb: survey.Start}).send(stale).quiet()
}

func TestOrdersNeedAuthority(t *testing.T) {
	for _, o := range []Order{{Verb: survey.Hold}, {Verb: survey.Surface}, lookAt(cell(8, 5))} {
		newRig(t, false, Memory{}).send(ready, at(cell(5, 5), 8), o).wantReply(NotSteering).quiet()
		underway(t).send(in(OtherMode)).send(o).wantReply(NotSteering).quiet()
	}
	newRig(t, false, Memory{}).send(Heartbeat{Kind: Sub, Mode: Guided}, at(cell(5, 5), 0), Order{Verb: survey.Start}).wantReply(NotGuided).quiet()
	underway(t).send(Order{Verb: "dance"}).wantReply(NoSuchOrder)

	r := underway(t).send(Order{Verb: survey.Surface}).wantReply("")
	if r.wantPhase(survey.Recovering, OrderedUp); one[SetMode](r).Mode != Surface {
		t.Error("it does not surface")
	}
	r.send(Order{Verb: survey.Hold}).wantReply(IsRecovering).send(lookAt(cell(8, 5))).wantReply(IsRecovering)
	r.send(Order{Verb: survey.Return}).wantReply(IsRecovering)
}

func TestLabelsAreVetted(t *testing.T) {
	r, here := newRig(t, false, Memory{}), at(cell(5, 5), 0).At
	label := func(at geo.LatLon, shares map[string]float32) *survey.Label {
		return &survey.Label{At: at, Shares: shares}
	}
	for _, bad := range []survey.Body{
		&survey.Undo{}, &survey.Class{Name: " "}, &survey.Class{Name: string(make([]byte, LongestClass+1))}, label(here, nil),
		label(here, map[string]float32{"kelp": 2, "sand": -1}), label(here, map[string]float32{"kelp": 0.5}), label(geo.LatLon{}, map[string]float32{"kelp": 1}),
	} {
		if r.send(Learn{bad}); r.loop.Admits(bad) == nil || len(r.out) > 0 {
			t.Errorf("%+v is taken", bad)
		}
	}
	r.send(Learn{label(here, map[string]float32{"kelp": 1})}, Learn{label(here, map[string]float32{"Kelp": 1})}, Learn{&survey.Undo{}})
	if m := r.loop.Memory(); m.Labels != 1 || !slices.Equal(m.Classes, []string{"kelp"}) || len(all[Learn](r)) != 4 {
		t.Errorf("it remembers %+v", m)
	}
}
