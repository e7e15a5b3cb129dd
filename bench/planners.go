package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"syscall"
	"time"

	"reefnode/estimator"
	"reefnode/node/loop"
	"reefnode/node/survey"
	"reefnode/planner"
	"reefnode/sim/study"
	"reefnode/site/geo"
)

var papers = []string{"random-uniform", "random-edge", "max-entropy", "info-gain", "mcts", "smc", "pto"}

// compare runs a study of one model on all cores, and returns its groups.
func (s *scene) compare(model string, planners []string, samples int, distances ...float64) *study.Result {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(runtime.NumCPU()))
	o := study.Defaults()
	o.Scene, o.Starts, o.NoBound, o.Withhold = s.Scene, *starts, true, samples > 0
	o.Models, o.Planners, o.Mission.Samples, o.Distances = []string{model}, planners, samples, distances
	return must(study.Compare(context.Background(), o))
}

func final(g *study.Group) float64 { return float64(g.Final[study.CoverRMSE].Mean) }

// bestOf returns the group of the paper's planners with the least error.
func bestOf(groups []*study.Group) (best *study.Group) {
	for _, g := range groups {
		if slices.Contains(papers, g.Planner) && (best == nil || final(g) < final(best)) {
			best = g
		}
	}
	return best
}

// halving gives the default planner and model half of the paper's effort.
func halving() {
	header("scene", "default, 10 samples and 1,400 m", "paper, 20 samples and 2,800 m", "its best planner")
	for _, s := range scenes() {
		ours, theirs := s.compare("default", []string{"default"}, 10, 1400).Groups[0], bestOf(s.compare("paper", papers, 20, 2800).Groups)
		row(s.name, fmt.Sprintf("%.3f", final(ours)), fmt.Sprintf("%.3f", final(theirs)), theirs.Planner)
	}
}

// reach finds the budget with which the default planner matches each rival's
// error at 4 km, all on the default model with continuous sampling.
func reach() {
	budgets := []float64{2000, 2800, 4000}
	header("scene", "default at 2 km", "2.8 km", "4 km", "best of the paper's at 4 km", "distance to match it", "lawnmower at 4 km", "distance to match it")
	for _, s := range []*scene{lizard(), generated(*firstSeed, 70), generated(*firstSeed+1, 76), generated(*firstSeed+2, 82), replay("samson", 0)} {
		cells, errors := []any{s.name}, []float64{}
		for _, g := range s.compare("default", []string{"default"}, 0, budgets...).Groups {
			cells, errors = append(cells, fmt.Sprintf("%.4f", final(g))), append(errors, final(g))
		}
		match := func(target float64) string {
			i := slices.IndexFunc(errors, func(e float64) bool { return e <= target })
			switch {
			case i < 0:
				return "over 100%"
			case i == 0:
				return "50% or less"
			}
			return fmt.Sprintf("%.0f%%", (budgets[i]-(budgets[i]-budgets[i-1])*(target-errors[i])/(errors[i-1]-errors[i]))/40)
		}
		rivals := s.compare("default", append(papers[2:], "lawnmower"), 0, 4000).Groups
		best, mower := bestOf(rivals), rivals[slices.IndexFunc(rivals, func(g *study.Group) bool { return g.Planner == "lawnmower" })]
		row(append(cells, fmt.Sprintf("%.4f, %s", final(best), best.Planner), match(final(best)), fmt.Sprintf("%.4f", final(mower)), match(final(mower)))...)
	}
}

// watched notes when a planner reads the map, which the default does only to replan.
type watched struct {
	*estimator.Map
	read bool
}

func (w *watched) Joint(candidates, targets []int) []estimator.Joint {
	w.read = true
	return w.Map.Joint(candidates, targets)
}

func processorTime() time.Duration {
	var usage syscall.Rusage
	check(syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// replan times the default planner through a round trip of 4 km, on one reef
// in cells of two sizes.
func replan() {
	header("cells", "set-up and first plan, ms", "median replan, ms", "slowest, ms")
	for _, cell := range []float64{100, 10} {
		s := fine(cell)
		site, noise := s.World.Site, rand.New(rand.NewPCG(1, 18))
		m := &watched{Map: must(estimator.New(site, "default"))}
		mission := survey.DefaultMission()
		mission.Distance = 4000
		o := planner.Options{Name: "default", Step: mission.Step, Start: site.Grid.Project(s.Start), Budget: loop.Budget(mission), Vehicle: loop.VehicleOf(site, mission)}
		o.Recovery = &o.Start
		began := processorTime()
		p := must(planner.New(site, m, o))
		var times []time.Duration
		for r := (planner.Request{From: o.Start, Left: o.Budget}); ; began, m.read = processorTime(), false {
			plan := must(p.Next(r))
			if m.read {
				times = append(times, processorTime()-began)
			}
			if plan.Over {
				break
			}
			r.Left, r.Visited = r.Left.Minus(o.Vehicle.Cost(r.From, r.Heading, plan.Route)), append(r.Visited, plan.Station)
			for _, to := range plan.Route {
				r.Heading = planner.Heading(r.From, to)
				for flown := 0.0; flown < r.From.Distance(to); flown++ {
					at := geo.XY{X: r.From.X + flown*r.Heading.X, Y: r.From.Y + flown*r.Heading.Y}
					if m.AddSpectrum(at, 0, s.Sense(at, noise)) == nil && m.RefitDue() {
						m.Refit()
					}
				}
				r.From = to
			}
		}
		row(len(m.Cells()), times[0].Milliseconds(), quantile(times[1:], 0.5).Milliseconds(), slices.Max(times[1:]).Milliseconds())
	}
}
