package main

import (
	"bytes"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"slices"
	"time"

	"reefnode/node"
	"reefnode/node/loop"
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

// restart times run from the start of its process to its first waypoint on the
// wire, resuming a survey of 100,000 samples on Lizard in mid-dive.
func restart() {
	s := lizard()
	steering := []survey.Record{{Body: &survey.Pose{At: s.Start}}, {Body: &survey.PhaseChange{Phase: survey.Steering, At: s.Start}}}
	path := s.survey(100_000, steering...)
	change := func(do func(*survey.File, *node.Worker, loop.Memory)) []byte {
		file := must(survey.Resume(path))
		worker, memory, err := node.Restore(s.World.Site, file)
		check(err)
		do(file, worker, memory)
		check(file.Close())
		return must(os.ReadFile(path))
	}
	bare := change(func(f *survey.File, w *node.Worker, _ loop.Memory) {
		check(f.Append([]survey.Record{{Body: &survey.Refit{Tuning: w.Map.Refit()}}}))
	})
	snapped := change(func(f *survey.File, w *node.Worker, m loop.Memory) {
		w.Snapshots = func(s survey.Snapshot) { check(f.Keep(s)) }
		w.Do(loop.Snapshot{Memory: m})
	})
	header("from", "to the first heartbeat, ms", "to the first waypoint, ms")
	for i, file := range [][]byte{bare, snapped} {
		var alive, steers []time.Duration
		for range 7 {
			a, b := s.dive().resume(file)
			alive, steers = append(alive, a), append(steers, b)
		}
		row([]string{"a full replay", "its snapshot"}[i], slices.Min(alive).Milliseconds(), slices.Min(steers).Milliseconds())
	}
}

// resume runs a copy of a survey as the service does, and listens on the autopilot's wire.
// hil is hurried, so that the wait for its next heartbeat does not count.
func (d *dive) resume(file []byte) (alive, steers time.Duration) {
	copied := must(os.Create(d.in("survey-0001-000000.db")))
	must(copied.Write(file))
	check(copied.Sync())
	check(copied.Close())
	d.launch("--speedup", "200")
	defer d.land()
	tap, hil := must(net.Listen("tcp", "127.0.0.1:0")), d.autopilot
	defer tap.Close()
	d.autopilot = tap.Addr().String()
	run, began := d.node("--survey-dir", d.dir), time.Now()
	check(run.Start())
	defer end(run)
	defer time.AfterFunc(time.Minute, func() { tap.Close(); _ = run.Process.Kill() }).Stop()
	from, to := must(tap.Accept()), must(net.Dial("tcp", hil))
	defer from.Close()
	defer to.Close()
	go io.Copy(from, to)                  //nolint:errcheck // it ends with the connections
	const command = "\x49\x00\x00" // MISSION_ITEM_INT, as which a waypoint is sent
	for frame := make([]byte, 300); !bytes.Equal(frame[7:10], []byte(command)); {
		must(io.ReadFull(from, frame[:12]))
		must(io.ReadFull(from, frame[12:][:frame[1]]))
		must(to.Write(frame[:12+int(frame[1])]))
		if alive == 0 {
			alive = time.Since(began)
		}
	}
	return alive, time.Since(began)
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
