package survey

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"time"

	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"reefnode/internal/whole"
)

// Open opens a survey for reading, having checked all of it.
func Open(path string) (*File, error) {
	f, err := Glance(path)
	if err != nil {
		return nil, err
	}
	if err := f.Check(); err != nil {
		f.Close()
		return nil, err
	}
	return f, nil
}

// Glance is [Open] for a restart, which cannot wait for a day's records to be read
// from a card. The log is checked only as far back as it is replayed.
func Glance(path string) (*File, error) {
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
	f := &File{path: path, db: db, closer: db, checked: math.MaxUint64}
	if err = cmp.Or(f.vouch(bytes.Repeat([]byte{0xff}, keySize)), refusal); err != nil {
		err = whole.Blame(path, err)
	} else {
		err = f.view(f.load)
	}
	if err != nil {
		if db != nil {
			db.Close()
		}
		return nil, err
	}
	return f, nil
}

// Check makes sure of all that a [Glance] has passed over.
func (f *File) Check() error { return f.check(0) }

// check makes sure of the log from a record on.
func (f *File) check(first uint64) error {
	if first >= f.checked {
		return nil
	}
	var from []byte
	if first > 0 {
		from = f.key(first)
	}
	if err := f.vouch(from); err != nil {
		return whole.Blame(f.path, err)
	}
	f.checked = first
	return nil
}

// vouch returns why bbolt cannot be trusted with a file's log from a key on, or
// with the rest of the file, if it cannot.
func (f *File) vouch(from []byte) error {
	file, err := os.Open(f.path)
	if err != nil {
		return err
	}
	defer file.Close()
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	a := inspectFrom(&disk{file: file, size: size}, from, func(batch) {})
	if a.header.at != 0 {
		if _, err := decodeHeader(a.read(a.header.at, a.header.size)); err != nil {
			return err
		}
	}
	if f.torn = !a.bothMeta; a.fault != nil {
		return fmt.Errorf("%w: %w", ErrDamaged, a.fault)
	}
	return nil
}

// Resume opens a survey to append to it. A damaged one is refused, untouched.
func Resume(path string) (*File, error) {
	f, err := Glance(path)
	if err != nil {
		return nil, err
	}
	if err := f.Reopen(); err != nil {
		f.Close()
		return nil, err
	}
	return f, nil
}

// Reopen checks all of a survey that is open for reading, and opens it to append
// to. A full disk does not prevent that, but one that takes no write at all does.
// After an error the survey can only be closed.
func (f *File) Reopen() error {
	if f.Damage != nil {
		return whole.Blame(f.path, ErrDamaged)
	}
	if err := f.Check(); err != nil || !f.db.IsReadOnly() {
		return err
	}
	f.db.Close()
	db, err := openBolt(f.path, false)
	if err != nil {
		return whole.Blame(f.path, err)
	}
	// Growing in small steps keeps a short survey's file small.
	f.db, f.closer, db.AllocSize, db.NoSync = db, db, 256<<10, f.Simulated
	return f.update(func(tx *bolt.Tx) error {
		release(tx) // bbolt has just read every page, to find the free ones
		if tx.Bucket(logBucket).Sequence() != f.next {
			return ErrInUse
		}
		return nil
	})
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

// Sniff reports whether a file begins as a survey does, with bbolt's magic number in either meta page.
func Sniff(file io.ReaderAt) bool {
	var magic [4]byte
	return slices.ContainsFunc([]int64{pageHead, pageSize + pageHead}, func(at int64) bool {
		_, err := file.ReadAt(magic[:], at)
		return err == nil && le.Uint32(magic[:]) == boltMagic
	})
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

func (f *File) load(tx *bolt.Tx) error {
	f.next, f.unwritten = tx.Bucket(logBucket).Sequence(), loadUnwritten(tx)
	header, err := get(tx, headerBucket)
	if err == nil {
		f.Header, err = decodeHeader(header)
	}
	return err
}
