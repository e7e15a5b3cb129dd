package geo

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
)

// kmlNode is a Document, Folder, Placemark or MultiGeometry.
type kmlNode struct {
	Name       string    `xml:"name"`
	Documents  []kmlNode `xml:"Document"`
	Folders    []kmlNode `xml:"Folder"`
	Placemarks []kmlNode `xml:"Placemark"`
	Multiples  []kmlNode `xml:"MultiGeometry"`
	Polygons   []struct {
		Outer string   `xml:"outerBoundaryIs>LinearRing>coordinates"`
		Holes []string `xml:"innerBoundaryIs>LinearRing>coordinates"`
	} `xml:"Polygon"`
	Rings  []string `xml:"LinearRing>coordinates"`
	Lines  []string `xml:"LineString>coordinates"`
	Points []string `xml:"Point>coordinates"`
}

// DecodeXML is xml.NewDecoder for text that is already UTF-8, or whose other
// characters do not matter, whatever it declares.
func DecodeXML(text []byte) *xml.Decoder {
	decoder := xml.NewDecoder(bytes.NewReader(bytes.ToValidUTF8(asText(text), []byte("?"))))
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	return decoder
}

func parseKML(text []byte) (*drawing, error) {
	if bytes.Count(text, []byte("<")) > 100*maxShapes || bytes.Count(text, []byte(",")) > 2*maxCorners {
		return nil, errTooDetailed
	}
	var root kmlNode
	if err := DecodeXML(text).Decode(&root); err != nil {
		return nil, fmt.Errorf("not KML, or truncated: %w", err)
	}
	d := &drawing{holeless: true}
	return d, root.addTo(d, "")
}

// addTo passes a folder's name down. A document's is only the file's.
func (n *kmlNode) addTo(d *drawing, name string) (err error) {
	add := func(open bool, texts ...string) {
		rings := make([][]XY, len(texts))
		for i, text := range texts {
			if err == nil {
				rings[i], err = parseCoordinates(text)
			}
		}
		if open {
			d.addOpen(name, false, rings)
		} else {
			d.add(name, false, rings...)
		}
	}
	for _, p := range n.Polygons {
		add(false, append([]string{p.Outer}, p.Holes...)...)
	}
	for _, ring := range n.Rings {
		add(false, ring)
	}
	add(true, append(n.Lines, n.Points...)...)
	for kind, children := range [][]kmlNode{n.Documents, n.Folders, n.Placemarks, n.Multiples} {
		for _, child := range children {
			if kind == 0 {
				child.Name = ""
			}
			if err == nil {
				err = child.addTo(d, fmt.Sprintf("%.200s %.200s", child.Name, name))
			}
		}
	}
	return err
}

var spacedComma = regexp.MustCompile(`\s*,\s*`)

// parseCoordinates reads "LON,LAT[,ALTITUDE]" between spaces.
func parseCoordinates(text string) ([]XY, error) {
	var points []XY
	for tuple := range strings.FieldsSeq(spacedComma.ReplaceAllString(text, ",")) {
		parts := strings.Split(tuple+",", ",")
		x, xErr := strconv.ParseFloat(parts[0], 64)
		y, yErr := strconv.ParseFloat(parts[1], 64)
		if xErr != nil || yErr != nil || len(parts) > 4 {
			return nil, fmt.Errorf("the coordinates %.60q are not longitude,latitude", tuple)
		}
		points = append(points, XY{X: x, Y: y})
	}
	return points, nil
}
