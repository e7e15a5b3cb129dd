package camera

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"reefnode/internal/still"
)

const (
	// Polling works on network shares too, where change notices do not.
	lookEvery = 200 * time.Millisecond
	// blind is a gap between looks after which a new file's instant is unknown.
	blind = 2 * time.Second
	// In a folder of no more than fewFiles, old names are watched for new contents.
	fewFiles = 64
	// More than burst new files at once are old ones, copied in or on a card just mounted.
	burst = 16
)

// entry is what is known of a file.
type entry struct {
	path     string
	size     int64
	modified time.Time
	// began is when it was first seen to change, and zero once it is dealt with.
	// A file's own time is by the camera's clock, which may be anything.
	began time.Time
}

type folder struct {
	*Camera
	root   string
	known  map[string]*entry
	looked time.Time // zero before the first look, whose files are all old
}

// watch delivers the pictures that appear in a folder, or in any below it.
func watch(root string) source {
	return func(ctx context.Context, c *Camera, ready func()) error {
		f := &folder{Camera: c, root: root}
		for {
			if err := f.look(time.Now()); err != nil {
				return err
			}
			if ready(); !sleep(ctx, lookEvery) {
				return ctx.Err()
			}
		}
	}
}

func (f *folder) look(now time.Time) error {
	present := make(map[string]*entry, len(f.known))
	var pending []*entry
	err := still.Walk(f.root, func(path string) {
		if !still.Named(path) || strings.Contains(path, still.KeptSuffix+"/") {
			return
		}
		e, old := f.known[path]
		if !old {
			e = &entry{path: filepath.Join(f.root, path), size: -1}
		}
		if !old || !e.began.IsZero() || len(f.known) <= fewFiles {
			f.update(e, now)
		}
		if present[path] = e; !e.began.IsZero() {
			pending = append(pending, e)
		}
	})
	if wrapped, ok := errors.AsType[*fs.PathError](err); ok {
		return wrapped.Err
	}
	f.known, f.looked = present, now
	f.takeNewest(pending, now)
	return err
}

func (f *folder) update(e *entry, now time.Time) {
	info, err := os.Stat(e.path)
	if err != nil || info.Size() == e.size && info.ModTime().Equal(e.modified) {
		return
	}
	e.size, e.modified = info.Size(), info.ModTime()
	switch {
	case f.looked.IsZero() || !e.began.IsZero():
	case now.Sub(f.looked) > blind:
		f.skip(Late)
	default:
		e.began = now.Add(-now.Sub(f.looked) / 2)
	}
}

// takeNewest delivers the newest file that is whole, and gives up those before it.
func (f *folder) takeNewest(pending []*entry, now time.Time) {
	slices.SortFunc(pending, func(a, b *entry) int {
		return cmp.Or(b.began.Compare(a.began), b.modified.Compare(a.modified), strings.Compare(b.path, a.path))
	})
	taken, newest := false, time.Time{}
	for _, e := range pending {
		if e.size > still.MaxBytes {
			f.skip(Oversized)
		} else if len(pending) > burst || taken && e.began.Equal(newest) {
			f.skip(Late) // unread, as a whole card may have been copied in
		} else if data, err := still.Read(e.path); err != nil || !still.Complete(data) {
			if !taken && now.Sub(e.began) <= f.silence {
				continue // it is still being written
			}
			f.skip(Corrupt)
		} else if taken {
			f.skip(Late)
		} else {
			f.deliver(Frame{Data: data, At: e.began})
			taken, newest, e.size = true, e.began, int64(len(data))
		}
		e.began = time.Time{}
	}
}
