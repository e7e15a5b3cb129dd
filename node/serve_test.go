package node_test

import (
	"context"
	"log/slog"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"reefnode/drivers/autopilot"
	"reefnode/drivers/port"
	"reefnode/drivers/spectrometer"
	"reefnode/node"
	"reefnode/node/loop"
	"reefnode/node/survey"
	"reefnode/sim"
	"reefnode/sim/ardusub"
)

// afloat runs a real node against a world over TCP, and calls each after every
// step of the world until the node ends. It returns the survey's records.
func afloat(ctx context.Context, t *testing.T, w *sim.World, o node.Options, do func(*node.Worker, loop.Job) loop.Event, each func()) []survey.Record {
	t.Helper()
	return afloatWith(ctx, t, w, o, do, (*node.Lens).Examine, each)
}

func afloatWith(ctx context.Context, t *testing.T, w *sim.World, o node.Options, do func(*node.Worker, loop.Job) loop.Event,
	examine func(*node.Lens, []byte, time.Duration) loop.Photo, each func(),
) []survey.Record {
	t.Helper()
	linkAt, sensorAt := freeAddress(), freeAddress()
	link, sensor := must(port.Open("tcp-listen:"+linkAt, nil)), must(port.Open("tcp-listen:"+sensorAt, nil))
	defer link.Close()
	defer sensor.Close()
	o.Autopilot, o.Spectrometer, o.Log = "tcp:"+linkAt, spectrometer.Options{URL: "tcp:" + sensorAt}, slog.New(slog.DiscardHandler)
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	ended := make(chan error, 1)
	go func() {
		_, err := node.RunWith(ctx, o, do, examine)
		ended <- err
	}()
	ticker := time.NewTicker(2 * time.Millisecond)
	defer ticker.Stop()
	for {
		select {
		case chunk := <-link.Received():
			w.Vehicle.Receive(chunk.Data)
		case <-ticker.C:
			mavlink, line := w.Step()
			link.Send(mavlink)
			sensor.Send(line)
			each()
		case err := <-ended:
			must(0, err)
			file := must(survey.Open(o.Survey))
			defer file.Close()
			var records []survey.Record
			must(0, file.Replay(0, func(r survey.Record) error { records = append(records, r); return nil }))
			return records
		}
	}
}

func newDive(t *testing.T) (*sim.World, node.Options) {
	s := scene(t, 4)
	o := node.Options{Site: s.Site, Survey: filepath.Join(t.TempDir(), "dive.db"), Mission: survey.DefaultMission(), AutoStart: true}
	o.Mission.Distance, o.Mission.Planner, o.Mission.Step = 5000, "info-gain", 60 // short routes
	return must(sim.NewWorld(s, 1)), o
}

// The worker is held in a refit, with a plan behind it, or in a plan, until the
// vehicle has been seen to obey. Only a loop that does not wait for it can pass.
func TestASafetyEventIsActedOnWhileTheWorkerIsBusy(t *testing.T) {
	t.Parallel()
	for _, inRefit := range []bool{true, false} {
		w, o := newDive(t)
		var busy atomic.Bool
		obeyed := make(chan struct{})
		free := sync.OnceFunc(func() { close(obeyed) })
		defer free()
		plans := 0
		do := func(worker *node.Worker, job loop.Job) loop.Event {
			result := worker.Do(job)
			_, refit := result.(loop.Refitted)
			if _, plan := job.(loop.Plan); plan {
				plans++
			}
			if inRefit && refit && plans > 0 || !inRefit && plans == 2 {
				busy.Store(true)
				<-obeyed
			}
			return result
		}
		still, was := 0, w.Vehicle.Truth()
		records := afloat(t.Context(), t, w, o, do, func() {
			// Once the vehicle has rested at the end of its route, a plan is wanted.
			if still++; !busy.Load() || w.Vehicle.Truth() != was {
				still, was = 0, w.Vehicle.Truth()
			}
			if still == 20 {
				w.Vehicle.Fail(ardusub.Leak)
			}
			if w.Vehicle.Truth().Mode != autopilot.Guided {
				free()
			}
		})
		var alerted, recovering, finished time.Duration
		for _, r := range records {
			if a, ok := r.Body.(*survey.Alert); ok && a.Event == loop.Leaking && a.Action == "surfacing" {
				alerted = r.Time
			} else if p, ok := r.Body.(*survey.PhaseChange); ok && p.Phase == survey.Recovering && !p.Obeyed {
				recovering = r.Time
			} else if ok && p.Phase == survey.Finished && p.Reason == loop.Leaking {
				finished = r.Time
			}
		}
		if alerted == 0 || recovering != alerted || finished == 0 {
			t.Errorf("the leak at %v was acted on at %v, and ended the survey at %v", alerted, recovering, finished)
		}
	}
}

func TestCancellingSendsTheVehicleUpAndCommits(t *testing.T) {
	t.Parallel()
	w, o := newDive(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	records := afloat(ctx, t, w, o, (*node.Worker).Do, func() {
		if w.Distance > 40 {
			cancel()
		}
	})
	var memory loop.Memory
	for _, r := range records {
		memory.Apply(r)
	}
	for range 100 {
		w.Step()
	}
	if truth := w.Vehicle.Truth(); truth.Mode != autopilot.AltHold || truth.Depth > 0.5 || memory.EndReason() != loop.Stopped || memory.Pose.Distance < 35 {
		t.Errorf("the vehicle is %+v, and the file says %s after %.0f m", truth, memory.EndReason(), memory.Pose.Distance)
	}
}
