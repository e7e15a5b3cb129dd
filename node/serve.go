package node

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"reefnode/drivers/port"
	"reefnode/drivers/spectrometer/attach"
	"reefnode/node/console"
	"reefnode/node/loop"
	"reefnode/node/survey"
)

// wiring is the Sink of a real node.
type wiring struct {
	autopilot *port.Port // nil on a tablet
	line      *line      // nil without a link
	node      *Node
	console   *console.Console // nil without one, as is the watcher
	watcher   *Watcher
	sensor    *attach.Ports // nil without a spectrometer
	darkroom  *darkroom     // nil without a camera
	working   sync.WaitGroup
	recorder  *scribe
	log       *slog.Logger
	alive     func()
	steps     timings    // of the loop
	jobs      []loop.Job // not yet taken by the worker
}

func (w *wiring) Send(data []byte) {
	if w.autopilot != nil {
		w.autopilot.Send(data)
	}
}

func (w *wiring) Queue(job loop.Job) { w.jobs = append(w.jobs, job) }

var levels = [...]slog.Level{loop.Notice: slog.LevelInfo, loop.Warning: slog.LevelWarn, loop.Critical: slog.LevelError}

func (w *wiring) Say(s loop.Say) { w.log.Log(context.Background(), levels[s.Severity], s.Text) }

func (w *wiring) Keep(r survey.Record) { w.recorder.Keep(r) }

// tickEvery is how often the loop is stepped, whatever else happens.
const tickEvery = 100 * time.Millisecond

// stopLimit is the longest that a shutdown waits for the vehicle. Only an ascent
// without a position needs more than a moment, as that needs the node all the way.
const stopLimit = 80 * time.Second

// lingerLimit is the longest that a finished survey waits for the link's members to catch up.
const lingerLimit = 10 * time.Minute

// serve steps the core until its survey is done and told, or ctx is cancelled and the
// vehicle safe. Jobs are done on another goroutine.
func (w *wiring) serve(ctx context.Context, core *Core, worker *Worker, do func(loop.Job) loop.Event) {
	jobs, results := make(chan loop.Job), make(chan loop.Event)
	defer w.node.stop()
	w.working.Go(func() { w.node.work(worker, jobs, results, do, w.console) })

	ticker, progress := time.NewTicker(tickEvery), time.NewTicker(30*time.Second)
	defer ticker.Stop()
	defer progress.Stop()
	// Spectra and frames that queued up before the loop began, or while the process was
	// stalled, were not taken where the vehicle is now. They arrive in a rush,
	// and are dropped.
	const stall, rush = time.Second, 50 * time.Millisecond
	last := time.Now()
	deafUntil, dropped := last.Add(rush), map[int]bool{}
	advance := func() {
		now := time.Now()
		if now.Sub(last) > stall {
			w.log.Warn("the process was stalled; dropping the readings that queued up", "for", now.Sub(last))
			deafUntil = now.Add(rush)
		}
		// The monotonic clock stands while a tablet sleeps. A vehicle never does, and its date may leap.
		if slept := now.Round(0).Sub(last.Round(0)) - now.Sub(last); slept > stall && w.autopilot == nil {
			core.Slept(slept)
		}
		core.Advance(now.Sub(last))
		last = now
	}
	core.Tick() // an autopilot that listens on UDP says nothing until it hears from us
	defer w.watcher.Show()
	defer core.Tally()
	var spectra <-chan attach.Chunk
	if w.sensor != nil {
		spectra = w.sensor.Received()
	}
	cancelled := ctx.Done()
	var overdue <-chan time.Time
	var mavlink <-chan port.Chunk
	if w.autopilot != nil {
		mavlink = w.autopilot.Received()
	}
	var finished time.Time
	over := func() bool {
		if !core.Loop.Done() || core.Settled() {
			return core.Loop.Done()
		}
		if finished.IsZero() {
			finished = time.Now()
			w.log.Info("finished; sending the rest over the link, unless interrupted", "at most", lingerLimit)
		}
		return time.Since(finished) > lingerLimit
	}
	for !over() && (overdue == nil || !core.Loop.Safe()) {
		if w.sensor != nil {
			w.sensor.Flush(core.Sensor)
		}
		w.recorder.prompt(core)
		var offer chan<- loop.Job
		var next loop.Job
		if len(w.jobs) > 0 {
			offer, next = jobs, w.jobs[0]
		}
		frames, examined := w.darkroom.channels()
		before := last
		select {
		case <-cancelled:
			cancelled, overdue = nil, time.After(stopLimit)
			advance()
			core.Handle(loop.Shutdown{})
		case <-overdue:
			w.log.Error("exiting with the vehicle still down")
			return
		case <-w.recorder.refused:
			return
		case offer <- next:
			w.jobs[0], w.jobs = nil, w.jobs[1:]
		case chunk := <-mavlink:
			advance()
			core.FromAutopilot(chunk.Data)
		case chunk := <-w.line.received():
			advance()
			core.FromLink(w.line.Unwrap(chunk.Data))
		case f := <-w.node.onLoop:
			advance()
			f(core)
		case action := <-w.console.Actions():
			advance()
			w.watcher.Act(action)
		case chunk := <-spectra:
			advance()
			deaf := last.Before(deafUntil)
			if !deaf {
				core.FromSpectrometer(chunk.Port, chunk.Data, chunk.Fresh || dropped[chunk.Port])
			}
			dropped[chunk.Port] = deaf
		case frame := <-frames:
			if advance(); !last.Before(deafUntil) {
				w.darkroom.offer(frame, core.Now())
			}
		case photo := <-examined:
			advance()
			w.darkroom.busy = false
			core.Handle(photo)
		case result := <-results:
			advance()
			core.Handle(result)
		case <-ticker.C:
			advance()
			core.Tick()
			w.watcher.Show()
			w.darkroom.report(core)
			w.alive()
		case <-progress.C:
			w.logProgress(core)
		}
		if last.After(before) {
			w.steps.add(last)
		}
	}
}
