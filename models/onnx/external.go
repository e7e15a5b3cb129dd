package onnx

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strconv"
)

// source is where the numbers lie that a model's bytes do not hold. Nothing
// outside the folder is read, whether by "..", an absolute path or a symbolic link.
type source struct {
	folder string            // "" if there is none
	own    *io.SectionReader // the model's file, if it was skimmed
	name   string            // of the open file of weights
	file   *os.File
}

func (s *source) close() {
	if s.file != nil {
		s.file.Close()
		s.file = nil
	}
}

// open returns a tensor's bytes, which must number size. They may be read until
// the next call.
func (s *source) open(t *tensor, size int64) (io.Reader, error) {
	var r io.Reader = bytes.NewReader(t.data)
	length := int64(len(t.data))
	switch {
	case t.external:
		r, err := s.external(t.where, size)
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathErr.Err // without the name, which is quoted below
		}
		if err != nil {
			return nil, fmt.Errorf("external weights in %q: %w", t.where["location"], err)
		}
		return r, nil
	case len(t.skimmed) == 2 && s.own != nil && t.skimmed[0] >= 0:
		length = min(t.skimmed[1], s.own.Size()-t.skimmed[0])
		r = io.NewSectionReader(s.own, t.skimmed[0], size)
	}
	if length != size {
		return nil, fmt.Errorf("has %d bytes where shape %v needs %d", length, t.dims, size)
	}
	return r, nil
}

func (s *source) external(where map[string]string, size int64) (io.Reader, error) {
	if s.folder == "" {
		return nil, errors.New("the model must be one self-contained file")
	}
	offset, err := strconv.ParseInt(cmp.Or(where["offset"], "0"), 10, 64)
	if err != nil || offset < 0 {
		return nil, fmt.Errorf("bad offset %q", where["offset"])
	}
	if length, ok := where["length"]; ok && length != strconv.FormatInt(size, 10) {
		return nil, fmt.Errorf("length %q where the shape needs %d", length, size)
	}
	if err := s.use(where["location"]); err != nil {
		return nil, err
	}
	info, err := s.file.Stat()
	if err != nil {
		return nil, err
	}
	if info.Size()-offset < size {
		return nil, fmt.Errorf("truncated: %d bytes long, but %d are needed from offset %d", info.Size(), size, offset)
	}
	return io.NewSectionReader(s.file, offset, size), nil
}

func (s *source) use(name string) error {
	if s.file != nil && s.name == name {
		return nil
	}
	s.close()
	root, err := os.OpenRoot(s.folder)
	if err != nil {
		return err
	}
	defer root.Close()
	// Look before opening, which would wait for ever on a named pipe.
	info, err := root.Stat(name)
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		return errors.New("not a regular file")
	}
	s.name = name
	s.file, err = root.Open(name)
	return err
}
