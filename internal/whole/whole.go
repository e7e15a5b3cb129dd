// Package whole writes files and folders so that they appear complete or not
// at all.
package whole

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Scratch returns an unused hidden name beside path, on the same file system.
func Scratch(path string) string {
	return filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".part-"+rand.Text()[:8])
}

// File puts what write produces at path, replacing any earlier file only once
// the new one is on disk.
func File(path string, write func(io.Writer) error) (err error) {
	scratch := Scratch(path)
	defer func() {
		if err != nil {
			os.Remove(scratch)
			err = Blame(path, err)
		}
	}()
	f, err := os.Create(scratch)
	if err != nil {
		return err
	}
	defer f.Close()
	buffered := bufio.NewWriterSize(f, 64<<10)
	if err := write(buffered); err != nil {
		return err
	}
	for _, step := range []func() error{buffered.Flush, f.Sync, f.Close} {
		if err := step(); err != nil {
			return err
		}
	}
	return os.Rename(scratch, path)
}

// Folder calls fill with an empty folder and, if it succeeds, moves the files
// that it wrote into dir. Other files in dir are left alone. After a failure
// dir is as it was.
func Folder(dir string, fill func(scratch string) error) error {
	// The scratch folder goes in the nearest folder that exists, so that a
	// failure leaves no new parents behind.
	home := filepath.Clean(dir)
	for home != filepath.Dir(home) {
		if _, err := os.Stat(home); !errors.Is(err, fs.ErrNotExist) {
			break
		}
		home = filepath.Dir(home)
	}
	scratch := Scratch(filepath.Join(home, "reefnode"))
	if err := os.Mkdir(scratch, 0o777); err != nil {
		return Blame(dir, err)
	}
	defer os.RemoveAll(scratch)
	if err := fill(scratch); err != nil {
		return err
	}
	files, err := os.ReadDir(scratch)
	if err != nil {
		return Blame(dir, err)
	}
	for _, f := range files {
		if info, err := os.Lstat(filepath.Join(dir, f.Name())); err == nil && info.IsDir() {
			return Blame(filepath.Join(dir, f.Name()), errors.New("a folder is in the way"))
		}
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return Blame(dir, err)
	}
	for _, f := range files {
		if err := os.Rename(filepath.Join(scratch, f.Name()), filepath.Join(dir, f.Name())); err != nil {
			return Blame(filepath.Join(dir, f.Name()), err)
		}
	}
	return nil
}

// Same reports whether two paths name one existing file.
func Same(a, b string) bool {
	x, errA := os.Stat(a)
	y, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(x, y)
}

// Blame words a file system error as "path: cause", in place of whatever
// operation and scratch name it carried.
func Blame(path string, err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		err = e.Err
	} else if e, ok := errors.AsType[*os.LinkError](err); ok {
		err = e.Err
	}
	return fmt.Errorf("%s: %w", path, err)
}
