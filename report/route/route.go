package route

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"reefnode/internal/whole"
	"reefnode/site/geo"
)

// Route is flown in a straight line, in three dimensions, from each waypoint to
// the next.
type Route struct {
	Name      string
	Speed     float64 // m/s, or 0 to leave the autopilot's
	Waypoints []Waypoint
}

// Waypoint is a point of a route. Depths are metres, and above zero.
type Waypoint struct {
	At      geo.LatLon
	Depth   float64
	Seabed  float64 // the least charted depth there
	Hold    int     // seconds
	Name    string
	Station bool // the start and the end are marked too, but are not stations
}

// marked reports whether waypoint i is a station or an end of the route.
func (r *Route) marked(i int) bool {
	return r.Waypoints[i].Station || i == 0 || i == len(r.Waypoints)-1
}

// creator stands near the top of every file, and marks it as ours to replace.
const creator = "reefnode plan"

// Format is a kind of file, named by its extension.
type Format string

// The formats.
const (
	QGC     Format = ".plan"
	GPX     Format = ".gpx"
	KML     Format = ".kml"
	GeoJSON Format = ".geojson"
)

// FormatOf returns the format that a file's name asks for.
func FormatOf(path string) (Format, error) {
	switch f := Format(strings.ToLower(filepath.Ext(path))); f {
	case QGC, GPX, KML, GeoJSON:
		return f, nil
	}
	return "", fmt.Errorf("%s: its name must end in %s, %s, %s or %s", path, QGC, GPX, KML, GeoJSON)
}

// CheckOut refuses a path that holds anything but an earlier route of ours. One
// that another program has saved since no longer counts as ours.
func CheckOut(path string) error {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return whole.Blame(path, err)
	case !info.Mode().IsRegular():
		return fmt.Errorf("%s: it is not a file: choose another --out", path)
	}
	f, err := os.Open(path)
	if err != nil {
		return whole.Blame(path, err)
	}
	defer f.Close()
	head, err := io.ReadAll(io.LimitReader(f, 200))
	if err != nil {
		return whole.Blame(path, err)
	}
	if len(head) > 0 && !bytes.Contains(head, []byte(`"`+creator+`"`)) {
		return fmt.Errorf("%s: it is not a route that plan wrote, and is never replaced: choose another --out", path)
	}
	return nil
}

// Save writes the route, whole or not at all.
func (r *Route) Save(path string) error {
	format, err := FormatOf(path)
	if err == nil {
		err = CheckOut(path)
	}
	if err != nil {
		return err
	}
	return whole.File(path, map[Format]func(io.Writer) error{QGC: r.writeQGC, GPX: r.marks().WriteGPX, KML: r.marks().WriteKML, GeoJSON: r.writeGeoJSON}[format])
}

// object is a JSON object. Its keys are written in order, which puts "creator" first.
type object = map[string]any

func writeJSON(w io.Writer, document object) error {
	document["creator"] = creator
	text, err := json.MarshalIndent(document, "", "  ")
	if err == nil {
		_, err = w.Write(append(text, '\n'))
	}
	return err
}
