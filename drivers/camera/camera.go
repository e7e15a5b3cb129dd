package camera

import (
	"context"
	"fmt"
	"hash/maphash"
	"log/slog"
	"maps"
	"sync"
	"time"

	"reefnode/internal/still"
)

// The kinds of frame that are skipped.
const (
	Corrupt   = "corrupt frames"
	Oversized = "oversized frames"
	Repeated  = "repeated frames"
	Late      = "late frames"
)

// Frame is a picture, and when it came.
type Frame = still.Frame

// Options configure a [Camera].
type Options struct {
	URL string
	// Every is how often a server of stills is asked for one.
	Every time.Duration
	// Patient keeps trying a camera that is not there at first.
	Patient bool
	Log     *slog.Logger

	// silence is how long a connection may give nothing; default 10 s.
	silence time.Duration
}

// source delivers frames until it fails or ctx ends. It calls ready once it
// knows that there is a camera.
type source func(ctx context.Context, c *Camera, ready func()) error

// Camera is an open camera.
type Camera struct {
	Options
	frames chan Frame
	cancel context.CancelFunc
	done   chan struct{}

	seed maphash.Seed
	last uint64 // the hash of the last frame

	mu      sync.Mutex
	skipped map[string]int
}

// Open starts a camera. Unless it is Patient, it fails if there is none.
func Open(ctx context.Context, o Options) (*Camera, error) {
	a, err := Parse(o.URL)
	if err != nil {
		return nil, err
	}
	switch {
	case a.Web != nil:
		return start(ctx, o, a, fetch(a.Web))
	case a.Folder != "":
		return start(ctx, o, a, watch(a.Folder))
	}
	return start(ctx, o, a, capture(a, openDevice))
}

func start(ctx context.Context, o Options, a Address, read source) (*Camera, error) {
	if o.silence == 0 {
		o.silence = 10 * time.Second
	}
	c := &Camera{Options: o, frames: make(chan Frame, 1), done: make(chan struct{}), seed: maphash.MakeSeed(), skipped: map[string]int{}}
	// It outlives ctx, as a node that is told to stop still has a vehicle to bring up.
	life, cancel := context.WithCancel(context.WithoutCancel(ctx))
	c.cancel = cancel
	first := make(chan error, 1)
	go c.run(life, a, read, first)
	if o.Patient {
		return c, nil
	}
	var err error
	select {
	case err = <-first:
	case <-ctx.Done():
		err = ctx.Err()
	}
	if err != nil {
		c.Close()
		return nil, fmt.Errorf("camera %s: %w", a, err)
	}
	return c, nil
}

func (c *Camera) run(ctx context.Context, a Address, read source, first chan<- error) {
	defer close(c.done)
	const soonest, latest = 100 * time.Millisecond, 2 * time.Second
	var once sync.Once
	var down bool
	for pause := soonest; ; pause = min(2*pause, latest) {
		err := read(ctx, c, func() {
			once.Do(func() { first <- nil })
			if down {
				c.Log.Info("the camera is back", "camera", a.String())
			}
			down, pause = false, soonest
		})
		quiet := down || ctx.Err() != nil
		once.Do(func() { first <- err; quiet = quiet || !c.Patient })
		if down = true; !quiet {
			c.Log.Warn("no camera; trying again", "camera", a.String(), "cause", err)
		}
		if !sleep(ctx, pause) {
			return
		}
	}
}

// sleep reports whether ctx outlasted the pause.
func sleep(ctx context.Context, pause time.Duration) bool {
	select {
	case <-ctx.Done():
	case <-time.After(pause):
	}
	return ctx.Err() == nil
}

// deliver puts a frame in the place of any that is waiting. A sensor's noise
// makes every picture differ, so the same bytes again mean that it has stuck.
func (c *Camera) deliver(f Frame) {
	hash := maphash.Bytes(c.seed, f.Data)
	if hash == c.last {
		c.skip(Repeated)
		return
	}
	c.last = hash
	select {
	case <-c.frames:
	default:
	}
	c.frames <- f
}

func (c *Camera) skip(kind string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.skipped[kind]++
}

// Frames holds the latest frame, if it has not been taken.
func (c *Camera) Frames() <-chan Frame { return c.frames }

// Skipped counts the frames that were of no use, by kind.
func (c *Camera) Skipped() map[string]int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return maps.Clone(c.skipped)
}

// Close stops the camera. It does not wait long for a source that is stuck in
// the kernel, as on a lost network share.
func (c *Camera) Close() {
	c.cancel()
	select {
	case <-c.done:
	case <-time.After(2 * time.Second):
	}
}
