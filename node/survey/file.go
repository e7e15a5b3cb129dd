package survey

import (
	"cmp"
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
	bolterrors "go.etcd.io/bbolt/errors"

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
	return openToWrite(path)
}

// Open opens a survey for reading, having checked all of it.
func Open(path string) (*File, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, whole.Blame(path, err)
	}
	defer file.Close()
	if !Sniff(file) {
		return nil, whole.Blame(path, ErrNotSurvey)
	}
	// The lock comes first, so that a commit in progress is not taken for damage.
	db, refusal := openBolt(path, true)
	if errors.Is(refusal, ErrInUse) {
		return nil, whole.Blame(path, refusal)
	}
	if err = cmp.Or(vouch(file), refusal); err != nil {
		if db != nil {
			db.Close()
		}
		return nil, whole.Blame(path, err)
	}
	return load(path, db)
}

// vouch returns why bbolt cannot be trusted with a file, if it cannot.
func vouch(file *os.File) error {
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	a := inspect(&disk{file: file, size: size}, func(batch) {})
	if a.header.at != 0 {
		if _, err := decodeHeader(a.read(a.header.at, a.header.size)); err != nil {
			return err
		}
	}
	if a.fault != nil {
		return fmt.Errorf("%w: %w", ErrDamaged, a.fault)
	}
	return nil
}

// Resume opens a survey to append to it. A damaged one is refused, untouched.
func Resume(path string) (*File, error) {
	f, err := Open(path)
	if err != nil {
		return nil, err
	}
	return f.Writable()
}

// Writable closes a survey that [Open] has checked, and opens it to append to.
// A full disk does not prevent that, but one that takes no write at all does.
func (f *File) Writable() (*File, error) {
	if err := f.Close(); err != nil || f.Damage != nil {
		return nil, whole.Blame(f.path, cmp.Or(err, ErrDamaged))
	}
	w, err := openToWrite(f.path)
	if err != nil {
		return nil, err
	}
	if err := w.update(func(*bolt.Tx) error { return nil }); err != nil {
		w.Close()
		return nil, err
	}
	return w, nil
}

func openToWrite(path string) (*File, error) {
	db, err := openBolt(path, false)
	if err != nil {
		return nil, whole.Blame(path, err)
	}
	return load(path, db)
}

func options(readOnly bool) *bolt.Options {
	// Small pages and no stored free list cut what each commit writes to the card.
	return &bolt.Options{ReadOnly: readOnly, Timeout: 200 * time.Millisecond, PageSize: pageSize, NoFreelistSync: true}
}

// Why a file cannot be opened.
var (
	ErrDamaged   = errors.New("the survey is damaged")
	ErrInUse     = errors.New("the survey is in use by another process")
	ErrNotSurvey = errors.New("not a survey file")
)

// Sniff reports whether a file begins as a survey does, with bbolt's magic number.
func Sniff(file io.ReaderAt) bool {
	var magic [4]byte
	_, err := file.ReadAt(magic[:], 16)
	return err == nil && le.Uint32(magic[:]) == boltMagic
}

func openBolt(path string, readOnly bool) (db *bolt.DB, err error) {
	err = guard(func() (err error) {
		db, err = bolt.Open(path, 0o666, options(readOnly))
		return err
	})
	if errors.Is(err, bolterrors.ErrTimeout) {
		err = ErrInUse
	}
	return db, err
}

func load(path string, db *bolt.DB) (*File, error) {
	f := &File{path: path, db: db, closer: db}
	err := f.view(func(tx *bolt.Tx) error {
		defer release(tx) // a writer has just read every page, to find the free ones
		f.next, f.unwritten = tx.Bucket(logBucket).Sequence(), loadUnwritten(tx)
		header, err := get(tx, headerBucket)
		if err == nil {
			f.Header, err = decodeHeader(header)
		}
		return err
	})
	if err != nil {
		db.Close()
		return nil, err
	}
	// Growing in small steps keeps a short survey's file small.
	db.AllocSize = 256 << 10
	db.NoSync = f.Simulated
	return f, nil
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
