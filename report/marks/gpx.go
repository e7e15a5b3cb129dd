package marks

import (
	"encoding/xml"
	"io"
)

// gpxPoint has its fields in the order that GPX 1.1 requires.
type gpxPoint struct {
	Lat       string `xml:"lat,attr"`
	Lon       string `xml:"lon,attr"`
	Elevation string `xml:"ele,omitempty"`
	Name      string `xml:"name,omitempty"`
	Note      string `xml:"desc,omitempty"`
}

func gpxPoints(points []Point) []gpxPoint {
	all := make([]gpxPoint, len(points))
	for i, p := range points {
		if all[i] = (gpxPoint{degrees(p.At.Lat), degrees(p.At.Lon), "", p.Name, p.Note}); p.Depth != 0 {
			all[i].Elevation = degrees(-p.Depth)
		}
	}
	return all
}

// WriteGPX writes the points as waypoints, and each line as a track or a route.
func (s Set) WriteGPX(w io.Writer) error {
	type route struct {
		Name   string     `xml:"name"`
		Points []gpxPoint `xml:"rtept"`
	}
	type track struct {
		Name   string     `xml:"name"`
		Points []gpxPoint `xml:"trkseg>trkpt"`
	}
	file := struct {
		XMLName xml.Name   `xml:"http://www.topografix.com/GPX/1/1 gpx"`
		Version string     `xml:"version,attr"`
		Creator string     `xml:"creator,attr"`
		Marks   []gpxPoint `xml:"wpt"`
		Routes  []route    `xml:"rte"`
		Tracks  []track    `xml:"trk"`
	}{Version: "1.1", Creator: s.Creator, Marks: gpxPoints(s.Points)}
	for _, l := range s.Lines {
		if l.Planned {
			file.Routes = append(file.Routes, route{l.Name, gpxPoints(l.Points)})
		} else {
			file.Tracks = append(file.Tracks, track{l.Name, gpxPoints(l.Points)})
		}
	}
	return writeXML(w, file)
}
