package node

import (
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"reefnode/node/survey"
)

// hungAfter is how long a commit may take before that counts as a failure.
const hungAfter = 10 * time.Second

var (
	errHung = errors.New("the disk does not answer")
	// errRefused says that a survey which was taken up at a glance cannot be written after all.
	errRefused = errors.New("the survey cannot go on")
)

// scribe commits a Recorder's records on a goroutine of its own, so that the
// loop never waits for the card.
type scribe struct {
	*Recorder
	due     chan time.Duration
	began   atomic.Pointer[time.Time] // the commit in progress, or the check before the first
	refused chan struct{}             // closed for errRefused
	commits timings
	stopped sync.WaitGroup
}

func startScribe(f *survey.File) *scribe {
	s := &scribe{Recorder: NewRecorder(f), due: make(chan time.Duration, 1), refused: make(chan struct{})}
	s.stopped.Go(func() {
		s.began.Store(new(time.Now()))
		err := f.Reopen()
		if s.began.Store(nil); err != nil {
			close(s.refused)
			return
		}
		for now := range s.due {
			if s.Due(now) {
				s.began.Store(new(time.Now()))
				s.Commit(now)
				s.commits.add(*s.began.Swap(nil))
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
	select {
	case <-s.refused:
		return errRefused
	default:
		return s.Close()
	}
}
