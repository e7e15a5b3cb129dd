package node

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"reefnode/drivers/autopilot"
	"reefnode/drivers/port"
	"reefnode/drivers/spectrometer"
	"reefnode/drivers/spectrometer/attach"
	"reefnode/node/console"
	"reefnode/node/loop"
	"reefnode/node/survey"
)

// Options configure [Run].
type Options struct {
	Site, Survey string // files
	// SurveyDir, with no Survey, is a folder whose newest survey goes on, or gets a successor.
	SurveyDir string
	From      []string // earlier surveys, for a new one to start from
	Autopilot string   // URL; a tablet has none
	Link      LineOptions
	Console   *console.Options // nil for none
	// Each of Attach is called before a new survey is created. The node calls stop as it ends.
	Attach []func(*Node) (stop func(), err error)
	// With a URL for neither sensor the vehicle is flown, and nothing sampled.
	Spectrometer spectrometer.Options
	Camera       CameraOptions
	IDs          autopilot.Options
	// Mission is for a new survey. One that is resumed keeps its own.
	Mission            survey.Mission
	AutoStart, Passive bool        // see [loop.Options]
	FreshArming        bool        // likewise
	Diver              *loop.Diver // a tablet's; nil on a vehicle
	FollowAutopilot    bool        // see [Core]
	Alive              func()      // if set, it is called ten times a second while the loop turns, and must not block
	Log                *slog.Logger

	// hurried lets a survey in mid-dive be steered while its file is being checked.
	hurried bool
	// live is what such a start had come to, when its file was refused after all.
	live *loop.Memory
}

// Run runs the node until its survey finishes or ctx is cancelled, and returns
// the survey's state. Cancelling first sends up a vehicle that the node is
// steering, and leaves the survey to be resumed.
func Run(ctx context.Context, o Options) (*loop.Memory, error) {
	o.hurried = true
	memory, err := run(ctx, o, (*Worker).Do, (*Lens).Examine)
	if errors.Is(err, errRefused) {
		o.hurried, o.live = false, memory
		return run(ctx, o, (*Worker).Do, (*Lens).Examine)
	}
	return memory, err
}

func run(ctx context.Context, o Options, do func(*Worker, loop.Job) loop.Event, examine func(*Lens, []byte, time.Duration) loop.Photo) (*loop.Memory, error) {
	if o.Alive == nil {
		o.Alive = func() {}
	}
	s, err := takeUp(&o)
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
	w := &wiring{log: o.Log, alive: o.Alive}
	if w.console, err = s.openConsole(o); err != nil {
		return nil, err
	}
	defer w.console.Close()
	// The spectrometer goes first, as opening it may take a second, which
	// would leave the autopilot's positions waiting.
	sensor, err := spectrometer.New(o.Spectrometer, s.site.Spectral)
	if err != nil {
		return nil, err
	}
	if o.Spectrometer.URL != "" {
		if w.sensor, err = attach.Open(ctx, o.Spectrometer, s.site.Spectral, s.file != nil, o.Log); err != nil {
			return nil, err
		}
		defer w.sensor.Close()
	}
	if s.lens != nil {
		if w.darkroom, err = openDarkroom(ctx, o, s.file != nil); err != nil {
			return nil, err
		}
		defer w.darkroom.close()
	}
	if o.Link.URL != "" {
		if w.line, err = openLine(o.Link, open, o.Log); err != nil {
			return nil, err
		}
		defer w.line.port.Close()
	}
	detach, err := w.attach(s, o)
	if err != nil {
		return nil, err
	}
	defer detach()
	if o.Autopilot != "" {
		if w.autopilot, err = open(o.Autopilot, o.Log); err != nil {
			return nil, err
		}
		defer w.autopilot.Close()
	}
	if err := s.create(o); err != nil {
		return nil, err
	}
	w.console.Announce()
	s.announce(o)

	w.recorder = startScribe(s.file)
	for _, r := range s.amends {
		w.recorder.Keep(r)
	}
	s.worker.Snapshots = w.recorder.KeepSnapshot
	options := loop.Options{AutoStart: o.AutoStart, FreshArming: o.FreshArming, Passive: o.Passive, Spectrometer: w.sensor != nil, Diver: o.Diver}
	if s.lens != nil {
		options.Camera = o.Camera.Camera
		options.Camera.Watched, options.Camera.Alone = true, w.sensor == nil
	}
	core := NewCore(loop.New(s.site, s.file.Mission, s.memory, options), o.IDs, sensor, w)
	core.FollowAutopilot, core.KeepCounts = o.FollowAutopilot, o.Spectrometer.Calibration != ""
	if s.lens != nil {
		w.darkroom.start(func(file []byte, instant time.Duration) loop.Photo { return examine(s.lens, file, instant) }, s.file, o)
		core.Store, core.Skipped = w.darkroom.keep, w.darkroom.skipped
	}
	w.watch(core, s, o)
	if w.line != nil {
		if err := w.line.join(core, s, o, w.recorder); err != nil {
			return nil, errors.Join(err, w.recorder.close())
		}
	}
	s.lighten()
	// The records are committed before any job that is still running is waited for.
	defer s.worker.Close()
	defer w.working.Wait()
	w.serve(ctx, core, s.worker, func(job loop.Job) loop.Event { return do(s.worker, job) })
	memory := core.Loop.Memory()
	if err = errors.Join(w.recorder.close(), s.file.Close()); err == nil && strings.HasPrefix(memory.Reason, loop.CannotFly) {
		err = fmt.Errorf("%s: %s", o.Survey, memory.Reason)
	}
	return memory, err
}

