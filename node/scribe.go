package node

import (
	"errors"
	"sync"
	"sync/atomic"
	"time"
)

// hungAfter is how long a commit may take before that counts as a failure.
const hungAfter = 10 * time.Second

var errHung = errors.New("the disk does not answer")

// scribe commits a Recorder's records on a goroutine of its own, so that the
// loop never waits for the card.
type scribe struct {
	*Recorder
	due     chan time.Duration
	began   atomic.Pointer[time.Time] // the commit in progress
	stopped sync.WaitGroup
}

func startScribe(store Store) *scribe {
	s := &scribe{Recorder: NewRecorder(store), due: make(chan time.Duration, 1)}
	s.stopped.Go(func() {
		for now := range s.due {
			if s.Due(now) {
				s.began.Store(new(time.Now()))
				s.Commit(now)
				s.began.Store(nil)
			}
		}
	})
	return s
}

// prompt starts a commit if one is due, and tells the core how the last one went.
func (s *scribe) prompt(c *Core) {
	if began := s.began.Load(); began != nil && time.Since(*began) > hungAfter {
		c.Recorded(errHung)
	} else {
		c.Recorded(s.Failure())
	}
	if s.Due(c.Now()) {
		select {
		case s.due <- c.Now():
		default:
		}
	}
}

func (s *scribe) close() error {
	close(s.due)
	s.stopped.Wait()
	return s.Close()
}
