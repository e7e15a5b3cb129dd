package node

import (
	"context"
	"errors"
	"slices"
	"sync"

	"reefnode/node/console"
	"reefnode/node/loop"
	"reefnode/node/survey"
	"reefnode/site"
)

// Node is a running process, as its attachments see it. Its methods may be called
// from any goroutine; the caller waits its turn, and the loop never waits for a caller.
type Node struct {
	// Site loses its prior once every attachment has been made.
	Site    *site.Site
	Mission survey.Mission
	Origin  uint64
	Resumed bool // the survey was begun by an earlier process

	onLoop  chan func(*Core)
	stopped chan struct{}
	stop    func()
}

// ErrStopped says that a [Node] has stopped stepping its loop.
var ErrStopped = errors.New("the node has stopped")

// OnLoop calls f between two steps of the loop. It must be quick.
func (n *Node) OnLoop(ctx context.Context, f func(*Core)) error {
	done := make(chan struct{})
	select {
	case n.onLoop <- func(c *Core) { defer close(done); f(c) }:
		<-done
		return nil
	case <-n.stopped:
		return ErrStopped
	case <-ctx.Done():
		return ctx.Err()
	}
}

// attach makes every attachment, or none.
func (w *wiring) attach(s *session, o Options) (detach func(), err error) {
	n := &Node{
		Site: s.site, Mission: s.header.Mission, Origin: s.header.Origin, Resumed: s.file != nil,
		onLoop: make(chan func(*Core)), stopped: make(chan struct{}),
	}
	w.node, n.stop = n, sync.OnceFunc(func() { close(n.stopped) })
	var stops []func()
	detach = func() {
		n.stop()
		for _, stop := range slices.Backward(stops) {
			stop()
		}
	}
	for _, attach := range o.Attach {
		stop, err := attach(n)
		if err != nil {
			detach()
			return nil, err
		}
		stops = append(stops, stop)
	}
	return detach, nil
}

// work is the goroutine that owns the worker.
func (n *Node) work(w *Worker, jobs <-chan loop.Job, results chan<- loop.Event, do func(loop.Job) loop.Event, c *console.Console) {
	for {
		select {
		case job := <-jobs:
			if result := do(job); result != nil {
				select {
				case results <- result:
				case <-n.stopped:
				}
			}
		case lend := <-c.MapWanted():
			lend(w.Map)
		case <-n.stopped:
			return
		}
	}
}
