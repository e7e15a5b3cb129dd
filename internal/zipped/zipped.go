// Package zipped reads the zip archives that users bring (workbooks, KMZ and
// zipped shapefiles) within a limit on what they expand to.
package zipped

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"path"
	"strings"
)

// Real members deflate by up to about 50 to 1, and a run of one byte by 1,000.
const (
	maxRatio = 200
	anyRatio = 8 << 20 // bytes that a member may expand to regardless
)

// Is reports whether data begins as a zip archive does.
func Is(data []byte) bool { return bytes.HasPrefix(data, []byte("PK\x03\x04")) }

// Archive is a zip file in memory.
type Archive struct {
	files       []*zip.File
	limit, left uint64
}

// Open lists an archive, of which limit bytes in all may then be read.
func Open(data []byte, limit uint64) (*Archive, error) {
	r, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, fmt.Errorf("the archive is truncated or damaged: %w", err)
	}
	return &Archive{r.File, limit, limit}, nil
}

// Ending returns the members whose names end so, in any letter case, but for
// the shadows that macOS adds.
func (a *Archive) Ending(suffix string) []string {
	var names []string
	for _, f := range a.files {
		if strings.HasSuffix(strings.ToLower(f.Name), suffix) && !strings.HasPrefix(path.Base(f.Name), "._") {
			names = append(names, f.Name)
		}
	}
	return names
}

// Stream hands a member, named in any letter case, to read. It does nothing if
// there is none.
func (a *Archive) Stream(name string, read func(io.Reader) error) error {
	for _, f := range a.files {
		if !strings.EqualFold(f.Name, name) {
			continue
		}
		// archive/zip stops a member that outgrows its declared size.
		size := f.UncompressedSize64
		if size > a.left || size > anyRatio && size/maxRatio > f.CompressedSize64 {
			return fmt.Errorf("it expands beyond the limit of %d MB, or of %d times its size", a.limit>>20, maxRatio)
		}
		a.left -= size
		r, err := f.Open()
		if err != nil {
			return fmt.Errorf("%.80q is damaged: %w", name, err)
		}
		defer r.Close()
		return read(r)
	}
	return nil
}

// Read returns a member, or nil if there is none.
func (a *Archive) Read(name string) (data []byte, err error) {
	err = a.Stream(name, func(r io.Reader) error {
		if data, err = io.ReadAll(r); err != nil {
			return fmt.Errorf("%.80q is damaged: %w", name, err)
		}
		return nil
	})
	return data, err
}
