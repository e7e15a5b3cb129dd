package survey

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"

	bolt "go.etcd.io/bbolt"
)

// A commit's last records go in small batches. bbolt keeps several values in
// the last leaf however large they are, and writes them all again at the next commit.
const (
	lastRecords = 16
	smallBatch  = pageSize / 5
	// largeBatch bounds what one flipped bit can cost.
	largeBatch = 16 * pageSize
)

// Append commits records: all of them, or none.
func (f *File) Append(records []Record) error {
	if len(records) == 0 {
		return nil
	}
	next := f.next + uint64(len(records))
	err := f.update(func(tx *bolt.Tx) (err error) {
		if err := f.upgrade(tx); err != nil {
			return err
		}
		log := tx.Bucket(logBucket)
		log.FillPercent = 1 // keys only ever grow
		// A commit that failed only in its last sync is there after all.
		key := f.key(f.next)
		for stale, _ := log.Cursor().Seek(key); stale != nil; stale, _ = log.Cursor().Seek(key) {
			if err := log.Delete(stale); err != nil {
				return err
			}
		}
		var batch []byte
		for i, r := range records {
			if batch, err = appendRecord(batch, r); err != nil {
				return err
			}
			if left := len(records) - i - 1; left == 0 || len(batch) >= largeBatch || left <= lastRecords && len(batch) >= smallBatch {
				if err := log.Put(key, seal(key, batch)); err != nil {
					return err
				}
				key, batch = f.key(next-uint64(left)), nil
			}
		}
		return log.SetSequence(next)
	})
	if err == nil {
		f.next, f.Format = next, Format
	}
	return err
}

// upgrade relabels a survey of an earlier format before it takes records of
// this one, so that an earlier release refuses it by name and not as damaged.
func (f *File) upgrade(tx *bolt.Tx) error {
	if f.Format == Format {
		return nil
	}
	h := f.Header
	h.Format = Format
	header, err := json.Marshal(h)
	if err != nil {
		return err
	}
	return put(tx, headerBucket, header)
}

// Replay calls visit on each record from sequence number first onward, in order.
// It fails rather than skip a record, but for those that the file's Damage lists.
func (f *File) Replay(first uint64, visit func(Record) error) error {
	var sequence uint64
	take := func(r Record) error {
		if sequence++; sequence <= first {
			return nil
		}
		return visit(r)
	}
	if f.remains != nil {
		return f.remains.replay(new(Damage), take)
	}
	if err := f.check(first); err != nil {
		return err
	}
	return f.view(func(tx *bolt.Tx) error {
		cursor := tx.Bucket(logBucket).Cursor()
		// Begin with the batch that holds first, which may start before it.
		key, sealed := cursor.Seek(f.key(first))
		if key == nil {
			key, sealed = cursor.Last()
		} else if first > 0 && !bytes.Equal(key, f.key(first)) {
			key, sealed = cursor.Prev()
		}
		if key != nil {
			sequence = min(first, binary.BigEndian.Uint64(key[8:]))
		}
		var touched pages
		for ; key != nil; key, sealed = cursor.Next() {
			batch, err := unseal(f.key(sequence), sealed)
			if err != nil {
				return fmt.Errorf("%w at record %d: %w", ErrDamaged, sequence, err)
			}
			if err := eachRecord(batch, take); err != nil {
				return err
			}
			if touched.past(len(sealed)) {
				release(tx)
			}
		}
		if sequence != f.next {
			return fmt.Errorf("%w: %d of its %d records are there", ErrDamaged, sequence, f.next)
		}
		return nil
	})
}

func eachRecord(batch []byte, visit func(Record) error) error {
	for len(batch) > 0 {
		r, rest, err := cutRecord(batch)
		if err != nil {
			return fmt.Errorf("%w: %w", ErrDamaged, err)
		}
		if err := visit(r); err != nil {
			return err
		}
		batch = rest
	}
	return nil
}

// pages counts the bytes read through bbolt's memory map, which would
// otherwise stay resident: a day's survey is hundreds of megabytes.
type pages int

// past adds some, and reports whether it is time for a release.
func (p *pages) past(bytes int) bool {
	if *p += pages(bytes); *p < 1<<20 {
		return false
	}
	*p = 0
	return true
}
