package main

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"reefnode/estimator"
	"reefnode/estimator/gp"
	"reefnode/planner"
)

type answer struct {
	MS    float64
	Mean  []float32
	Gains []float64

	Metres, RMSE, GivenRMSE float64
}

// ask has peers.py do a task.
func ask(task string, given any) answer { return askScript("peers.py", task, given) }

func askScript(script, task string, given any) (a answer) {
	path := filepath.Join(scratch, "problem.json")
	check(os.WriteFile(path, must(json.Marshal(given)), 0o600))
	peer := exec.Command(*python, script, task, path)
	// A pinned, older set of OpenBLAS kernels would flatter us.
	peer.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "OPENBLAS_") })
	peer.Stderr = os.Stderr
	check(json.Unmarshal(must(peer.Output()), &a))
	return a
}

type regression struct {
	estimator.Problem
	Noise []float32
	Cells []int
	Held  int
}

// regression returns the default model's problem for some random samples.
func (s *scene) regression(samples int) (regression, estimator.Tuning) {
	m, tuning := s.mapOf("default", s.draw(rand.New(rand.NewPCG(1, 14)), samples), estimator.Tuning{})
	r := regression{Problem: m.Problems()[0], Cells: s.scorer.Cells}
	for _, o := range r.Observations {
		r.Noise = append(r.Noise, gp.NoiseVariance(r.Kernel, o.Noise))
	}
	return r, tuning
}

func rms(a, b []float32) float64 {
	sum := 0.0
	for i := range a {
		sum += math.Pow(float64(a[i]-b[i]), 2)
	}
	return math.Sqrt(sum / float64(len(a)))
}

// exact compares our posterior with the dense one under the same kernel. The
// error is in the process's own units, against each cell's noise-free spectrum.
func exact() {
	header("scene", "cells", "samples", "RMSE over the dense process's")
	for _, s := range []*scene{lizard(), generated(*firstSeed, 90), generated(*firstSeed+1, 200)} {
		r, tuning := s.regression(3000)
		truth := must(estimator.New(s.World.Site, "default"))
		truth.Adopt(tuning)
		for _, cell := range s.scorer.Cells {
			_ = truth.AddSpectrum(s.World.Site.Grid.Centre(cell), 0, s.Truth.CellSpectrum(cell)) // unscored if refused
		}
		var want []float32
		r.Cells = nil
		for _, o := range truth.Problems()[0].Observations {
			r.Cells, want = append(r.Cells, o.Point), append(want, o.Values...)
		}
		p := gp.New(r.Layout, r.Kernel)
		p.Observe(r.Observations...)
		row(s.name, len(r.Cells), len(r.Observations), fmt.Sprintf("%.3f", rms(p.Predict(r.Cells).Mean, want)/rms(ask("exact", r).Mean, want)))
	}
}

func quantile(times []time.Duration, q float64) time.Duration {
	slices.Sort(times)
	return times[int(q*float64(len(times)-1))]
}

func ms(d time.Duration) float64 { return d.Seconds() * 1e3 }

// update times adding a sample and having mean and variance everywhere.
func update() {
	header("cells", "held", "reefnode, ms", "scikit-learn refit, ms", "ratio", "NumPy rank-one, ms", "ratio")
	for _, size := range []struct{ side, cells, held int }{{50, 2000, 100}, {146, 20000, 1000}, {146, 20000, 3000}} {
		r, _ := generated(*firstSeed, size.side).regression(size.held + 100)
		r.Held = size.held
		// The peers need the sampled cells to be among those predicted.
		sampled := map[int]bool{}
		for _, o := range r.Observations {
			sampled[o.Point] = true
		}
		spare := len(r.Cells) - size.cells
		r.Cells = slices.DeleteFunc(slices.Clone(r.Cells), func(cell int) bool {
			drop := spare > 0 && !sampled[cell]
			if drop {
				spare--
			}
			return drop
		})
		p := gp.New(r.Layout, r.Kernel)
		p.Observe(r.Observations[:r.Held]...)
		watch := p.Watch(r.Cells)
		watch.Predict()
		var times []time.Duration
		for _, o := range r.Observations[r.Held:] {
			start := time.Now()
			p.Observe(o)
			watch.Predict()
			times = append(times, time.Since(start))
		}
		ours, refit, rankOne := ms(quantile(times, 0.5)), ask("refit", r), ask("rank_one", r)
		if apart := max(rms(refit.Mean, rankOne.Mean), rms(refit.Mean, watch.Predict().Mean)); apart > 0.1 {
			panic(fmt.Sprintf("the three posteriors are %g apart", apart))
		}
		row(len(r.Cells), r.Held, fmt.Sprintf("%.2f", ours),
			fmt.Sprintf("%.0f", refit.MS), fmt.Sprintf("%.0f", refit.MS/ours), fmt.Sprintf("%.2f", rankOne.MS), fmt.Sprintf("%.1f", rankOne.MS/ours))
	}
}

// reference checks the paper's model, and information gain, against the
// independent NumPy version that comes with the public data.
func reference() {
	header("scene", "samples", "RMS difference of features", "greatest relative difference of gain")
	for _, s := range []*scene{lizard(), replay("samson", 0)} {
		for _, count := range []int{20, 400} {
			m, _ := s.mapOf("paper", s.draw(rand.New(rand.NewPCG(1, 15)), count), estimator.Tuning{})
			cells, candidates := estimator.Thin(m.Cells(), 400), estimator.Thin(m.Cells(), 50)
			joints := m.Joint(candidates, cells)
			var noise []float32
			for _, j := range joints {
				noise = append(noise, j.Noise)
			}
			theirs := ask("reference", map[string]any{
				"Script":   filepath.Join(*dataDir, "..", "reference", "paper_method.py"),
				"Problems": m.Problems(), "Noise": noise, "Cells": cells, "Candidates": candidates,
			})
			worst := 0.0
			for i, gain := range planner.Gains(joints) {
				worst = max(worst, math.Abs(gain-theirs.Gains[i])/slices.Max(theirs.Gains))
			}
			row(s.name, count, fmt.Sprintf("%.0e", rms(m.Features(cells).Mean, theirs.Mean)), fmt.Sprintf("%.0e", worst))
		}
	}
}

// kernels runs the vector kernels' own benchmark, which times the plain Go
// version beside each.
func kernels() {
	header("kernel", "times plain Go")
	out := must(exec.Command("go", "test", "-run", "^$", "-bench", ".", "-benchtime", "200ms", "-cpu", "1", "reefnode/internal/vec").Output())
	for line := range strings.Lines(string(out)) {
		fields := strings.Fields(line)
		if i := slices.Index(fields, "x-plain"); i > 0 {
			row(strings.TrimPrefix(fields[0], "Benchmark"), fields[i-1])
		}
	}
}
