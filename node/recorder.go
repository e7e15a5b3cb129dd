package node

import (
	"fmt"
	"slices"
	"sync"
	"time"

	"reefnode/node/loop"
	"reefnode/node/survey"
)

const (
	// CommitEvery is how long a record may wait for its commit. Each costs the card
	// some 20 kB, however little it holds; and a crash must not cost two seconds.
	CommitEvery = 1250 * time.Millisecond
	// backlogLimit is how many records are held while the card refuses them: about
	// half an hour of spectra at 10 Hz.
	backlogLimit = 20000
	// mostAtOnce bounds a commit, so that a backlog can go into whatever room there is.
	mostAtOnce = 1000
)

// Store is what a [Recorder] writes to: a [survey.File], which a simulator may
// embed to make it fail.
type Store interface {
	Append([]survey.Record) error
	Keep(survey.Snapshot) error
	SetUnwritten(*survey.Unwritten) error
	Len() uint64
	Path() string
}

// Recorder holds records until they are committed. It has no clock or goroutine.
// One goroutine may be in Commit while others call the rest.
type Recorder struct {
	store Store

	mu        sync.Mutex
	queue     []held
	taken     int // of the queue, by the commit in progress
	urgent    bool
	snapshot  *survey.Snapshot
	triedAt   time.Duration // the last commit
	committed uint64
	failure   error
	lost      int
}

// held is a record, or with no body a run of those that were given up on.
type held struct {
	survey.Record
	lost int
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

// plentiful reports that a record is of a kind that comes many times a second,
// and that no later one depends on.
func plentiful(r survey.Record) bool {
	switch b := r.Body.(type) {
	case *survey.Counts, *survey.Pose, *survey.Rejection:
		return true
	case *survey.Sample:
		return b.Photo == nil // their count names their files
	}
	return false
}

// Keep takes the survey's next record.
func (r *Recorder) Keep(record survey.Record) {
	r.mu.Lock()
	defer r.mu.Unlock()
	n := len(r.queue)
	if n < backlogLimit || !plentiful(record) {
		r.queue = append(r.queue, held{Record: record})
	} else if r.lost++; n > r.taken && r.queue[n-1].lost > 0 && r.queue[n-1].lost < mostAtOnce {
		r.queue[n-1].Time, r.queue[n-1].lost = record.Time, r.queue[n-1].lost+1
	} else {
		r.queue = append(r.queue, held{survey.Record{Time: record.Time}, 1})
	}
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
	return r.urgent || now-r.triedAt >= CommitEvery && (len(r.queue) > 0 || r.snapshot != nil || r.failure != nil)
}

// Commit writes all that is held, or holds it for the next try and marks the
// store as behind.
func (r *Recorder) Commit(now time.Duration) {
	r.mu.Lock()
	queue, snapshot, whole := r.queue, r.snapshot, r.lost == 0
	r.taken, r.snapshot, r.urgent, r.triedAt = len(queue), nil, false, now
	r.mu.Unlock()

	left, err := r.write(queue)
	if err == nil {
		err = r.store.SetUnwritten(nil)
	} else {
		var u survey.Unwritten
		for _, h := range left {
			u.Add(h.Record)
		}
		_ = r.store.SetUnwritten(&u) // a disk that refuses this refuses a restart too
	}

	r.mu.Lock()
	r.queue = slices.Delete(r.queue, 0, len(queue)-len(left))
	r.taken, r.failure, r.committed = 0, err, r.store.Len()
	r.mu.Unlock()
	// After a loss a snapshot holds more than the log. Without one a restart is only slower.
	if err == nil && snapshot != nil && whole {
		_ = r.store.Keep(*snapshot)
	}
}

// write appends as much as it can, and returns the rest. Each record that was
// given up on leaves a blank, so that the others keep their numbers.
func (r *Recorder) write(queue []held) ([]held, error) {
	for len(queue) > 0 {
		var records []survey.Record
		n := 0
		for ; n < len(queue) && len(records) < mostAtOnce; n++ {
			if h := queue[n]; h.lost == 0 {
				records = append(records, h.Record)
			} else {
				records = append(records, slices.Repeat([]survey.Record{{Time: h.Time, Body: &survey.Skipped{}}}, h.lost)...)
				records[len(records)-1].Body = &survey.Skipped{Counts: map[string]int{survey.NotRecorded: h.lost}}
			}
		}
		if err := r.store.Append(records); err != nil {
			return queue, err
		}
		queue = queue[n:]
	}
	return nil, nil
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
	missing := r.lost
	for _, h := range r.queue {
		if h.lost == 0 {
			missing++
		}
	}
	switch {
	case r.failure != nil:
		return fmt.Errorf("%w; %d records were not saved", r.failure, missing)
	case missing > 0:
		return fmt.Errorf("%s: %d records were lost while it could not be written", r.store.Path(), missing)
	}
	return nil
}

// Recorded tells the core how the last commit went, for it to tell the operator.
func (c *Core) Recorded(failure error) {
	if failed := failure != nil; failed != c.sharing.unrecorded {
		if c.sharing.unrecorded = failed; failed {
			c.sink.Say(loop.Say{Severity: loop.Critical, Text: "cannot record; all else goes on: " + failure.Error()})
		}
		c.Handle(loop.Recording{Failed: failed})
	}
}
