package node

import (
	"fmt"
	"sync"
	"time"

	"reefnode/node/survey"
)

const (
	// CommitEvery is how long a record may wait for its commit.
	CommitEvery = time.Second
	// backlogLimit is how many records are held while the card refuses them: about
	// half an hour of spectra at 10 Hz.
	backlogLimit = 20000
)

// Store is what a [Recorder] writes to: a [survey.File], which a simulator may
// embed to make it fail.
type Store interface {
	Append([]survey.Record) error
	Keep(survey.Snapshot) error
	Len() uint64
	Path() string
}

// Recorder holds records until they are committed. It has no clock or goroutine.
// One goroutine may be in Commit while others call the rest.
type Recorder struct {
	store Store

	mu        sync.Mutex
	pending   []survey.Record
	urgent    bool
	snapshot  *survey.Snapshot
	triedAt   time.Duration // the last commit
	committed uint64
	failure   error
	lost      int

	backlog []survey.Record // of Commit
}

// NewRecorder returns a recorder that appends to a store.
func NewRecorder(s Store) *Recorder { return &Recorder{store: s, committed: s.Len()} }

// vital reports that a restart without this record might steer unsafely,
// or lose what a diver cannot do again.
func vital(r survey.Record) bool {
	switch r.Body.(type) {
	case *survey.PhaseChange, *survey.Alert, *survey.Mark, *survey.Fix, *survey.Order, *survey.Joined, *survey.Label, *survey.Undo, *survey.Class, *survey.Swim:
		return true
	}
	return false
}

// Keep takes the survey's next record.
func (r *Recorder) Keep(record survey.Record) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.pending = append(r.pending, record)
	// A restart must not take back a vehicle that has been released. And with
	// every turn committed, the way flown since is straight, and can be charged.
	_, turn := record.Body.(*survey.Waypoint)
	r.urgent = r.urgent || turn || vital(record)
}

// KeepSnapshot takes a snapshot, to follow the next commit.
func (r *Recorder) KeepSnapshot(s survey.Snapshot) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.snapshot = &s
}

// Due reports whether to commit, when the survey's clock says now.
func (r *Recorder) Due(now time.Duration) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.urgent || now-r.triedAt >= CommitEvery && (len(r.pending) > 0 || r.snapshot != nil || r.failure != nil)
}

// Commit writes all that is held, or holds it for the next try.
func (r *Recorder) Commit(now time.Duration) {
	r.mu.Lock()
	for _, record := range r.pending {
		if vital(record) || r.failure == nil || len(r.backlog) < backlogLimit {
			r.backlog = append(r.backlog, record)
		} else {
			r.lost++
		}
	}
	snapshot, whole := r.snapshot, r.lost == 0
	r.pending, r.snapshot, r.urgent, r.triedAt = nil, nil, false, now
	r.mu.Unlock()

	err := r.store.Append(r.backlog)
	if err == nil {
		r.backlog = nil
	}
	r.mu.Lock()
	if r.failure = err; whole {
		r.committed = r.store.Len()
	}
	r.mu.Unlock()
	// After a loss a snapshot no longer fits the log. Without one a restart is only slower.
	if err == nil && snapshot != nil && whole {
		_ = r.store.Keep(*snapshot)
	}
}

// Committed counts the survey's records that are on disk.
func (r *Recorder) Committed() uint64 {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.committed
}

// Failure is why the last commit failed, if it did.
func (r *Recorder) Failure() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.failure
}

// Lost counts the records that were given up on while commits failed.
func (r *Recorder) Lost() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.lost
}

// Close commits what is left, and reports anything that was never recorded.
func (r *Recorder) Close() error {
	r.Commit(0)
	switch missing := r.lost + len(r.backlog); {
	case r.failure != nil:
		return fmt.Errorf("%w; %d records were not saved", r.failure, missing)
	case missing > 0:
		return fmt.Errorf("%s: %d records were lost while it could not be written", r.store.Path(), missing)
	}
	return nil
}
