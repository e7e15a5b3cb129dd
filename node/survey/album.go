package survey

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"math/bits"
	"os"
	"path/filepath"
	"strings"

	"reefnode/internal/still"
	"reefnode/internal/whole"
)

// Photo is the part of a [Sample] that came from a camera.
type Photo struct {
	Number   uint32 // counts the survey's photos, from 1
	Checksum uint32 // of the picture's file
	// Cover is each class's share, or nil if the site has no image model.
	Cover []float32
}

// Checksum is a [Photo]'s, for a picture's file.
func Checksum(file []byte) uint32 { return crc32.Checksum(file, castagnoli) }

// Why an [Album] cannot give a photo.
var (
	ErrNotKept = errors.New("photo not kept")
	ErrAltered = errors.New("photo damaged since it was kept")
)

// Album is the folder of a survey's photos. They are named by its origin, so it
// never reads, counts or removes any other file. It is not safe for concurrent use.
type Album struct {
	Dir string
	// Quota is the most bytes that Keep lets the photos take.
	Quota int64
	// Hurried does not wait for each photo to reach the disk.
	Hurried bool

	origin uint64
	kept   map[uint32]keptPhoto
	used   int64
}

type keptPhoto struct {
	size int64
	png  bool
}

// AlbumDir is where the photos of a survey file go.
func AlbumDir(survey string) string {
	return strings.TrimSuffix(survey, filepath.Ext(survey)) + still.KeptSuffix
}

// OpenAlbum lists a survey's photos in a folder, which need not exist yet.
func OpenAlbum(dir string, origin uint64) (*Album, error) {
	a := &Album{Dir: dir, origin: origin, kept: map[uint32]keptPhoto{}}
	files, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, whole.Blame(dir, err)
	}
	for _, f := range files {
		var number uint32
		_, _ = fmt.Sscanf(f.Name()[min(len(f.Name()), 17):], "%d", &number) // the name is checked next
		if info, err := f.Info(); err == nil && (f.Name() == a.stem(number)+".jpg" || f.Name() == a.stem(number)+".png") {
			a.kept[number], a.used = keptPhoto{info.Size(), filepath.Ext(f.Name()) == ".png"}, a.used+info.Size()
		}
	}
	return a, nil
}

// Tidy removes the scratch files that a killed writer has left. Only the survey's writer may call it.
func (a *Album) Tidy() { tidy(a.Dir, fmt.Sprintf("%016x-", a.origin)) }

func (a *Album) stem(number uint32) string { return fmt.Sprintf("%016x-%06d", a.origin, number) }

// Used is the bytes that the photos take.
func (a *Album) Used() int64 { return a.used }

// Name returns a photo's file name, or nothing if it is not there.
func (a *Album) Name(number uint32) string {
	if p, ok := a.kept[number]; ok {
		return a.name(number, p)
	}
	return ""
}

func (a *Album) name(number uint32, p keptPhoto) string {
	if p.png {
		return a.stem(number) + ".png"
	}
	return a.stem(number) + ".jpg"
}

// Keep stores a photo, or not if it is the first that should go. A full album
// gives up its odd-numbered photos, oldest first, then every other one of the
// rest, and so on, so that what it holds is spread over the whole dive.
func (a *Album) Keep(number uint32, file []byte) error {
	// After a crash, a number whose record was never committed comes again.
	if err := a.remove(number); err != nil || int64(len(file)) > a.Quota {
		return err
	}
	worth := func(n uint32) uint64 { return uint64(bits.TrailingZeros32(n))<<32 | uint64(n) }
	for a.used+int64(len(file)) > a.Quota {
		least := number
		for n := range a.kept {
			if worth(n) < worth(least) {
				least = n
			}
		}
		if err := a.remove(least); err != nil || least == number {
			return err
		}
	}
	photo := keptPhoto{int64(len(file)), bytes.HasPrefix(file, []byte("\x89PNG"))}
	err := os.MkdirAll(a.Dir, 0o777)
	if path := filepath.Join(a.Dir, a.name(number, photo)); err == nil && a.Hurried {
		err = os.WriteFile(path, file, 0o666)
	} else if err == nil {
		err = whole.File(path, func(w io.Writer) error { _, err := w.Write(file); return err })
	}
	if err == nil {
		a.kept[number], a.used = photo, a.used+photo.size
	}
	return err
}

func (a *Album) remove(number uint32) error {
	if old, ok := a.kept[number]; ok {
		if err := os.Remove(filepath.Join(a.Dir, a.name(number, old))); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		delete(a.kept, number)
		a.used -= old.size
	}
	return nil
}

// Discard removes the survey's photos.
func (a *Album) Discard() (err error) {
	for number := range a.kept {
		err = errors.Join(err, a.remove(number))
	}
	return err
}

// Read returns a photo's file, as it was taken.
func (a *Album) Read(p *Photo) ([]byte, error) {
	if a.Name(p.Number) == "" {
		return nil, ErrNotKept
	}
	file, err := still.Read(filepath.Join(a.Dir, a.Name(p.Number)))
	if err == nil && Checksum(file) != p.Checksum {
		return nil, ErrAltered
	}
	return file, err
}
