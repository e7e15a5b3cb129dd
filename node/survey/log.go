package survey

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"

	bolt "go.etcd.io/bbolt"

	"reefnode/internal/whole"
)

// Append commits records as one batch: all of them, or none.
func (f *File) Append(records []Record) error {
	if len(records) == 0 {
		return nil
	}
	var batch []byte
	for _, r := range records {
		var err error
		if batch, err = appendRecord(batch, r); err != nil {
			return whole.Blame(f.path, err)
		}
	}
	next := f.next + uint64(len(records))
	err := f.db.Update(func(tx *bolt.Tx) error {
		if err := f.upgrade(tx); err != nil {
			return err
		}
		log := tx.Bucket(logBucket)
		log.FillPercent = 1 // keys only ever grow
		key := f.key(f.next)
		return errors.Join(log.Put(key, seal(key, batch)), log.SetSequence(next))
	})
	if err != nil {
		return whole.Blame(f.path, err)
	}
	f.next, f.Format = next, Format
	return nil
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

// Replay calls visit on each record from sequence number first onward, in
// order. It fails rather than skip a damaged or missing record.
func (f *File) Replay(first uint64, visit func(Record) error) error {
	return f.view(func(tx *bolt.Tx) error {
		cursor := tx.Bucket(logBucket).Cursor()
		// Begin with the batch that holds first, which may start before it.
		key, sealed := cursor.Seek(f.key(first))
		if key == nil {
			key, sealed = cursor.Last()
		} else if first > 0 && !bytes.Equal(key, f.key(first)) {
			key, sealed = cursor.Prev()
		}
		var sequence uint64
		if key != nil {
			sequence = min(first, binary.BigEndian.Uint64(key[8:]))
		}
		var held pages
		for ; key != nil; key, sealed = cursor.Next() {
			batch, err := unseal(f.key(sequence), sealed)
			for ; err == nil && len(batch) > 0; sequence++ {
				var r Record
				if r, batch, err = cutRecord(batch); err == nil && sequence >= first {
					if err := visit(r); err != nil {
						return err
					}
				}
			}
			if err != nil {
				return fmt.Errorf("the survey is damaged at record %d: %w", sequence, err)
			}
			held.touch(tx, sealed)
		}
		if sequence != f.next {
			return fmt.Errorf("the survey is damaged: %d of its %d records are there", sequence, f.next)
		}
		return nil
	})
}

// checkLog verifies every batch's checksum.
func checkLog(tx *bolt.Tx) error {
	var held pages
	return tx.Bucket(logBucket).ForEach(func(key, sealed []byte) error {
		if _, err := unseal(key, sealed); err != nil {
			return fmt.Errorf("the survey is damaged at record %d: %w", binary.BigEndian.Uint64(key[8:]), err)
		}
		held.touch(tx, sealed)
		return nil
	})
}

// pages counts the bytes read through bbolt's memory map, which would
// otherwise stay resident: a day's survey is hundreds of megabytes.
type pages int

func (p *pages) touch(tx *bolt.Tx, value []byte) {
	if *p += pages(len(value)); *p > 4<<20 {
		*p = 0
		release(tx)
	}
}
