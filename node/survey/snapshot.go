package survey

import bolt "go.etcd.io/bbolt"

// Snapshot is a node's state after the first Records records. What State
// holds is up to the node.
type Snapshot struct {
	Records uint64
	State   []byte
}

// Keep stores a snapshot in place of the last. It may write to the spare
// capacity of State, which saves a copy.
func (f *File) Keep(s Snapshot) error {
	return f.update(func(tx *bolt.Tx) error {
		return put(tx, snapshotBucket, le.AppendUint64(s.State, s.Records))
	})
}

// Snapshot returns the stored snapshot, if there is a sound one that the log
// has caught up with.
func (f *File) Snapshot() (s Snapshot, ok bool) {
	if f.remains != nil {
		return s, false // it may count records that are lost
	}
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
