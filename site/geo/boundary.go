package geo

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"reefnode/internal/whole"
	"reefnode/internal/zipped"
)

// maxAreaBytes is the largest boundary file, and the most that one may unzip to.
const maxAreaBytes = 32 << 20

var errNoPolygon = errors.New("holds no polygon (points and lines enclose nothing)")

// ReadArea reads an area from GeoJSON, KML, KMZ, a shapefile (zipped or not) or
// a QGroundControl plan. It has at least one polygon.
func ReadArea(path string) (*Area, error) {
	area, err := ReadBoundary(path)
	if err == nil && area.Polygons == nil {
		return nil, fmt.Errorf("%s: it holds only keep-outs", path)
	}
	return area, err
}

// ReadBoundary reads a boundary, which may be "" for none, and files in which
// every polygon, line and point is a keep-out.
func ReadBoundary(path string, keepOuts ...string) (*Area, error) {
	area := new(Area)
	add := func(path string, to func(*drawing, *Area) error) error {
		d, err := readDrawing(path)
		if err == nil {
			err = to(d, area)
		}
		if err != nil {
			return whole.Blame(path, err)
		}
		for _, note := range d.notes {
			area.Notes = append(area.Notes, filepath.Base(path)+": "+note)
		}
		return nil
	}
	if path != "" {
		if err := add(path, (*drawing).bound); err != nil {
			return nil, err
		}
	}
	for _, path := range keepOuts {
		if err := add(path, (*drawing).keepOut); err != nil {
			return nil, err
		}
	}
	return area, nil
}

func readDrawing(path string) (*drawing, error) {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".shp", ".shx", ".dbf", ".prj":
		if _, err := os.Stat(path); err != nil {
			return nil, err
		}
		return readShapefile(func(extension string) ([]byte, error) { return readBeside(path, extension) })
	}
	data, err := readLimited(path)
	if err != nil {
		return nil, err
	}
	return parseDrawing(data)
}

func readLimited(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxAreaBytes+1))
	if len(data) > maxAreaBytes {
		return nil, fmt.Errorf("larger than the limit of %d MB for a boundary", maxAreaBytes>>20)
	}
	return data, err
}

// readBeside returns the file of path's name and another extension, or nil.
func readBeside(path, extension string) ([]byte, error) {
	for _, extension := range []string{extension, strings.ToUpper(extension)} {
		if data, err := readLimited(strings.TrimSuffix(path, filepath.Ext(path)) + extension); !errors.Is(err, os.ErrNotExist) {
			return data, err
		}
	}
	return nil, nil
}

// parseDrawing goes by what a file holds, as names are often changed.
func parseDrawing(data []byte) (*drawing, error) {
	if zipped.Is(data) {
		return parseArchive(data)
	}
	return parseText(data)
}

func parseText(data []byte) (*drawing, error) {
	switch text := asText(data); {
	case bytes.HasPrefix(text, []byte("<")):
		return parseKML(text)
	case bytes.HasPrefix(text, []byte("{")):
		return parseJSON(text)
	default:
		return nil, fmt.Errorf("not GeoJSON, KML, KMZ, a shapefile or a QGroundControl plan; it begins %.30q", text)
	}
}

func asText(data []byte) []byte {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // neither decoder fails
	return bytes.TrimSpace(text)
}

func parseArchive(data []byte) (*drawing, error) {
	archive, err := zipped.Open(data, maxAreaBytes)
	if err != nil {
		return nil, err
	}
	names := append(archive.Ending(".kml"), archive.Ending(".shp")...)
	if len(names) != 1 {
		return nil, fmt.Errorf("it holds %d KML files or shapefiles %.200q: unzip it, and name one", len(names), names)
	}
	if stem := names[0][:len(names[0])-4]; strings.EqualFold(names[0], stem+".shp") {
		return readShapefile(func(extension string) ([]byte, error) { return archive.Read(stem + extension) })
	}
	if data, err = archive.Read(names[0]); err != nil {
		return nil, err
	}
	return parseText(data)
}
