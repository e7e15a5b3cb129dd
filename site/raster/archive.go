package raster

import (
	"archive/tar"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zip"
)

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
