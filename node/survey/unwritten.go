package survey

import (
	"encoding/json"

	bolt "go.etcd.io/bbolt"
)

// The kinds of [Skipped] that say that a log has a gap.
const (
	// NotRecorded counts records that were given up on. Each has a Skipped in its place.
	NotRecorded = "survey file: records that could not be written"
	// CutShort counts the processes that ended with records still unwritten.
	CutShort = "survey file: stretches lost, as the node ended while it could not write"
)

// Unwritten marks a survey whose log is behind, with what a restart most needs
// of the records that wait. It is small enough to lie in bbolt's root page, so
// that it takes the room of that page's last copy, and fits on a full disk.
type Unwritten struct {
	// The latest change of phase, if Changed.
	Changed bool   `json:"changed,omitempty"`
	Phase   Phase  `json:"phase,omitempty"`
	Stage   Stage  `json:"stage,omitempty"`
	Reason  string `json:"reason,omitempty"`
	Obeyed  bool   `json:"obeyed,omitempty"`
	Joins   int    `json:"joins,omitempty"`
}

// Add takes in a record that waits.
func (u *Unwritten) Add(r Record) {
	switch b := r.Body.(type) {
	case *PhaseChange:
		const room = 80
		*u = Unwritten{true, b.Phase, b.Stage, b.Reason[:min(room, len(b.Reason))], b.Obeyed, u.Joins}
	case *Joined:
		u.Joins++
	}
}

// Unwritten returns the survey's mark, or nil if its log is whole.
func (f *File) Unwritten() *Unwritten { return f.unwritten }

// SetUnwritten marks the survey, or with nil takes the mark away.
func (f *File) SetUnwritten(u *Unwritten) error {
	if was := f.unwritten; u == was || u != nil && was != nil && *u == *was {
		return nil
	}
	err := f.update(func(tx *bolt.Tx) error {
		if u != nil {
			text, _ := json.Marshal(u) // it is only text and numbers
			return put(tx, unwrittenBucket, text)
		} else if tx.Bucket(unwrittenBucket) == nil {
			return nil
		}
		return tx.DeleteBucket(unwrittenBucket)
	})
	if f.unwritten = u; err != nil {
		f.unwritten = &Unwritten{Joins: -1} // unlike any, as the file may now have either
	}
	return err
}

// loadUnwritten reads the mark. One that is unreadable still says that the log is behind.
func loadUnwritten(tx *bolt.Tx) *Unwritten {
	if tx.Bucket(unwrittenBucket) == nil {
		return nil
	}
	u := new(Unwritten)
	if text, err := get(tx, unwrittenBucket); err == nil {
		_ = json.Unmarshal(text, u)
	}
	return u
}
