package report

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"html/template"
	"image"
	"image/color"
	"math"
	"strings"

	"reefnode/estimator"
	"reefnode/internal/vec"
	"reefnode/report/picture"
	"reefnode/site/geo"
)

// figure is one map.
type figure struct {
	Title, Caption string
	Keys           []picture.Key
	Low, High      string // ends of the colour ramp, if it has one
	Overlay        bool   // with the tracks and samples
	Background     bool   // it shows an input, not a result
	png            []byte
}

// Image is the picture, for the page to hold.
func (f figure) Image() template.URL {
	return template.URL("data:image/png;base64," + base64.StdEncoding.EncodeToString(f.png))
}

// figures returns the habitat map, and then the others.
func (r *Result) figures(l *layers) (figures []figure, err error) {
	s := r.Map.Site()
	add := func(f figure, img image.Image) {
		var file bytes.Buffer
		err = errors.Join(err, picture.WritePNG(&file, img))
		f.png = file.Bytes()
		figures = append(figures, f)
	}
	classes := figure{Title: "Habitat", Caption: "The class with the greatest share of each cell."}
	if r.Summary.Classifier == estimator.Classifiers[0] {
		classes.Caption = "The class with the greatest share of each cell or, where each label names one class, a rare class that is likely there."
	}
	for i, name := range s.Classes {
		classes.Keys = append(classes.Keys, picture.Key{Name: name, Colour: picture.Class(i)})
	}
	add(classes, picture.Keyed(s.Grid, classes.Keys, func(cell int) uint8 { return l.class[cell] }))
	spread := make([]float32, s.Grid.Cells())
	for i, layer := range l.cover {
		add(figure{Title: "Cover: " + layer.Name, Low: "0%", High: "100%"}, picture.Ramp(s.Grid, layer.Values, 1))
		vec.MulAdd(spread, l.coverSD[i].Values, l.coverSD[i].Values)
	}
	vec.Affine(spread, spread, 1/float32(len(l.coverSD)), 0)
	vec.Sqrt(spread, spread)
	top := float32(0.01)
	for _, cell := range r.Map.Cells() {
		top = max(top, spread[cell])
	}
	top = float32(math.Ceil(float64(top)*20) / 20)
	add(figure{
		Title: "Uncertainty", Caption: "Standard deviation of each cell's cover, over all classes.",
		Low: "0", High: fmt.Sprintf("%.0f points of cover", 100*top), Overlay: true,
	}, picture.Ramp(s.Grid, spread, top))
	add(figure{Title: "Prior", Caption: "What was known beforehand, stretched for contrast: lighter is higher in each band.", Overlay: true, Background: true}, picture.Prior(s))
	if r.Tracks != nil {
		add(figure{Title: "Where it could go", Keys: picture.MaskKeys, Overlay: true, Background: true}, picture.Masks(s))
	}
	return figures, err
}

// frame is what all figures share. Paths are in metres from the north-west corner.
type frame struct {
	Width, Height float64 // m
	Bar, BarShare float64 // the scale bar: in m, and as a percentage of the width
	North         float64 // degrees clockwise from the top of the page
	Centre        geo.LatLon
	Tracks        []drawnTrack
	Dots          string
}

type drawnTrack struct {
	Name, Path string
	Colour     color.RGBA
}

func (r *Result) frame() (frame, error) {
	g := r.Map.Site().Grid
	f := frame{Width: float64(g.Width) * g.Cell, Height: float64(g.Height) * g.Cell}
	f.Bar = roundDown(f.Width / 3)
	f.BarShare = 100 * f.Bar / f.Width
	middle := geo.XY{X: g.West + f.Width/2, Y: g.North - f.Height/2}
	f.Centre = g.Unproject(middle)
	north := g.Project(geo.LatLon{Lat: f.Centre.Lat + 0.001, Lon: f.Centre.Lon})
	f.North = math.Round(math.Atan2(north.X-middle.X, north.Y-middle.Y)*1800/math.Pi) / 10

	var path strings.Builder
	mark := func(verb string, p geo.XY) { fmt.Fprintf(&path, "%s%.1f %.1f", verb, p.X-g.West, g.North-p.Y) }
	for _, line := range r.lines() {
		var last geo.XY
		for i, point := range line.Points {
			if p := g.Project(point.At); i == 0 {
				mark("M", p)
				last = p
			} else if p.Distance(last) > max(f.Width, f.Height)/800 || i == len(line.Points)-1 {
				mark("L", p)
				last = p
			}
		}
		if n := len(f.Tracks); n == 0 || f.Tracks[n-1].Name != line.Name {
			f.Tracks = append(f.Tracks, drawnTrack{Name: line.Name, Colour: line.Colour})
		}
		f.Tracks[len(f.Tracks)-1].Path += path.String()
		path.Reset()
	}

	// Along a track, samples too many to tell apart are shown by the track.
	const mostDots = 3000
	if f.Tracks != nil && r.Summary.Samples > 200 {
		return f, nil
	}
	n := 0
	err := r.Samples(func(s Sample) error {
		if n++; n%(1+r.Summary.Samples/mostDots) == 0 {
			mark("M", g.Project(s.At))
			path.WriteString("h0")
		}
		return nil
	})
	f.Dots = path.String()
	return f, err
}

// roundDown returns the greatest 1, 2 or 5 times a power of ten that is at most v.
func roundDown(v float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(v)))
	for _, step := range []float64{5, 2} {
		if step*power <= v {
			return step * power
		}
	}
	return power
}
