package still

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// MaxBytes is the largest picture that is read.
const MaxBytes = 32 << 20

// KeptSuffix ends the name of a folder of a survey's own photos, which a
// watched folder may hold without their being taken for new ones.
const KeptSuffix = ".photos"

// Frame is a JPEG or PNG file.
type Frame struct {
	Data []byte
	At   time.Time // when it began to arrive
}

// Read reads a file, or one byte more of it than MaxBytes.
func Read(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, MaxBytes+1))
}

// Named reports whether a file is named as a picture is.
func Named(path string) bool {
	return slices.Contains([]string{".jpg", ".jpeg", ".png"}, strings.ToLower(filepath.Ext(path)))
}

// Walk visits, in order of name, the files in and below a folder, by their
// slash-separated paths within it. It passes over hidden ones, which are other
// programs' scratch, and subfolders that cannot be read.
func Walk(root string, visit func(path string)) error {
	return fs.WalkDir(os.DirFS(root), ".", func(path string, d fs.DirEntry, err error) error {
		switch hidden := strings.HasPrefix(filepath.Base(path), "."); {
		case path == ".":
			return err
		case d.IsDir() && (hidden || err != nil):
			return fs.SkipDir
		case !hidden && (d.Type().IsRegular() || d.Type() == fs.ModeSymlink):
			visit(path)
		}
		return nil
	})
}
