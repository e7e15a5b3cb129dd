package node

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"reefnode/drivers/port"
	"reefnode/node/loop"
	"reefnode/node/survey"
)

// wiring is the Sink of a real node.
type wiring struct {
	link     *port.Port
	recorder *recorder
	log      *slog.Logger
	jobs     []loop.Job // not yet taken by the worker
}

func (w *wiring) Send(data []byte)   { w.link.Send(data) }
func (w *wiring) Queue(job loop.Job) { w.jobs = append(w.jobs, job) }
func (w *wiring) Say(text string)    { w.log.Info(text) }

func (w *wiring) Keep(r survey.Record) { w.recorder.keep(r) }

func (w *wiring) serve(ctx context.Context, core *Core, worker *Worker, spectra <-chan port.Chunk) {
	jobs, results := make(chan loop.Job), make(chan loop.Event)
	var working sync.WaitGroup
	stop := make(chan struct{})
	defer working.Wait()
	defer close(stop)
	defer close(jobs)
	working.Go(func() {
		for job := range jobs {
			if result := worker.Do(job); result != nil {
				select {
				case results <- result:
				case <-stop:
				}
			}
		}
	})

	ticker, progress := time.NewTicker(200*time.Millisecond), time.NewTicker(30*time.Second)
	defer ticker.Stop()
	defer progress.Stop()
	// Spectra that queued up before the loop began, or while the process was
	// stalled, were not taken where the vehicle is now. They arrive in a rush,
	// and are dropped.
	const stall, rush = time.Second, 50 * time.Millisecond
	last := time.Now()
	deafUntil, dropped := last.Add(rush), false
	advance := func() {
		now := time.Now()
		if now.Sub(last) > stall {
			w.log.Warn("the process was stalled; dropping the spectra that queued up", "for", now.Sub(last))
			deafUntil = now.Add(rush)
		}
		core.Advance(now.Sub(last))
		last = now
	}
	core.Tick() // an autopilot that listens on UDP says nothing until it hears from us
	for !core.Loop.Done() {
		var offer chan<- loop.Job
		var next loop.Job
		if len(w.jobs) > 0 {
			offer, next = jobs, w.jobs[0]
		}
		select {
		case <-ctx.Done():
			return
		case offer <- next:
			w.jobs[0], w.jobs = nil, w.jobs[1:]
		case chunk := <-w.link.Received():
			advance()
			core.FromAutopilot(chunk.Data)
		case chunk := <-spectra:
			advance()
			deaf := last.Before(deafUntil)
			if !deaf {
				core.FromSpectrometer(chunk.Data, chunk.Fresh || dropped)
			}
			dropped = deaf
		case result := <-results:
			advance()
			core.Handle(result)
		case <-ticker.C:
			advance()
			core.Tick()
		case <-progress.C:
			m := core.Loop.Memory()
			w.log.Info("progress", "samples", m.Samples, "distance_m", int(m.Pose.Distance), "depth_m", float32(m.Pose.Depth))
		}
	}
}
