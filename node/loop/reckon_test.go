package loop

import (
	"testing"
	"time"

	"reefnode/node/survey"
	"reefnode/site/geo"
)

func reckonedAt(r *rig, p geo.XY, depth float64) Position {
	position := at(p, depth)
	position.DeadReckoned, position.Boot = true, r.now
	return position
}

// dived returns a rig that has dead-reckoned 50 m, and is due a fix.
func dived(t *testing.T) *rig {
	r := newRig(t, true, Memory{})
	r.loop.mission.FixEvery = time.Minute
	for len(all[Plan](r)) == 0 {
		r.send(ready, reckonedAt(r, cell(5, 5), 8))
	}
	r.route(cell(5, 10), cell(8, 10)).send(Answer{true})
	for metres := 0.0; len(all[Goto](r)) == 0; metres += 0.1 {
		r.send(ready, reckonedAt(r, minus(cell(5, 5), geo.XY{Y: min(50, metres)}), 8))
	}
	if g := one[Goto](r); g.Depth != fixDepth {
		t.Fatalf("it went on to %+v", g)
	}
	return r
}

func TestAFixIsTheSameWhetherOrNotTheAutopilotUsesIt(t *testing.T) {
	miss := geo.XY{X: 4, Y: -3}
	for _, jumpAt := range []int{-1, 0, 10, 1000} { // in GPS readings
		r := dived(t)
		believed := r.loop.vehicle.xy
		truth := plus(believed, miss)
		var fixes []Correct
		for i := -10; len(fixes) == 0; i++ {
			if i == jumpAt {
				believed = truth
			}
			r.send(ready, reckonedAt(r, believed, 0.1), GPS{At: lagoon().Grid.Unproject(truth), Fixed: i >= 0})
			fixes = all[Correct](r)
		}
		if fix := fixes[0].Fix; fix.Error.Distance(miss) > 0.01 || fix.Reckoned < 48 || fix.Reckoned > 51 || one[Plan](r).From.Distance(truth) > 0.01 {
			t.Errorf("with a jump at %d: %+v", jumpAt, fix)
		}
		// Targets are in the autopilot's terms, after a restart too.
		r = newRig(t, true, r.loop.Memory().clone())
		if g := one[Goto](r.send(ready, reckonedAt(r, believed, 0.1)).route(cell(8, 10))); !near(g, plus(cell(8, 10), minus(believed, truth))) {
			t.Errorf("with a jump at %d it is sent to %v", jumpAt, g)
		}
	}
}

func TestWithoutAFixItReturns(t *testing.T) {
	r := dived(t)
	for end := r.now + fixLimit + time.Second; r.now < end; {
		r.wantPhase(survey.Steering, "auto-start")
		if r.send(ready, reckonedAt(r, r.loop.vehicle.xy, 0.1)); len(all[Plan](r)) > 0 {
			break
		}
	}
	r.wantAlert(NoFix, "returning")
}

func TestClearanceGrowsInStepsAndTheChartChangesOnlyThen(t *testing.T) {
	r := newRig(t, false, Memory{})
	charts := map[any]bool{}
	for i := range 101 {
		r.send(ready, reckonedAt(r, cell(5, 5+i%2), 3))
		charts[r.loop.chart()] = true
	}
	// 2% of the 1,000 m flown and of one more leg, on top of the site's 4 m.
	if margin := r.loop.chart().Margin; margin != 26 || len(charts) > 12 {
		t.Errorf("the margin is %g m, after %d charts", margin, len(charts))
	}
}

func TestAFixIsNotTakenFromAWanderingReceiverOrAcrossALostPosition(t *testing.T) {
	for _, wanders := range []bool{true, false} {
		r := newRig(t, false, Memory{})
		for i := range 200 {
			p, gps := reckonedAt(r, cell(5, 5), 0), cell(6, 5)
			if wanders {
				gps = cell(5+i%3, 5)
			} else {
				p.Valid = i%20 > 0
			}
			if r.send(ready, p, GPS{At: lagoon().Grid.Unproject(gps), Fixed: true}); len(all[Correct](r)) > 0 {
				t.Fatalf("it took %+v", one[Correct](r).Fix)
			}
		}
	}
}
