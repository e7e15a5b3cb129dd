// Package marks writes named lines and points for other programs to show: GPX
// for a GPS or a chart plotter, KML for Google Earth, and GeoJSON for a GIS.
package marks

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"image/color"
	"io"
	"math"
	"strconv"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/geojson"

	"reefnode/site/geo"
)

// Set is the content of a file.
type Set struct {
	Name, Creator string
	Lines         []Line
	Points        []Point
}

// Line is where something went, or with Planned set where it is to go.
type Line struct {
	Name    string
	Colour  color.RGBA
	Points  []Point
	Planned bool
}

// Point is a place, with what is known of it.
type Point struct {
	At         geo.LatLon
	Depth      float64 // 0 if it has none
	Name, Note string
	Values     map[string]any // only GeoJSON has room for them
}

// degrees keeps a millimetre, and has no exponent, which GPX forbids.
func degrees(v float64) string { return strconv.FormatFloat(math.Round(v*1e8)/1e8, 'f', -1, 64) }

// WriteGeoJSON writes the points.
func (s Set) WriteGeoJSON(w io.Writer) error {
	all := geojson.NewFeatureCollection()
	for _, p := range s.Points {
		feature := geojson.NewFeature(orb.Point{math.Round(p.At.Lon*1e8) / 1e8, math.Round(p.At.Lat*1e8) / 1e8})
		feature.Properties = p.Values
		all.Append(feature)
	}
	return json.NewEncoder(w).Encode(all)
}

func writeXML(w io.Writer, document any) error {
	text, err := xml.MarshalIndent(document, "", " ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, text)
	}
	return err
}
