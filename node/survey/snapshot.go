package survey

import (
	bolt "go.etcd.io/bbolt"

	"reefnode/internal/whole"
)

// Snapshot is a node's state after the first Records records. What State
// holds is up to the node.
type Snapshot struct {
	Records uint64
	State   []byte
}

// Keep stores a snapshot in place of the last. It may write to the spare
// capacity of State, which saves a copy.
func (f *File) Keep(s Snapshot) error {
	err := f.db.Update(func(tx *bolt.Tx) error {
		return put(tx, snapshotBucket, le.AppendUint64(s.State, s.Records))
	})
	if err != nil {
		return whole.Blame(f.path, err)
	}
	return nil
}

// Snapshot returns the stored snapshot, if there is a sound one that the log
// has caught up with.
func (f *File) Snapshot() (s Snapshot, ok bool) {
	err := f.view(func(tx *bolt.Tx) error {
		if tx.Bucket(snapshotBucket) == nil {
			return nil
		}
		defer release(tx)
		value, err := get(tx, snapshotBucket)
		if err == nil {
			s, ok = Snapshot{le.Uint64(value[len(value)-8:]), value[:len(value)-8]}, true
		}
		return err
	})
	return s, ok && err == nil && s.Records <= f.next
}
