package raster

import (
	"archive/tar"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zip"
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

// listArchive reads a zip or a tar. Members that are not compressed stay where they are.
func (c *catalog) listArchive(name string, size int64) (err error) {
	if c.archive, err = os.Open(name); err != nil {
		return err
	}
	if strings.EqualFold(filepath.Ext(name), ".zip") {
		err = c.listZip(size)
	} else {
		err = c.listTar()
	}
	if err != nil && !errors.Is(err, errMembers) && !errors.Is(err, errUnpacked) {
		return fmt.Errorf("the archive is truncated or damaged: %w", err)
	}
	return err
}

func (c *catalog) listZip(size int64) error {
	archive, err := zip.NewReader(c.archive, size)
	if err != nil {
		return err
	}
	var unpacked float64
	for _, file := range archive.File {
		name, size := path.Base(strings.ReplaceAll(file.Name, `\`, "/")), int64(file.UncompressedSize64)
		switch wanted, err := c.wants(name); {
		case err != nil:
			return err
		case !wanted:
		case file.Method == zip.Store:
			start, err := file.DataOffset()
			if err != nil {
				return err
			}
			c.add(name, size, stretch{c.archive.Name(), start, size})
		default:
			if unpacked += float64(file.UncompressedSize64); unpacked > maxUnpacked {
				return errUnpacked
			}
			c.members = append(c.members, member{name, size, func() (stretch, error) {
				content, err := file.Open()
				if err != nil {
					return stretch{}, err
				}
				defer content.Close()
				return c.unpack(name, content)
			}})
		}
	}
	return nil
}

func (c *catalog) listTar() (err error) {
	var content io.Reader = c.archive
	// Browsers unpack a .tar.gz and keep its name, so the content decides.
	var magic [2]byte
	_, _ = c.archive.ReadAt(magic[:], 0)
	compressed := magic == [2]byte{0x1f, 0x8b}
	if compressed {
		if content, err = gzip.NewReader(content); err != nil {
			return err
		}
	}
	var unpacked float64
	for archive := tar.NewReader(content); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			_, err = io.CopyN(io.Discard, content, 1<<20) // gzip's checksum follows the padding
			if errors.Is(err, io.EOF) {
				return nil
			}
			return err
		} else if err != nil {
			return err
		}
		if unpacked += float64(header.Size); compressed && unpacked > maxUnpacked {
			return errUnpacked
		}
		name := path.Base(header.Name)
		at := stretch{path: c.archive.Name(), size: header.Size}
		wanted, err := c.wants(name)
		switch {
		case err != nil:
			return err
		case !wanted || header.Typeflag != tar.TypeReg:
			continue
		case compressed:
			at, err = c.unpack(name, archive)
		default:
			at.start, err = c.archive.Seek(0, io.SeekCurrent)
		}
		if err != nil {
			return err
		}
		c.add(name, header.Size, at)
	}
}

// unpack copies a member to the scratch folder, under a name of our own.
func (c *catalog) unpack(name string, content io.Reader) (at stretch, err error) {
	if c.scratch == "" {
		if c.scratch, err = os.MkdirTemp("", "reefnode-product-"); err != nil {
			return at, err
		}
	}
	out, err := os.CreateTemp(c.scratch, "*"+filepath.Ext(name))
	if err != nil {
		return at, err
	}
	for err == nil {
		if err = c.ctx.Err(); err == nil {
			_, err = io.CopyN(out, content, 16<<20)
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return stretch{path: out.Name()}, errors.Join(err, out.Close())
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
