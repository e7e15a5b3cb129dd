package node

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"reefnode/drivers/autopilot"
	"reefnode/drivers/port"
	"reefnode/node/loop"
	"reefnode/node/survey"
)

// Options configure [Run].
type Options struct {
	Site, Survey string // files
	// URLs. Without a spectrometer the vehicle is flown, and nothing sampled.
	Autopilot, Spectrometer string
	IDs                     autopilot.Options
	// Mission is for a new survey. One that is resumed keeps its own.
	Mission         survey.Mission
	AutoStart       bool
	FollowAutopilot bool // see [Core]
	Log             *slog.Logger
}

// Run runs the node until its survey finishes or ctx is cancelled, and returns
// the survey's state. Cancelling leaves the vehicle to finish its leg and hold,
// and the survey to be resumed.
func Run(ctx context.Context, o Options) (*loop.Memory, error) {
	s, err := openSession(o)
	if err != nil {
		return nil, err
	}
	defer func() {
		if s.file != nil {
			s.file.Close()
		}
	}()
	// The spectrometer goes first, as opening it may take a second, which
	// would leave the autopilot's positions waiting.
	var spectra <-chan port.Chunk
	if o.Spectrometer != "" {
		sensor, err := port.Open(o.Spectrometer, o.Log)
		if err != nil {
			return nil, err
		}
		defer sensor.Close()
		spectra = sensor.Received()
	}
	link, err := port.Open(o.Autopilot, o.Log)
	if err != nil {
		return nil, err
	}
	defer link.Close()
	if err := s.create(o); err != nil {
		return nil, err
	}
	if s.memory.Records > 0 {
		o.Log.Info("resuming", "samples", s.memory.Samples, "distance_m", int(s.memory.Pose.Distance), "phase", s.memory.Phase)
	} else {
		o.Log.Info("new survey; waiting for the autopilot", "file", o.Survey)
	}

	w := &wiring{link: link, log: o.Log, recorder: startRecorder(s.file, o.Log)}
	s.worker.Snapshots = w.recorder.keepSnapshot
	core := NewCore(loop.New(s.site, s.file.Mission, s.memory, o.AutoStart), o.IDs, w)
	core.FollowAutopilot = o.FollowAutopilot
	w.serve(ctx, core, s.worker, spectra)
	return core.Loop.Memory(), errors.Join(w.recorder.close(), s.file.Close())
}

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
	last := time.Now()
	advance := func() {
		now := time.Now()
		core.Advance(now.Sub(last))
		last = now
	}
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
			core.FromSpectrometer(chunk.Data, chunk.Fresh)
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
