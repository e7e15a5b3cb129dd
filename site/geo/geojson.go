package geo

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// geoJSON is any GeoJSON object.
type geoJSON struct {
	Type        string
	Features    []geoJSON
	Geometry    *geoJSON
	Geometries  []geoJSON
	Coordinates json.RawMessage
	Properties  any
}

// parseJSON reads GeoJSON or a QGroundControl plan.
func parseJSON(text []byte) (*drawing, error) {
	if bytes.Count(text, []byte("{")) > 20*maxShapes || bytes.Count(text, []byte("[")) > maxCorners {
		return nil, errTooDetailed
	}
	var root struct {
		geoJSON
		FileType string
		// GDAL and QGIS still write this, for a layer that is not in WGS 84.
		CRS struct{ Properties struct{ Name string } }
	}
	if err := json.Unmarshal(text, &root); err != nil {
		return nil, fmt.Errorf("not GeoJSON, or truncated: %w", err)
	}
	if root.FileType == "Plan" {
		return parsePlan(text)
	}
	d := new(drawing)
	if name := root.CRS.Properties.Name; name != "" && !strings.HasSuffix(name, "CRS84") {
		if err := d.system.Set(name); err != nil {
			return nil, fmt.Errorf("its crs: %w", err)
		}
	}
	return d, root.addTo(d, "")
}

// depths gives how many brackets each geometry has fewer than a MultiPolygon.
var depths = map[string]int{"MultiPolygon": 0, "Polygon": 1, "MultiLineString": 1, "LineString": 2, "MultiPoint": 2, "Point": 3}

func (o *geoJSON) addTo(d *drawing, name string) error {
	if properties, ok := o.Properties.(map[string]any); ok {
		name = nameOf(properties)
	}
	if depth, ok := depths[o.Type]; ok {
		var parts [][][]position
		if json.Unmarshal([]byte(strings.Repeat("[", depth)+string(o.Coordinates)+strings.Repeat("]", depth)), &parts) != nil {
			return fmt.Errorf("a %s's coordinates are not rings of [longitude, latitude]", o.Type)
		}
		for _, part := range parts {
			rings := make([][]XY, len(part))
			for i, ring := range part {
				for _, p := range ring {
					rings[i] = append(rings[i], XY(p))
				}
			}
			if strings.HasSuffix(o.Type, "Polygon") {
				d.add(name, false, rings...)
			} else {
				d.addOpen(name, strings.HasSuffix(o.Type, "Point"), rings)
			}
		}
	}
	children := slices.Concat(o.Features, o.Geometries)
	if o.Geometry != nil {
		children = append(children, *o.Geometry)
	}
	for _, child := range children {
		if err := child.addTo(d, name); err != nil {
			return err
		}
	}
	return nil
}

// addOpen adds lines, or with apart set each of their points.
func (d *drawing) addOpen(name string, apart bool, lines [][]XY) {
	for _, line := range lines {
		size := len(line)
		if apart {
			size = 1
		}
		for part := range slices.Chunk(line, max(size, 1)) {
			if len(d.shapes) <= maxShapes {
				d.add(name, true, part)
			}
		}
	}
}

// nameOf joins the attributes that could say what a feature is for.
func nameOf(properties map[string]any) string {
	var words []string
	for _, key := range slices.Sorted(maps.Keys(properties)) {
		if text, ok := properties[key].(string); ok && namingKey.MatchString(key) {
			words = append(words, text)
		} else if properties[key] == true {
			words = append(words, key)
		}
	}
	return strings.Join(words, " ")
}

// position is decoded by way of a slice, because a fixed pair would turn a
// missing or null coordinate into zero.
type position XY

func (p *position) UnmarshalJSON(text []byte) error {
	var values []*float64
	if err := json.Unmarshal(text, &values); err != nil {
		return err
	}
	if len(values) < 2 || values[0] == nil || values[1] == nil {
		return errors.New("a position needs two numbers")
	}
	*p = position{X: *values[0], Y: *values[1]}
	return nil
}
