package track

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"reefnode/internal/whole"
	"reefnode/site/geo"
)

const maxGPXBytes = 128 << 20

// ReadGPX reads the track points that have a time and a fix.
func ReadGPX(path string) (*Track, error) {
	t := &Track{Name: path}
	file, err := os.Open(path)
	if err != nil {
		return nil, whole.Blame(path, err)
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Size() > maxGPXBytes {
		return nil, fmt.Errorf("%s: beyond the limit of %d MB for a GPX file", path, maxGPXBytes>>20)
	}
	text, err := io.ReadAll(io.LimitReader(file, maxGPXBytes)) // a pipe has no size
	if err == nil {
		err = t.parseGPX(text)
	}
	if err != nil {
		return nil, whole.Blame(path, err)
	}
	return t, nil
}

type gpxPoint struct {
	Lat  string `xml:"lat,attr"`
	Lon  string `xml:"lon,attr"`
	Time string `xml:"time"`
	Fix  string `xml:"fix"`
}

func (t *Track) parseGPX(text []byte) error {
	var segments []int // where each begins
	for decoder := geo.DecodeXML(text); ; {
		token, err := decoder.Token()
		start, _ := token.(xml.StartElement)
		var p gpxPoint
		switch start.Name.Local {
		case "trkseg":
			segments = append(segments, len(t.Fixes))
		case "trkpt":
			err = decoder.DecodeElement(&p, &start)
		}
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return fmt.Errorf("not GPX, or truncated: %w", err)
		}
		if err := t.addPoint(p); err != nil {
			line, _ := decoder.InputPos()
			return fmt.Errorf("line %d: %w", line, err)
		}
	}
	if t.Fixes == nil {
		return errors.New("it has no track points with times: a route, or a track saved without them, cannot place samples")
	}
	t.sortSegments(segments)
	return nil
}

func (t *Track) addPoint(p gpxPoint) error {
	if p.Time == "" || strings.TrimSpace(p.Fix) == "none" {
		return nil
	}
	lat, latErr := strconv.ParseFloat(strings.TrimSpace(p.Lat), 64)
	lon, lonErr := strconv.ParseFloat(strings.TrimSpace(p.Lon), 64)
	f := Fix{At: geo.LatLon{Lat: lat, Lon: lon}.Wrapped(), Seabed: math.NaN()}
	if latErr != nil || lonErr != nil {
		return fmt.Errorf("lat=%.20q lon=%.20q is not a position", p.Lat, p.Lon)
	} else if err := f.At.Check(); err != nil || f.At == (geo.LatLon{}) { // as a receiver with no fix reports
		return err
	}
	stamp, err := ParseStamp(p.Time, true) // GPX is defined to be in UTC
	if err == nil {
		f.Time, err = stamp.Instant(time.UTC)
	}
	if err != nil {
		return err
	}
	return t.Add(f)
}

// sortSegments puts whole segments in order, as receivers list them by name.
func (t *Track) sortSegments(starts []int) {
	var segments [][]Fix
	for _, start := range slices.Backward(append([]int{0}, starts...)) {
		if start < len(t.Fixes) {
			t.Fixes, segments = t.Fixes[:start], append(segments, t.Fixes[start:])
		}
	}
	slices.SortFunc(segments, func(a, b []Fix) int { return a[0].Time.Compare(b[0].Time) })
	t.Fixes = slices.Concat(segments...)
}
