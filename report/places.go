package report

import (
	"fmt"
	"html"
	"image/color"
	"io"
	"math"
	"slices"
	"strings"
	"time"

	"reefnode/report/marks"
	"reefnode/report/picture"
	"reefnode/site/geo"
)

// mostMarks is about as many samples as Google Earth or a GPS can show.
const mostMarks = 5000

// trackColours are light, as a track is drawn with a dark edge, and unlike the classes'.
var trackColours = []color.RGBA{
	{255, 255, 255, 255}, {255, 110, 199, 255}, {0, 229, 255, 255}, {255, 171, 64, 255},
	{178, 255, 89, 255}, {179, 136, 255, 255}, {255, 82, 82, 255}, {160, 160, 160, 255},
}

// lines returns each vehicle's track, or each stretch of a piloted one.
func (r *Result) lines() (all []marks.Line) {
	for i, track := range slices.Concat(r.Tracks, r.piloted) {
		line := marks.Line{Name: "track", Colour: trackColours[0]}
		if len(r.Tracks) > 1 {
			line = marks.Line{Name: fmt.Sprint("track ", i+1), Colour: trackColours[i%len(trackColours)]}
		}
		// Points that crowd together are left out, but never the last.
		for j, at := range track {
			if n := len(line.Points); n == 0 || j == len(track)-1 || math.Hypot(at.Lat-line.Points[n-1].At.Lat, at.Lon-line.Points[n-1].At.Lon) > 1e-5 {
				line.Points = append(line.Points, marks.Point{At: at})
			}
		}
		if len(line.Points) > 1 {
			all = append(all, line)
		}
	}
	return all
}

// waypointMarks are a survey's tracks, and the targets that were sent.
func (r *Result) waypointMarks() marks.Set {
	set := marks.Set{Name: r.Summary.Site, Creator: "reefnode", Lines: r.lines()}
	for i, p := range r.Waypoints {
		note := fmt.Sprintf("vehicle %d, at %v, depth %.1f m", p.Vehicle, p.Time.Round(time.Second), p.Depth)
		set.Points = append(set.Points, marks.Point{At: p.At, Depth: p.Depth, Name: fmt.Sprint(i + 1), Note: note})
	}
	return set
}

// sampleMarks are an even selection of the samples, with the cover of those that
// have any, and the track that placed them.
func (r *Result) sampleMarks() (marks.Set, error) {
	set := marks.Set{Name: r.Summary.Site, Creator: "reefnode", Lines: r.lines()}
	classes, n := r.Map.Site().Classes, 0
	covered := len(r.Columns) >= len(classes) && slices.Equal(r.Columns[:len(classes)], classes)
	err := r.Samples(func(s Sample) error {
		if n++; (n-1)%(1+(r.Summary.Samples-1)/mostMarks) != 0 {
			return nil
		}
		p := marks.Point{At: s.At, Name: fmt.Sprint(n), Values: map[string]any{"sample": n}}
		if covered && len(s.Values) >= len(classes) && !math.IsNaN(float64(s.Values[0])) {
			var parts []string
			for i, class := range classes {
				if p.Values["cover_"+class] = s.Values[i]; s.Values[i] >= 0.005 {
					parts = append(parts, fmt.Sprintf("%s %.0f%%", class, 100*s.Values[i]))
				}
			}
			p.Note = strings.Join(parts, ", ")
		}
		if s.Photo != "" {
			p.Values["photo"] = s.Photo
		}
		set.Points = append(set.Points, p)
		return nil
	})
	return set, err
}

// writeKMZ drapes the maps of the result for Google Earth.
func (r *Result) writeKMZ(w io.Writer, figures []figure) error {
	g := r.Map.Site().Grid
	east, south := g.West+float64(g.Width)*g.Cell, g.North-float64(g.Height)*g.Cell
	var corners [4]geo.LatLon
	for i, p := range []geo.XY{{X: g.West, Y: south}, {X: east, Y: south}, {X: east, Y: g.North}, {X: g.West, Y: g.North}} {
		corners[i] = g.Unproject(p)
	}
	var overlays []marks.Overlay
	for _, f := range figures {
		keys, legend := f.Keys, html.EscapeString(f.Caption)
		if f.High != "" {
			keys = []picture.Key{{Name: f.Low, Colour: picture.RampStops[0]}, {Name: f.High, Colour: picture.RampStops[len(picture.RampStops)-1]}}
		}
		for _, key := range keys {
			legend += fmt.Sprintf(`<br><font color="%s">■</font> %s`, picture.Hex(key.Colour), html.EscapeString(key.Name))
		}
		if !f.Background {
			overlays = append(overlays, marks.Overlay{Name: f.Title, Legend: legend, PNG: f.png, Corners: corners})
		}
	}
	return marks.Set{Name: r.Summary.Site, Creator: "reefnode", Lines: r.lines()}.WriteKMZ(w, overlays...)
}
