package node

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"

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
	// On deck a missing device is a mistake to report. In mid-dive it must not
	// keep the node from bringing the vehicle home.
	open := port.Open
	if s.file != nil {
		open = port.Await
	}
	// The spectrometer goes first, as opening it may take a second, which
	// would leave the autopilot's positions waiting.
	var spectra <-chan port.Chunk
	if o.Spectrometer != "" {
		sensor, err := open(o.Spectrometer, o.Log)
		if err != nil {
			return nil, err
		}
		defer sensor.Close()
		spectra = sensor.Received()
	}
	link, err := open(o.Autopilot, o.Log)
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
	if s.memory.Phase == survey.Standby && (!o.AutoStart || !s.file.Mission.Budgeted()) {
		o.Log.Info("mapping only: steering needs a budget and --auto-start")
	}

	w := &wiring{link: link, log: o.Log, recorder: startRecorder(s.file, o.Log)}
	s.worker.Snapshots = w.recorder.keepSnapshot
	core := NewCore(loop.New(s.site, s.file.Mission, s.memory, o.AutoStart), o.IDs, w)
	core.FollowAutopilot = o.FollowAutopilot
	w.serve(ctx, core, s.worker, spectra)
	memory := core.Loop.Memory()
	if err = errors.Join(w.recorder.close(), s.file.Close()); err == nil && strings.HasPrefix(memory.Reason, loop.CannotFly) {
		err = fmt.Errorf("%s: %s", o.Survey, memory.Reason)
	}
	return memory, err
}
