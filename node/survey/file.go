package survey

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"runtime/debug"
	"time"

	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"reefnode/internal/whole"
)

// Format is the version of the survey file that this build writes. It reads
// this version and every earlier one.
const Format = 2

// Each bucket holds one thing, because bbolt rewrites a value whenever its
// neighbour changes.
var (
	headerBucket   = []byte("reefnode")
	siteBucket     = []byte("site")
	logBucket      = []byte("log")
	snapshotBucket = []byte("snapshot")
	only           = []byte("value")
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
	path string
	db   *bolt.DB
	next uint64 // sequence number of the next record
}

// Create makes a new survey and opens it for writing. The file appears whole,
// and an existing one is refused.
func Create(path string, h Header, siteFile []byte) (*File, error) {
	h.Format = Format
	header, err := json.Marshal(h)
	if err != nil {
		return nil, err
	}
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

// Open opens a survey for reading.
func Open(path string) (*File, error) { return open(path, true) }

// Resume opens a survey to append to it.
func Resume(path string) (*File, error) {
	// Nothing is added to a damaged log, so look first.
	f, err := Open(path)
	if err != nil {
		return nil, err
	}
	err = f.view(checkLog)
	if err := errors.Join(err, f.Close()); err != nil {
		return nil, err
	}
	return open(path, false)
}

func options(readOnly bool) *bolt.Options {
	// Small pages and no stored free list cut what each commit writes to the card.
	return &bolt.Options{ReadOnly: readOnly, Timeout: 200 * time.Millisecond, PageSize: 1024, NoFreelistSync: true}
}

var (
	errNotSurvey = errors.New("not a survey file")
	errDamaged   = errors.New("the survey is damaged")
)

// Sniff reports whether a file begins as a survey does, with bbolt's magic number.
func Sniff(file io.ReaderAt) bool {
	var magic [4]byte
	_, err := file.ReadAt(magic[:], 16)
	return err == nil && le.Uint32(magic[:]) == 0xED0CDAED
}

// size returns the length of a file that looks like a survey.
func size(path string) (int64, error) {
	f, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	defer f.Close()
	if !Sniff(f) {
		return 0, errNotSurvey
	}
	return f.Seek(0, io.SeekEnd)
}

func open(path string, readOnly bool) (*File, error) {
	length, err := size(path)
	if err != nil {
		return nil, whole.Blame(path, err)
	}
	var db *bolt.DB
	err = guard(func() (err error) {
		db, err = bolt.Open(path, 0o666, options(readOnly))
		return err
	})
	switch {
	case errors.Is(err, bolterrors.ErrTimeout):
		return nil, whole.Blame(path, errors.New("the survey is in use by another process"))
	case errors.Is(err, fs.ErrPermission), errors.Is(err, errDamaged):
		return nil, whole.Blame(path, err)
	case err != nil:
		return nil, fmt.Errorf("%s: the survey is truncated or damaged: %w", path, err)
	}
	f := &File{path: path, db: db}
	if err := f.view(func(tx *bolt.Tx) error { return f.load(tx, length) }); err != nil {
		db.Close()
		return nil, err
	}
	// Growing in small steps keeps a short survey's file small.
	db.AllocSize = 256 << 10
	db.NoSync = f.Simulated
	return f, nil
}

func (f *File) load(tx *bolt.Tx, length int64) error {
	if length < tx.Size() {
		return fmt.Errorf("the survey is truncated: %d of %d bytes", length, tx.Size())
	}
	if tx.Bucket(headerBucket) == nil {
		return errNotSurvey
	}
	header, err := get(tx, headerBucket)
	if err != nil {
		return err
	}
	f.Mission.Onboard = defaultOnboard() // for whatever an earlier format lacks
	err = json.Unmarshal(header, &f.Header)
	if f.Format > Format {
		return fmt.Errorf("survey format %d is newer than this reefnode reads (%d): upgrade reefnode", f.Format, Format)
	}
	f.next = tx.Bucket(logBucket).Sequence()
	return err
}

// Site returns the embedded site file.
func (f *File) Site() (file []byte, err error) {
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
func (f *File) Close() error { return f.db.Close() }

// view runs a read transaction, and names the file in any error.
func (f *File) view(read func(*bolt.Tx) error) error {
	if err := guard(func() error { return f.db.View(read) }); err != nil {
		return whole.Blame(f.path, err)
	}
	return nil
}

// guard turns a panic or a memory fault into an error. bbolt trusts its pages,
// so that is how damage to them shows.
func guard(do func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w: %v", errDamaged, cause)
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
		return nil, fmt.Errorf("the survey is damaged at its %s: %w", bucket, err)
	}
	return append([]byte(nil), value...), nil
}

// key orders batches by origin, then by their first record's sequence number.
func (f *File) key(sequence uint64) []byte {
	return binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(nil, f.Origin), sequence)
}