// takeUp opens a session to write to. Where a survey cannot go on, its vehicle is seen to first.
func takeUp(o *Options) (*session, error) {
	s, err := openSession(o)
	if err == nil && s.file != nil && (!o.hurried || !s.memory.Commanding()) {
		if err = s.file.Reopen(); err != nil {
			s.file.Close()
		}
		if err != nil && !errors.Is(err, survey.ErrInUse) {
			s.wreck = &wreck{error: err, last: phaseOf(&s.memory), budgeted: s.header.Mission.Budgeted(), sure: !s.header.Mission.Budgeted()}
		}
	}
	if s.wreck == nil {
		return s, err
	}
	if o.live != nil {
		s.wreck.last = phaseOf(o.live) // it may have seen a takeover
	}
	// A node that stood by would keep the autopilot's failsafe from acting.
	if unheard := s.wreck.rescue(s.site, *o); unheard != nil {
		return nil, fmt.Errorf("%w; and %w", cmp.Or(err, s.wreck.error), unheard)
	}
	if err == nil {
		o.Log.Error("beginning the next survey", "cause", s.wreck.error)
	}
	return s, err
}

func (s *session) announce(o Options) {
	switch {
	case s.memory.Time > 0:
		o.Log.Info("resuming", "samples", s.memory.Samples, "distance_m", int(s.memory.Pose.Distance), "phase", s.memory.Phase)
	case o.Autopilot == "":
		o.Log.Info("new survey", "file", o.Survey)
	default:
		o.Log.Info("new survey; waiting for the autopilot", "file", o.Survey)
	}
	if s.lens != nil && s.site.Image == nil {
		o.Log.Info("the site has no image model: photos are kept, for export --image-model", "folder", survey.AlbumDir(o.Survey))
	}
	switch phase := s.memory.Phase; {
	case o.Autopilot == "":
	case o.Passive:
		o.Log.Info("mapping only: the node is passive")
	case !s.file.Mission.Budgeted():
		o.Log.Info("mapping only: steering needs a budget and a start order")
	case phase == survey.Standby && !o.AutoStart:
		o.Log.Info("mapping only, until a start order")
	case phase == survey.Released:
		o.Log.Info("mapping only, until a new start order; --auto-start acts once a survey", "released", s.memory.Reason)
	}
}
