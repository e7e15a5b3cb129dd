package node

import (
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"reefnode/node/survey"
)

// backlogLimit is how many records are held while the card refuses them: about
// half an hour of spectra at 10 Hz.
const backlogLimit = 20000

// recorder commits records each second on a goroutine of its own.
type recorder struct {
	file *survey.File
	log  *slog.Logger

	mu       sync.Mutex
	pending  []survey.Record
	snapshot *survey.Snapshot

	// committed counts the records on disk, until one is lost.
	committed atomic.Uint64

	urgent  chan struct{}
	stop    chan struct{}
	stopped sync.WaitGroup

	// Of the goroutine.
	backlog []survey.Record
	failure error // of the last commit
	lost    int   // records given up on
}

func startRecorder(file *survey.File, log *slog.Logger) *recorder {
	r := &recorder{file: file, log: log, urgent: make(chan struct{}, 1), stop: make(chan struct{})}
	r.committed.Store(file.Len())
	r.stopped.Go(func() {
		ticker := time.NewTicker(time.Second)
		defer ticker.Stop()
		for {
			select {
			case <-ticker.C:
			case <-r.urgent:
			case <-r.stop:
				r.commit()
				return
			}
			r.commit()
		}
	})
	return r
}

// vital reports that a restart without this record might steer unsafely,
// or lose what a diver cannot do again.
func vital(r survey.Record) bool {
	switch r.Body.(type) {
	case *survey.PhaseChange, *survey.Alert, *survey.Mark, *survey.Fix, *survey.Order, *survey.Joined, *survey.Label, *survey.Undo, *survey.Class, *survey.Swim:
		return true
	}
	return false
}

func (r *recorder) keep(record survey.Record) {
	r.mu.Lock()
	r.pending = append(r.pending, record)
	r.mu.Unlock()
	// A restart must not take back a vehicle that has been released. And with
	// every turn committed, the way flown since is straight, and can be charged.
	if _, turn := record.Body.(*survey.Waypoint); turn || vital(record) {
		select {
		case r.urgent <- struct{}{}:
		default:
		}
	}
}

func (r *recorder) keepSnapshot(s survey.Snapshot) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.snapshot = &s
}

func (r *recorder) commit() {
	r.mu.Lock()
	fresh, snapshot := r.pending, r.snapshot
	r.pending, r.snapshot = nil, nil
	r.mu.Unlock()
	for _, record := range fresh {
		if vital(record) || r.failure == nil || len(r.backlog) < backlogLimit {
			r.backlog = append(r.backlog, record)
		} else {
			r.lost++
		}
	}
	err := r.file.Append(r.backlog)
	switch {
	case err != nil && r.failure == nil:
		r.log.Error("cannot record; steering goes on", "cause", err)
	case err == nil && r.failure != nil:
		r.log.Info("recording again")
	}
	if r.failure = err; err != nil {
		return
	}
	if r.backlog = nil; r.lost == 0 {
		r.committed.Store(r.file.Len())
	}
	// A snapshot counts records, so after a loss it no longer fits the log.
	if snapshot != nil && r.lost == 0 {
		if err := r.file.Keep(*snapshot); err != nil {
			r.log.Warn("no snapshot, so a restart will be slower", "cause", err)
		}
	}
}

// close commits what is left, and reports anything that was never recorded.
func (r *recorder) close() error {
	close(r.stop)
	r.stopped.Wait()
	switch missing := r.lost + len(r.backlog); {
	case r.failure != nil:
		return fmt.Errorf("%w; %d records were not saved", r.failure, missing)
	case missing > 0:
		return fmt.Errorf("%s: %d records were lost while it could not be written", r.file.Path(), missing)
	}
	return nil
}
