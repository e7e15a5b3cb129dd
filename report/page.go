package report

import (
	"bytes"
	_ "embed"
	"encoding/base64"
	"errors"
	"fmt"
	"html/template"
	"image"
	"image/color"
	"io"
	"math"
	"strings"
	"time"

	"reefnode/internal/vec"
	"reefnode/report/picture"
	"reefnode/site/geo"
)

//go:embed page.html
var pageSource string

var page = template.Must(template.New("page").Funcs(template.FuncMap{
	"percent": func(v float64) string { return fmt.Sprintf("%.1f%%", 100*v) },
	"times":   func(a, b float64) float64 { return a * b },
	"clock":   func(d time.Duration) string { return d.Round(time.Second).String() },
	"hex":     func(c color.RGBA) string { return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B) },
	"class":   picture.Class,
}).Parse(pageSource))

// figure is one map on the page. Its overlay is drawn in metres from the
// grid's north-west corner.
type figure struct {
	Title, Caption string
	Image          template.URL
	Keys           []picture.Key
	Low, High      string // ends of the colour ramp, if it has one
	Overlay        bool   // with the track and samples
}

// frame is what all figures share.
type frame struct {
	Width, Height, Unit float64 // metres; Unit is a hundredth of the longer side
	Bar                 float64 // length of the scale bar
	Track, Dots         string  // SVG paths
}

func (r *Result) writePage(w io.Writer, l *layers, spectra []spectrum) error {
	s := r.Map.Site()
	var figures []figure
	var failure error
	add := func(f figure, img image.Image) {
		var file bytes.Buffer
		if err := picture.WritePNG(&file, img); err != nil {
			failure = err
		}
		f.Image = template.URL("data:image/png;base64," + base64.StdEncoding.EncodeToString(file.Bytes()))
		figures = append(figures, f)
	}
	add(figure{Title: "Prior", Caption: "What was known before the dive, with where it was sampled.", Overlay: true}, picture.Prior(s))
	classes := figure{Title: "Habitat map", Caption: "The class with the greatest share of each cell."}
	for i, name := range s.Classes {
		classes.Keys = append(classes.Keys, picture.Key{Name: name, Colour: picture.Class(i)})
	}
	add(classes, picture.Keyed(s.Grid, classes.Keys, func(cell int) uint8 { return l.class[cell] }))
	spread := make([]float32, s.Grid.Cells())
	for _, sd := range l.coverSD {
		vec.MulAdd(spread, sd.Values, sd.Values)
	}
	vec.Affine(spread, spread, 1/float32(len(l.coverSD)), 0)
	vec.Sqrt(spread, spread)
	var top float32
	for _, cell := range r.Map.Cells() {
		top = max(top, spread[cell])
	}
	top = float32(math.Ceil(float64(top)*20) / 20)
	add(figure{
		Title: "Uncertainty", Caption: "Standard deviation of cover, over all classes.",
		Low: "0", High: fmt.Sprintf("%.0f points of cover", 100*top), Overlay: true,
	}, picture.Ramp(s.Grid, spread, top))
	for _, layer := range l.cover {
		add(figure{Title: "Cover: " + layer.Name, Low: "0%", High: "100%"}, picture.Ramp(s.Grid, layer.Values, 1))
	}
	if r.Tracks != nil {
		add(figure{Title: "Track", Keys: picture.MaskKeys, Overlay: true}, picture.Masks(s))
	}
	frame, err := r.frame()
	if err != nil || failure != nil {
		return errors.Join(err, failure)
	}
	return page.Execute(w, map[string]any{
		"Summary": r.Summary, "Events": r.Events, "Site": s, "Figures": figures, "Frame": frame,
		"Ramp": picture.RampStops, "Charts": r.charts(spectra), "Survey": r.Tracks != nil,
	})
}

func (r *Result) frame() (frame, error) {
	g := r.Map.Site().Grid
	f := frame{Width: float64(g.Width) * g.Cell, Height: float64(g.Height) * g.Cell}
	f.Unit, f.Bar = max(f.Width, f.Height)/100, roundDown(f.Width/4)
	var path strings.Builder
	mark := func(verb string, p geo.XY) { fmt.Fprintf(&path, "%s%.1f %.1f", verb, p.X-g.West, g.North-p.Y) }
	for _, track := range r.Tracks {
		var last geo.XY
		for i, at := range track {
			if p := g.Project(at); i == 0 {
				mark("M", p)
				last = p
			} else if p.Distance(last) > f.Unit/8 || i == len(track)-1 {
				mark("L", p)
				last = p
			}
		}
	}
	f.Track = path.String()

	// Along a track, samples too many to tell apart are shown by the track.
	const mostDots = 3000
	if r.Tracks != nil && r.Summary.Samples > 200 {
		return f, nil
	}
	path.Reset()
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
