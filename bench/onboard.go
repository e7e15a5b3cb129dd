package main

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"reefnode/node"
	"reefnode/node/loop"
	"reefnode/node/survey"
)

// survey writes a survey in standby that holds some samples, and returns its path.
func (s *scene) survey(held int) string {
	path := filepath.Join(must(os.MkdirTemp(scratch, "survey")), "dive.db")
	mission := survey.DefaultMission()
	mission.Distance = 3000
	file := must(survey.Create(path, survey.Header{Mission: mission}, s.SiteFile))
	defer file.Close()
	var records []survey.Record
	for _, x := range s.many(held) {
		records = append(records, survey.Record{Body: &survey.Sample{At: s.World.Site.Grid.Unproject(x.at), Spectrum: x.spectrum}})
		if len(records) == 100 {
			check(file.Append(records))
			records = nil
		}
	}
	return path
}

// restart times rebuilding the node's state from 100,000 samples on Lizard.
func restart() {
	header("from", "ms")
	s := lizard()
	file := must(survey.Resume(s.survey(100_000)))
	defer file.Close()
	for _, from := range []string{"the log", "a snapshot"} {
		start := time.Now()
		worker, memory, err := node.Restore(s.World.Site, file)
		check(err)
		row(from, time.Since(start).Milliseconds())
		worker.Snapshots = func(s survey.Snapshot) { check(file.Keep(s)) }
		worker.Do(loop.Snapshot{Memory: memory})
	}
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
		path := c.survey(c.held)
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
		file := must(survey.Open(path))
		if file.Len() < uint64(c.held+25_000) {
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

var onboardMeasurements = []measurement{
	{"restart", restart},
	{"memory", memory},
}
