package sim_test

import (
	"fmt"
	"testing"
	"time"

	"reefnode/node/loop"
	"reefnode/node/survey"
	"reefnode/sim"
)

func TestATimeBudgetIsNearlySpentAndNeverOverrun(t *testing.T) {
	const limit = 20 * time.Minute
	for i := range 12 {
		current := survey.Current{Speed: []float64{0, 0.3, 0.5}[i%3], Toward: float64(i * 30)}
		stated, planner := i%4 == 1, []string{"default", "info-gain"}[i%2]
		t.Run(fmt.Sprint(planner, current, stated), func(t *testing.T) {
			f := launchIn(sim.Conditions{Current: current}, func(m *survey.Mission) {
				if m.Time, m.Planner, m.Seed = limit, planner, uint64(i); stated {
					m.Current = current
				}
			})
			fly(t, f, limit)
			t.Logf("%.1f%% spent", 100*f.World.Now.Seconds()/limit.Seconds())
			// The current carries it while it surfaces.
			if wantEnd(t, f, loop.TimeSpent); f.World.Now < limit*8/10 || apart(f, f.World.Track[0]) > 10 {
				t.Errorf("it was over after %v, %.0f m from home", f.World.Now, apart(f, f.World.Track[0]))
			}
		})
	}
}

func TestTheBatteryBringsTheVehicleHomeWithItsReserve(t *testing.T) {
	for _, c := range []struct {
		endurance    time.Duration
		budget, left float64
	}{{20 * time.Minute, 0, 20}, {40 * time.Minute, 40, 60}, {3 * time.Hour, 10, 90}} {
		f := launchIn(sim.Conditions{Endurance: c.endurance}, func(m *survey.Mission) {
			if m.Battery = c.budget; c.budget == 0 {
				m.Distance = 9000
			}
		})
		fly(t, f, time.Hour)
		left := 100 - 100*f.World.Now.Seconds()/c.endurance.Seconds()
		t.Logf("%.1f%% left", left)
		if wantEnd(t, f, loop.BatterySpent); left < c.left || left > c.left+0.3*(100-c.left) || apart(f, f.World.Track[0]) > 1.1 {
			t.Errorf("%+v: home with %.1f%%", c, left)
		}
	}
}

func TestAVehicleWithNoBatteryMonitorOrRangefinderIsFlown(t *testing.T) {
	bare := sim.Conditions{Params: map[string]float64{"BATT_MONITOR": 0}, Faults: []sim.Fault{{Name: "rangefinder"}}}
	f := launchIn(bare, budget(300))
	fly(t, f, time.Hour)
	if wantEnd(t, f, loop.DistanceSpent); len(recorded[*survey.Alert](f)) > 0 {
		t.Errorf("it raised %v", f.Core.Loop.Memory().Alerts)
	}
	// But not on a budget that it cannot count.
	f = launchIn(bare, func(m *survey.Mission) { m.Battery = 30 })
	if fly(t, f, time.Minute); f.World.Distance > 0 {
		t.Error("it set out")
	}
}

func TestTheVehicleNeverWaitsForAPlan(t *testing.T) {
	f := launch(budget(1500))
	fly(t, f, time.Hour)
	stations := 0
	for i, r := range f.Records {
		if _, arrived := r.Body.(*survey.Arrival); !arrived {
			continue
		}
		if stations++; stations == 1 {
			continue
		}
		for _, next := range f.Records[i:] {
			if _, sent := next.Body.(*survey.Waypoint); sent {
				if next.Time != r.Time {
					t.Errorf("it waited %v at station %d", next.Time-r.Time, stations)
				}
				break
			}
		}
	}
	if stations < 5 {
		t.Errorf("only %d stations", stations)
	}
}
