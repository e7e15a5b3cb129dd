package raster

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// Limits on a product's folder or archive. A Landsat or Sentinel-2 download has
// about 100 files and 1 GB.
const (
	maxMembers  = 20_000
	maxUnpacked = 4 << 30 // bytes that a compressed archive expands to
)

var (
	archiveName = regexp.MustCompile(`(?i)\.(zip|tar|tar\.gz|tgz)$`)

	errMembers  = fmt.Errorf("is beyond the limit of %d files in a product", maxMembers)
	errUnpacked = fmt.Errorf("is beyond the limit of %d GB once unpacked", maxUnpacked>>30)
)

// stretch is where a file's bytes are: all of path, or size bytes inside it.
type stretch struct {
	path        string
	start, size int64
}

// member is one file of a product.
type member struct {
	name   string // with no folder
	size   int64
	locate func() (stretch, error) // unpacks it, if it is compressed
}

// catalog lists the files in a folder or archive that may belong to a product.
type catalog struct {
	ctx     context.Context
	members []member
	seen    int
	archive *os.File
	scratch string // holds what has been unpacked
}

func (c *catalog) Close() error {
	c.archive.Close()
	return os.RemoveAll(c.scratch)
}

// wants counts a file, and reports whether it is worth listing.
func (c *catalog) wants(name string) (bool, error) {
	if c.seen++; c.seen > maxMembers {
		return false, errMembers
	}
	// macOS leaves a hidden twin of each file in its archives.
	known := landsatName.MatchString(name) || sentinelName.MatchString(name) || sentinelMetadata.MatchString(name)
	return known && !strings.HasPrefix(name, "."), c.ctx.Err()
}

func (c *catalog) add(name string, size int64, at stretch) {
	c.members = append(c.members, member{name, size, func() (stretch, error) { return at, nil }})
}

// listFolder looks through dir, and some levels of folders below it.
func (c *catalog) listFolder(dir string, levels int) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		full := filepath.Join(dir, entry.Name())
		wanted, err := c.wants(entry.Name())
		var info fs.FileInfo
		switch {
		case err != nil:
		case entry.IsDir() && levels > 0:
			err = c.listFolder(full, levels-1)
		case wanted && !entry.IsDir():
			if info, err = os.Stat(full); err == nil {
				c.add(entry.Name(), info.Size(), stretch{path: full})
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// text reads a member that holds metadata.
func (m member) text() ([]byte, error) {
	if m.size < 0 || m.size > maxText {
		return nil, fmt.Errorf("%s is beyond the limit of %d MB for a header", m.name, maxText>>20)
	}
	at, err := m.locate()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", m.name, err)
	}
	f, err := os.Open(at.path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.NewSectionReader(f, at.start, m.size))
}
