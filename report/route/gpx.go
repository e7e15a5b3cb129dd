package route

import (
	"encoding/xml"
	"fmt"
	"io"
	"strconv"
)

// gpxPoint has its fields in the order that GPX 1.1 requires. Numbers are text,
// as the schema allows no exponent.
type gpxPoint struct {
	Lat       string `xml:"lat,attr"`
	Lon       string `xml:"lon,attr"`
	Elevation string `xml:"ele"`
	Name      string `xml:"name"`
	Note      string `xml:"desc"`
}

func (r *Route) writeGPX(w io.Writer) error {
	file := struct {
		XMLName xml.Name   `xml:"http://www.topografix.com/GPX/1/1 gpx"`
		Version string     `xml:"version,attr"`
		Creator string     `xml:"creator,attr"`
		Marks   []gpxPoint `xml:"wpt"`
		Name    string     `xml:"rte>name"`
		Points  []gpxPoint `xml:"rte>rtept"`
	}{Version: "1.1", Creator: creator, Name: r.Name}
	decimal := func(v float64) string { return strconv.FormatFloat(v, 'f', -1, 64) }
	for i, p := range r.Waypoints {
		note := fmt.Sprintf("depth %.1f m, seabed %.1f m", p.Depth, p.Seabed)
		if p.Hold > 0 {
			note += fmt.Sprintf(", hold %d s", p.Hold)
		}
		point := gpxPoint{decimal(p.At.Lat), decimal(p.At.Lon), decimal(-p.Depth), p.Name, note}
		if file.Points = append(file.Points, point); r.marked(i) {
			file.Marks = append(file.Marks, point)
		}
	}
	text, err := xml.MarshalIndent(file, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, text)
	}
	return err
}
