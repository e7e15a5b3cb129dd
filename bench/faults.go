package main

import (
	"context"
	"flag"
	"fmt"
	"runtime"
	"time"

	"reefnode/sim"
	"reefnode/sim/faults"
)

var faultSeeds = flag.Uint64("fault-seeds", 10000, "seeds of the fault campaign")

var faultMeasurements = []measurement{{"faults", faultCampaign}}

// faultCampaign is `reefnode sim --faults 0-9999`, on every core.
func faultCampaign() {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(runtime.NumCPU()))
	began := time.Now()
	t := must(faults.Campaign(context.Background(), sim.Options{}, faults.Seeds{Last: *faultSeeds - 1}, nil))
	header("seeds", "simulated hours", "faults struck", "during another", "restarts", "violations", "took")
	row(t.Runs, fmt.Sprintf("%.0f", t.Hours()), t.Struck, t.Overlapping, t.Restarts, len(t.Violations),
		fmt.Sprintf("%v on %d cores", time.Since(began).Round(time.Second), runtime.NumCPU()))
	header("rule", "checked on")
	for rule, count := range t.Checked {
		row(faults.Rule(rule), fmt.Sprint(count, " ", faults.Rule(rule).Counts()))
	}
	header("the node was", "faults struck", "kinds, of "+fmt.Sprint(len(t.Coverage)))
	for _, state := range faults.States {
		struck, kinds := 0, 0
		for _, counts := range t.Coverage {
			struck, kinds = struck+counts[state], kinds+min(1, counts[state])
		}
		row(state, struck, kinds)
	}
	header("the vehicle, in truth", "seeds")
	for _, name := range faults.Outcomes {
		if o := t.Outcomes[name]; o != nil {
			row(name, o.Runs)
		}
	}
	for _, v := range t.Violations {
		fmt.Printf("\n%v\n", v)
	}
}
