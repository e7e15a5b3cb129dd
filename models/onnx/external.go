package onnx

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"
)

// folder is where a model's external weights lie. Nothing outside it is read,
// whether by "..", an absolute path or a symbolic link.
type folder struct{ path string }

// read returns the size bytes that a tensor's external_data entries point to.
func (d *folder) read(where map[string]string, size int) ([]byte, error) {
	if d == nil {
		return nil, errors.New("the model must be one self-contained file")
	}
	offset, err := strconv.ParseInt(cmp.Or(where["offset"], "0"), 10, 64)
	if err != nil || offset < 0 {
		return nil, fmt.Errorf("bad offset %q", where["offset"])
	}
	if length, ok := where["length"]; ok && length != strconv.Itoa(size) {
		return nil, fmt.Errorf("length %q where the shape needs %d", length, size)
	}
	data, err := d.readAt(where["location"], offset, size)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, pathErr.Err // the caller gives the name, quoted
	}
	return data, err
}

func (d *folder) readAt(name string, offset int64, size int) ([]byte, error) {
	root, err := os.OpenRoot(d.path)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	// Look before opening, which would wait for ever on a named pipe.
	info, err := root.Stat(name)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("not a regular file")
	case info.Size()-offset < int64(size):
		return nil, fmt.Errorf("truncated: %d bytes long, but %d are needed from offset %d", info.Size(), size, offset)
	}
	f, err := root.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data := make([]byte, size)
	_, err = f.ReadAt(data, offset)
	return data, err
}
