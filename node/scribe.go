package node

import (
	"log/slog"
	"sync"
	"time"
)

// scribe commits a Recorder's records on a goroutine of its own, so that the
// loop never waits for the card.
type scribe struct {
	*Recorder
	due     chan time.Duration
	stopped sync.WaitGroup
}

func startScribe(store Store, log *slog.Logger) *scribe {
	s := &scribe{Recorder: NewRecorder(store), due: make(chan time.Duration, 1)}
	s.stopped.Go(func() {
		for now := range s.due {
			if !s.Due(now) {
				continue
			}
			before := s.Failure()
			s.Commit(now)
			switch err := s.Failure(); {
			case err != nil && before == nil:
				log.Error("cannot record; steering goes on", "cause", err)
			case err == nil && before != nil:
				log.Info("recording again")
			}
		}
	})
	return s
}

// prompt starts a commit if one is due, when the survey's clock says now.
func (s *scribe) prompt(now time.Duration) {
	if s.Due(now) {
		select {
		case s.due <- now:
		default:
		}
	}
}

func (s *scribe) close() error {
	close(s.due)
	s.stopped.Wait()
	return s.Close()
}
