package sim

import (
	"context"
	"time"

	"reefnode/node"
	"reefnode/node/console"
	"reefnode/report"
)

// Watching says how a simulation is shown.
type Watching struct {
	Console *console.Options // nil for one that nobody watches
	Speedup float64          // times real time
}

// showEvery is the real time between views.
const showEvery = 100 * time.Millisecond

// Run is [Run], with the first vehicle on a console and held to a pace that can
// be followed.
func (w Watching) Run(ctx context.Context, o Options) (*report.Summary, error) {
	if w.Console == nil {
		return Run(ctx, o)
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	var unopened error
	a := audience{each: time.Duration(float64(Step) / w.Speedup)}
	defer func() { a.console.Close() }()
	o.Watch = func(f *Flight) {
		if a.console == nil && ctx.Err() == nil {
			if a.console, unopened = console.Open(*w.Console, f.World.Site); a.console == nil {
				stop()
				return
			}
			a.console.Announce()
			a.watcher = node.Watch(a.console, f.Core, f.Worker.Mission())
			a.watcher.Note = "simulation"
		}
		a.wait(ctx, f)
	}
	summary, err := Run(ctx, o)
	if unopened != nil {
		return nil, unopened
	}
	return summary, err
}

type audience struct {
	console    *console.Console
	watcher    *node.Watcher
	each       time.Duration // a step's share of real time
	due, shown time.Time
}

// wait serves the console until the next step is due.
func (a *audience) wait(ctx context.Context, f *Flight) {
	// Time that a slow step has lost is not made up in a rush.
	if a.due = a.due.Add(a.each); time.Since(a.due) > showEvery {
		a.due = time.Now()
	}
	for ctx.Err() == nil {
		if time.Since(a.shown) >= showEvery || f.Core.Loop.Done() {
			a.shown = time.Now()
			a.watcher.Show()
		}
		select {
		case action := <-a.console.Actions():
			a.watcher.Act(action)
		case lend := <-a.console.MapWanted():
			lend(f.Worker.Map)
		case <-time.After(min(time.Until(a.due), showEvery)):
		}
		if !time.Now().Before(a.due) {
			return
		}
	}
}
