package geo

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"reefnode/internal/whole"
)

// maxAreaBytes is the largest boundary file.
const maxAreaBytes = 32 << 20

// ReadArea reads the polygons of a GeoJSON geometry, Feature or
// FeatureCollection. Points and lines beside them are ignored.
func ReadArea(path string) (*Area, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, whole.Blame(path, err)
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), maxAreaBytes+1))
	if err != nil {
		return nil, err
	}
	area, err := parseGeoJSON(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return area, nil
}

// geoJSON is any GeoJSON object. Positions are decoded as slices because a
// fixed pair would turn a missing or null coordinate into zero.
type geoJSON struct {
	Type        string
	Features    []geoJSON
	Geometry    *geoJSON
	Geometries  []geoJSON
	Coordinates json.RawMessage
}

func parseGeoJSON(text []byte) (*Area, error) {
	if len(text) > maxAreaBytes {
		return nil, fmt.Errorf("larger than the limit of %d MB for a boundary", maxAreaBytes>>20)
	}
	var root geoJSON
	if err := json.Unmarshal(text, &root); err != nil {
		return nil, fmt.Errorf("not GeoJSON, or truncated: %w", err)
	}
	polygons, err := root.appendPolygons(nil)
	if err != nil {
		return nil, err
	}
	return NewArea(polygons)
}

func (o *geoJSON) appendPolygons(polygons []Polygon) ([]Polygon, error) {
	var err error
	switch o.Type {
	case "Polygon":
		var polygon [][]position
		err = json.Unmarshal(o.Coordinates, &polygon)
		polygons = append(polygons, toPolygon(polygon))
	case "MultiPolygon":
		var parts [][][]position
		err = json.Unmarshal(o.Coordinates, &parts)
		for _, part := range parts {
			polygons = append(polygons, toPolygon(part))
		}
	}
	if err != nil {
		return nil, fmt.Errorf("a %s's coordinates are not rings of [longitude, latitude]", o.Type)
	}
	children := slices.Concat(o.Features, o.Geometries)
	if o.Geometry != nil {
		children = append(children, *o.Geometry)
	}
	for _, child := range children {
		if polygons, err = child.appendPolygons(polygons); err != nil {
			return nil, err
		}
	}
	return polygons, nil
}

type position LatLon

func (p *position) UnmarshalJSON(text []byte) error {
	var values []*float64
	if err := json.Unmarshal(text, &values); err != nil {
		return err
	}
	if len(values) < 2 || values[0] == nil || values[1] == nil {
		return errors.New("a position needs two numbers")
	}
	*p = position{Lon: *values[0], Lat: *values[1]}
	return nil
}

func toPolygon(rings [][]position) Polygon {
	polygon := make(Polygon, len(rings))
	for i, ring := range rings {
		for _, p := range ring {
			polygon[i] = append(polygon[i], LatLon(p))
		}
	}
	return polygon
}
