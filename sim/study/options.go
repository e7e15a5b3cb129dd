package study

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"reefnode/estimator"
	"reefnode/node/survey"
	"reefnode/planner"
	"reefnode/sim"
)

// The paper's protocol.
const (
	paperStarts  = 49
	paperSamples = 20
	paperModel   = "paper"
)

// mostRuns bounds a study's memory: every run's curve is held to the end.
const mostRuns = 200_000

const mostSamples = 1_000_000

// Options describe a study. Begin with [Defaults].
type Options struct {
	// Scene's Start, unless zero, picks the body of water to spread the starts over.
	sim.Scene
	// Mission is what all runs share. Its planner, model and distance are not
	// read. With no Samples and no Distances, runs take the paper's 20 samples.
	Mission survey.Mission

	Planners  []string  // nil for all that need nothing more, and fixed if there are stations
	Models    []string  // nil for all
	Distances []float64 // budgets in metres, each flown apart
	Starts    int
	// Unconstrained lets all mapped water be flown, however shallow.
	Unconstrained bool
	// Withhold leaves the paper model's training cells unscored even if that
	// model is not flown, so that two studies can be compared.
	Withhold bool
	NoBound  bool // leave out the all-cells bound

	// Progress, unless nil, is called as each run ends, one call at a time.
	// Of done, resumed were done before.
	Progress func(done, resumed, total int)
}

// Defaults is the paper's protocol, with no files.
func Defaults() Options {
	o := Options{Scene: sim.DefaultScene(), Mission: survey.DefaultMission(), Starts: paperStarts}
	o.Mission.OpenEnded = true
	return o
}

// settled fills in what was left out, and puts the lists in one order, so that
// the order of flags does not make another study.
func (o Options) settled() Options {
	if o.Planners == nil {
		o.Planners = slices.DeleteFunc(planner.Names(), func(name string) bool {
			return name == "exec" || name == "fixed" && o.Mission.Stations == nil
		})
	}
	if o.Models == nil {
		o.Models = estimator.Models
	}
	o.Planners, o.Models = ordered(o.Planners, planner.Names()), ordered(o.Models, estimator.Models)
	o.Distances = slices.Compact(slices.Sorted(slices.Values(o.Distances)))
	if o.Distances == nil && o.Mission.Samples == 0 {
		o.Mission.Samples = paperSamples
	}
	o.Withhold = o.Withhold || slices.Contains(o.Models, paperModel)
	return o
}

// ordered returns each name once: those of known in its order, then the rest.
func ordered(names, known []string) []string {
	var all []string
	for _, name := range slices.Concat(known, slices.Sorted(slices.Values(names))) {
		if slices.Contains(names, name) && !slices.Contains(all, name) {
			all = append(all, name)
		}
	}
	return all
}

// Validate names the first setting that is out of range, by its flag.
func (o Options) Validate() error {
	o = o.settled()
	m := o.Mission
	switch {
	case len(o.Planners) == 0 || len(o.Models) == 0:
		return errors.New("give at least one --planner and one --model")
	case m.Samples > mostSamples:
		return fmt.Errorf("--samples must be at most %d", mostSamples)
	case o.Starts < 1:
		return errors.New("--starts must be at least 1")
	case o.Starts > mostRuns/(len(o.Planners)*len(o.Models)*max(1, len(o.Distances))):
		return fmt.Errorf("a study has at most %d runs: give fewer --starts", mostRuns)
	case slices.ContainsFunc(o.Distances, func(d float64) bool { return !(d > 0) || math.IsInf(d, 0) }):
		return errors.New("--distance must be a length in metres, above 0")
	case m.Stations != nil && !slices.Contains(o.Planners, "fixed"):
		return errors.New("--stations needs --planner fixed")
	case (m.FocusClasses != nil || m.FocusRegions != nil) && !slices.Contains(o.Planners, "default"):
		return errors.New("--focus-class and --focus-region need the default planner")
	}
	for _, name := range o.Planners {
		if err := missionOf(m, Setting{Planner: name}, 0).Validate(); err != nil {
			return err
		}
	}
	return o.Scene.Validate()
}

// missionOf returns the mission of one run. All the runs from a start share a seed.
func missionOf(m survey.Mission, s Setting, start int) survey.Mission {
	m.Planner, m.Model, m.Distance, m.Seed = s.Planner, s.Model, s.Distance, m.Seed+uint64(start)
	if s.Planner != "fixed" {
		m.Stations = nil
	}
	if s.Planner != "default" {
		m.FocusClasses, m.FocusRegions = nil, nil
	}
	return m
}
