package survey

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"time"

	bolt "go.etcd.io/bbolt"

	"reefnode/internal/whole"
)

// Format is the version of the survey file that this build writes. It reads
// this version and every earlier one.
const Format = 2

// Each bucket holds one thing, because bbolt rewrites a value whenever its
// neighbour changes.
var (
	headerBucket    = []byte("reefnode")
	siteBucket      = []byte("site")
	logBucket       = []byte("log")
	snapshotBucket  = []byte("snapshot")
	unwrittenBucket = []byte("unwritten")
	only            = []byte("value")
)

// Header identifies a survey.
type Header struct {
	Format int `json:"format"`
	// Origin tells this survey's records from any other's.
	Origin    uint64    `json:"origin,string"`
	Started   time.Time `json:"started,omitzero"` // by the vehicle's own clock
	Simulated bool      `json:"simulated"`        // the offline simulator wrote it
	Mission   Mission   `json:"mission"`
}

// File is an open survey.
type File struct {
	Header
	// Damage is nil unless [Salvage] had to search the file.
	Damage *Damage

	path      string
	db        *bolt.DB // nil if there are only remains
	remains   *remains
	closer    io.Closer
	next      uint64 // sequence number of the next record
	unwritten *Unwritten
	touched   pages // by commits
	torn      bool  // one meta page is
	// checked is the record from which the log is known to be sound.
	checked uint64
}

// Create makes a new survey and opens it for writing. The file appears whole,
// and an existing one is refused.
func Create(path string, h Header, siteFile []byte) (*File, error) {
	h.Format = Format
	header, err := json.Marshal(h)
	if err != nil {
		return nil, err
	}
	tidy(filepath.Dir(path), filepath.Base(path)+".part-")
	scratch := whole.Scratch(path)
	defer os.Remove(scratch)
	db, err := bolt.Open(scratch, 0o666, options(false))
	if err != nil {
		return nil, whole.Blame(path, err)
	}
	err = db.Update(func(tx *bolt.Tx) error {
		_, err := tx.CreateBucket(logBucket)
		return errors.Join(err, put(tx, headerBucket, header))
	})
	// bbolt lays out the buckets of one transaction in no fixed order, and a
	// simulation must give the same bytes each time.
	if err == nil {
		err = db.Update(func(tx *bolt.Tx) error { return put(tx, siteBucket, siteFile) })
	}
	if err := errors.Join(err, db.Close()); err != nil {
		return nil, whole.Blame(path, err)
	}
	// A hard link would refuse atomically, but memory cards' file systems have none.
	if _, err := os.Lstat(path); err == nil {
		return nil, whole.Blame(path, fs.ErrExist)
	}
	if err := os.Rename(scratch, path); err != nil {
		return nil, whole.Blame(path, err)
	}
	return Resume(path)
}

// Site returns the embedded site file.
func (f *File) Site() (file []byte, err error) {
	if f.remains != nil {
		if file, err = f.remains.siteFile(); err != nil {
			err = whole.Blame(f.path, err)
		}
		return file, err
	}
	err = f.view(func(tx *bolt.Tx) error {
		defer release(tx)
		file, err = get(tx, siteBucket)
		return err
	})
	return file, err
}

// Path returns the name that the file was opened by.
func (f *File) Path() string { return f.path }

// Len returns the number of committed records.
func (f *File) Len() uint64 { return f.next }

// Close releases the file.
func (f *File) Close() error { return f.closer.Close() }

// view runs a read transaction, and names the file in any error.
func (f *File) view(read func(*bolt.Tx) error) error {
	if err := guard(func() error { return f.db.View(read) }); err != nil {
		return whole.Blame(f.path, err)
	}
	return nil
}

// update runs a write transaction, likewise.
func (f *File) update(write func(*bolt.Tx) error) error {
	if f.remains != nil {
		return whole.Blame(f.path, ErrDamaged)
	}
	err := guard(func() error { return f.db.Update(write) })
	// bbolt reads the pages that a commit changes, and after a failure all of them.
	if err != nil || f.touched.past(8*pageSize) {
		_ = f.view(func(tx *bolt.Tx) error { release(tx); return nil })
	}
	if err != nil {
		return whole.Blame(f.path, err)
	}
	return nil
}

// guard turns a panic or a memory fault into an error. bbolt trusts its pages,
// so that is how damage to an open file shows.
func guard(do func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w: %v", ErrDamaged, cause)
		}
	}()
	return do()
}

func put(tx *bolt.Tx, bucket, value []byte) error {
	b, err := tx.CreateBucketIfNotExists(bucket)
	if err != nil {
		return err
	}
	return b.Put(only, seal(bucket, value))
}

// get returns a copy of a bucket's one value.
func get(tx *bolt.Tx, bucket []byte) ([]byte, error) {
	value, err := unseal(bucket, tx.Bucket(bucket).Get(only))
	if err != nil {
		return nil, fmt.Errorf("%w at its %s: %w", ErrDamaged, bucket, err)
	}
	return append([]byte(nil), value...), nil
}

// key orders batches by origin, then by their first record's sequence number.
func (f *File) key(sequence uint64) []byte {
	return binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(nil, f.Origin), sequence)
}
