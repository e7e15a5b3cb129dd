package main

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	"reefnode/node"
	"reefnode/node/survey"
)

// survey writes a survey that holds some samples, as ten seconds' commits, and then any last records.
func (s *scene) survey(held int, last ...survey.Record) string {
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
	check(file.Append(last))
	return path
}

// memory reports the peak resident memory of run, as it flies 3 km with hil
// and spectra at 10 Hz. The large survey starts with 100,000 samples, each in a
// cell of its own.
func memory() {
	header("site", "cells", "samples held at the start", "peak, MB")
	for _, c := range []struct {
		*scene
		held int
	}{{lizard(), 0}, {fine(10), 100_000}} {
		d, path := c.dive(), c.survey(c.held)
		run := d.node(append(d.sensing("--speedup", "50", "--lockstep"), "--survey", path, "--clock", "autopilot")...)
		defer d.land()
		check(run.Start())
		peak := highWater(run.Process.Pid)
		check(run.Wait())
		d.land()
		file := must(survey.Open(path))
		if file.Len() < uint64(c.held+25_000) {
			panic("the survey was cut short")
		}
		check(file.Close())
		row(c.name, len(c.World.Site.MappedCells()), c.held, fmt.Sprintf("%.0f", peak))
	}
}

// footprint reports the binary's size, and run's share of one core while it steers
// on Lizard in real time with spectra at 10 Hz: start-up and every plan included.
func footprint() {
	const span = 90 * time.Second
	d := lizard().dive()
	run := d.node(append(d.sensing(), "--survey", d.in("dive.db"), "--distance", "3000")...)
	defer d.land()
	check(run.Start())
	time.Sleep(span)
	end(run)
	file := must(survey.Open(d.in("dive.db")))
	defer file.Close()
	_, m, err := node.Restore(d.World.Site, file)
	if check(err); m.Phase != survey.Steering {
		panic("it was not steering")
	}
	used := run.ProcessState.UserTime() + run.ProcessState.SystemTime()
	header("binary, MB", "seconds", "samples", "share of one core")
	row(fmt.Sprintf("%.1f", float64(must(os.Stat(*binary)).Size())/1e6), span.Seconds(), m.Samples, fmt.Sprintf("%.1f%%", 100*used.Seconds()/span.Seconds()))
}

var onboardMeasurements = []measurement{
	{"restart", restart},
	{"memory", memory},
	{"footprint", footprint},
	{"kills", kills},
	{"soak", soak},
}
