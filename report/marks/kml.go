package marks

import (
	"archive/zip"
	"encoding/xml"
	"fmt"
	"html"
	"io"
	"strings"

	"reefnode/site/geo"
)

// Overlay is a picture draped on the ground.
type Overlay struct {
	Name    string
	Legend  string // HTML
	PNG     []byte
	Corners [4]geo.LatLon // anticlockwise from the bottom left
}

type placemark struct {
	Name  string    `xml:"name,omitempty"`
	Note  string    `xml:"description,omitempty"`
	Style *kmlStyle `xml:"Style"`
	Point *kmlShape `xml:"Point"`
	Line  *kmlShape `xml:"LineString"`
}

type kmlStyle struct {
	Colour string `xml:"LineStyle>color"`
	Width  int    `xml:"LineStyle>width"`
}

type kmlShape struct {
	Coordinates string `xml:"coordinates"`
}

type groundOverlay struct {
	Name    string `xml:"name"`
	Legend  string `xml:"description"`
	Visible int    `xml:"visibility"`
	Image   string `xml:"Icon>href"`
	// A plain box could not allow for the grid's turn from true north.
	Corners string `xml:"gx:LatLonQuad>coordinates"`
}

func coordinates(points ...Point) string {
	var text strings.Builder
	for _, p := range points {
		text.WriteString(degrees(p.At.Lon) + "," + degrees(p.At.Lat) + " ")
	}
	return strings.TrimSpace(text.String())
}

// WriteKML writes the lines and the points, on the surface.
func (s Set) WriteKML(w io.Writer) error { return s.writeKML(w, nil) }

func (s Set) writeKML(w io.Writer, overlays []groundOverlay) error {
	var all []placemark
	for _, l := range s.Lines {
		style := &kmlStyle{fmt.Sprintf("ff%02x%02x%02x", l.Colour.B, l.Colour.G, l.Colour.R), 3}
		all = append(all, placemark{Name: l.Name, Style: style, Line: &kmlShape{coordinates(l.Points...)}})
	}
	for _, p := range s.Points {
		// A description is shown as HTML.
		all = append(all, placemark{Name: p.Name, Note: html.EscapeString(p.Note), Point: &kmlShape{coordinates(p)}})
	}
	return writeXML(w, struct {
		XMLName  xml.Name        `xml:"http://www.opengis.net/kml/2.2 kml"`
		Creator  string          `xml:",comment"`
		Gx       string          `xml:"xmlns:gx,attr"`
		Name     string          `xml:"Document>name"`
		Overlays []groundOverlay `xml:"Document>GroundOverlay"`
		Marks    []placemark     `xml:"Document>Placemark"`
	}{Creator: ` "` + s.Creator + `" `, Gx: "http://www.google.com/kml/ext/2.2", Name: s.Name, Overlays: overlays, Marks: all})
}

// WriteKMZ writes the lines and points over pictures, of which the first is shown.
func (s Set) WriteKMZ(w io.Writer, overlays ...Overlay) error {
	ground := make([]groundOverlay, len(overlays))
	for i, o := range overlays {
		c := o.Corners
		corners := coordinates(Point{At: c[0]}, Point{At: c[1]}, Point{At: c[2]}, Point{At: c[3]})
		ground[i] = groundOverlay{o.Name, o.Legend, max(1-i, 0), fmt.Sprintf("%d.png", i+1), corners}
	}
	archive := zip.NewWriter(w)
	member, err := archive.Create("doc.kml")
	if err == nil {
		err = s.writeKML(member, ground)
	}
	for i := 0; i < len(overlays) && err == nil; i++ {
		if member, err = archive.CreateHeader(&zip.FileHeader{Name: ground[i].Image}); err == nil {
			_, err = member.Write(overlays[i].PNG)
		}
	}
	if err != nil {
		return err
	}
	return archive.Close()
}
