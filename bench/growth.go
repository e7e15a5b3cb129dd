package main

import (
	"bufio"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"reefnode/drivers/spectrometer"
	"reefnode/estimator"
	"reefnode/node/survey"
	"reefnode/prepare"
	"reefnode/sim"
	"reefnode/sim/reef"
)

// fine prepares a generated reef of 10 km in cells of any size, so that one
// truth serves sites of very different cell counts.
func fine(cell float64) *scene {
	dir := filepath.Join(scratch, "large")
	if large == nil {
		large = reef.Generate(*firstSeed, 340)
		check(os.Mkdir(dir, 0o700))
		check(large.Write(dir))
	}
	in := func(name string) string { return filepath.Join(dir, name) }
	o := prepare.Defaults()
	o.Priors, o.Depth, o.Library, o.Cell, o.Out = []string{in(reef.PriorFile)}, in(reef.DepthFile), in(reef.LibraryFile), cell, in(fmt.Sprint(cell, ".site"))
	_, _, err := prepare.Run(context.Background(), o)
	check(err)
	s := sim.DefaultScene()
	s.Site, s.TruthCover, s.TruthSpectra, s.Start = o.Out, in(reef.CoverFile), in(reef.SpectraFile), large.Start
	return load("generated", s)
}

var large *reef.Reef

// flat times one sample, from its spectrum to an updated posterior at its cell,
// with few and with many held, each in a cell of its own.
func flat() {
	header("held", "median, µs", "p99, µs")
	s := fine(10)
	samples := s.draw(rand.New(rand.NewPCG(1, 16)), 102_000)
	for _, held := range []int{1000, 100_000} {
		var times []time.Duration
		// In rounds, so that the number held stays near what is stated.
		for round := range 10 {
			m, _ := s.mapOf("default", samples[:held], estimator.Tuning{})
			m.Cover(m.Cells()[:1])
			for _, x := range samples[100_000+200*round:][:200] {
				cell, _ := s.World.Site.Grid.Index(x.at)
				start := time.Now()
				check(m.AddSpectrum(x.at, 0, x.spectrum))
				m.Cover([]int{cell})
				times = append(times, time.Since(start))
			}
		}
		row(held, quantile(times, 0.5).Microseconds(), quantile(times, 0.99).Microseconds())
	}
}

// scaling times the map command, through the binary, on one core.
func scaling() {
	header("cells", "samples", "seconds")
	for _, cell := range []float64{100, 10 * math.Sqrt(10), 10} {
		s := fine(cell)
		for _, count := range []int{100, 1000, 10_000, 100_000} {
			table := filepath.Join(scratch, "samples.csv")
			s.writeTable(table, count)
			least := math.Inf(1)
			for range 3 {
				command := exec.Command(*binary, "map", s.Scene.Site, "--spectra", table, "--out", filepath.Join(scratch, "map"))
				command.Env = append(os.Environ(), "GOMAXPROCS=1")
				start := time.Now()
				check(command.Run())
				least = min(least, time.Since(start).Seconds())
			}
			row(len(s.scorer.Cells), count, fmt.Sprintf("%.2f", least))
		}
	}
}

// many is draw, going round the cells again if there are too few.
func (s *scene) many(count int) (samples []sample) {
	for rng := rand.New(rand.NewPCG(1, 17)); len(samples) < count; {
		samples = append(samples, s.draw(rng, count-len(samples))...)
	}
	return samples
}

func (s *scene) writeTable(path string, count int) {
	f := must(os.Create(path))
	defer f.Close()
	w := bufio.NewWriter(f)
	fmt.Fprintf(w, "lat,lon,%s,\n", strings.Join(strings.Fields(strings.Trim(fmt.Sprint(s.World.Site.Spectral.Wavelengths), "[]")), ","))
	for _, x := range s.many(count) {
		at := s.World.Site.Grid.Unproject(x.at)
		fmt.Fprintf(w, "%.8f,%.8f,%s", at.Lat, at.Lon, spectrometer.AppendLine(nil, x.spectrum))
	}
	check(w.Flush())
}

// memory reports the peak resident memory of run, as it flies 3 km with hil
// and spectra at 10 Hz. The large survey starts with 100,000 samples, each in a
// cell of its own. It reads Linux's /proc.
func memory() {
	header("site", "cells", "samples held at the start", "peak, MB")
	for _, c := range []struct {
		*scene
		held int
	}{{lizard(), 0}, {fine(10), 100_000}} {
		path := filepath.Join(scratch, c.name+".db")
		mission := survey.DefaultMission()
		mission.Distance = 3000
		file := must(survey.Create(path, survey.Header{Mission: mission}, c.SiteFile))
		var records []survey.Record
		for _, x := range c.many(c.held) {
			records = append(records, survey.Record{Body: &survey.Sample{At: c.World.Site.Grid.Unproject(x.at), Spectrum: x.spectrum}})
			if len(records) == 100 {
				check(file.Append(records))
				records = nil
			}
		}
		check(file.Close())

		link, sensor := filepath.Join(scratch, "autopilot"), filepath.Join(scratch, "spectrometer")
		hil := exec.Command(*binary, "hil", c.Scene.Site, "--truth-cover", c.TruthCover, "--truth-spectra", c.TruthSpectra, "--start", c.Start.String(),
			"--autopilot", "pty:"+link, "--spectrometer", "pty:"+sensor, "--rate", "10", "--speedup", "50")
		ready := bufio.NewScanner(must(hil.StderrPipe()))
		check(hil.Start())
		for ready.Scan() && !strings.Contains(ready.Text(), "GUIDED") {
			continue
		}
		run := exec.Command(*binary, "run", c.Scene.Site, "--survey", path, "--autopilot", "serial:"+link+":115200",
			"--spectrometer", "serial:"+sensor+":115200", "--auto-start", "--clock", "autopilot")
		check(run.Start())
		peak := highWater(run.Process.Pid)
		check(run.Wait())
		check(hil.Process.Signal(os.Interrupt))
		check(hil.Wait())
		if file = must(survey.Open(path)); file.Len() < uint64(c.held+25_000) {
			panic("the survey was cut short")
		}
		check(file.Close())
		row(c.name, len(c.World.Site.MappedCells()), c.held, fmt.Sprintf("%.0f", peak))
	}
}

// highWater follows a process to its end, and returns its peak in MB. The
// figure from wait would count this process too, from which it was forked.
func highWater(pid int) (mb float64) {
	pattern := regexp.MustCompile(`VmHWM:\s*(\d+)`)
	for {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
		match := pattern.FindSubmatch(status)
		if match == nil {
			return mb * 1024 / 1e6
		}
		must(fmt.Sscan(string(match[1]), &mb))
		time.Sleep(5 * time.Millisecond)
	}
}
