package console

import (
	"bytes"
	"fmt"
	"image"
	"math"
	"net/http"
	"slices"
	"time"

	"reefnode/internal/vec"
	"reefnode/report/picture"
	"reefnode/site/geo"
)

// layer is a picture of part of the site, with its legend.
type layer struct {
	PNG   []byte   `json:"png"` // left out if the page has this Tag already
	Tag   string   `json:"tag"`
	Grid  geo.Grid `json:"grid"` // of its pixels
	Title string   `json:"title"`
	// Keys name its colours, or else it runs through Ramp from 0 to Top.
	Keys    []key         `json:"keys"`
	Ramp    []string      `json:"ramp"`
	Top     float32       `json:"top"`
	Classes []key         `json:"classes"`
	Sampled int           `json:"sampled"` // cells
	Age     time.Duration `json:"age"`     // of the map that it shows
}

type key struct {
	Name   string `json:"name"`
	Colour string `json:"colour"`
}

func legend(keys []picture.Key) (all []key) {
	for _, k := range keys {
		all = append(all, key{k.Name, picture.Hex(k.Colour)})
	}
	return all
}

func classKeys(classes []string) (keys []picture.Key) {
	for i, name := range classes {
		keys = append(keys, picture.Key{Name: name, Colour: picture.Class(i)})
	}
	return keys
}

func (c *Console) serveLayer(w http.ResponseWriter, r *http.Request) {
	g, name := c.site.Grid, r.URL.Query().Get("name")
	l := layer{Tag: name}
	var img image.Image
	switch name {
	case "prior":
		img, l.Grid, l.Title = c.prior, picture.Pixels(g), "The prior, as near to true colour as its bands allow"
	case "chart":
		if c.site.Chart != nil {
			g = c.site.Chart.Grid
		}
		img, l.Grid, l.Keys = picture.Masks(c.site), picture.Pixels(g), legend(picture.MaskKeys)
	case "cover", "share", "uncertainty":
		s, err := c.painter.paint(r.Context(), windowOver(g, point(r, "west", "north"), point(r, "east", "south")))
		if err != nil {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
			return
		}
		class := max(0, min(int(number(r, "class")), len(s.classes)-1))
		l.Grid, l.Age, l.Classes = s.grid(g), time.Since(s.copied), legend(classKeys(s.classes))
		l.Tag, l.Sampled = fmt.Sprint(name, class, s.window, s.edition), s.sampled
		img = l.draw(s, name, class)
	default:
		http.Error(w, "the layers are prior, chart, cover, share and uncertainty", http.StatusNotFound)
		return
	}
	if l.Tag != r.URL.Query().Get("have") {
		var file bytes.Buffer
		_ = picture.WritePNG(&file, img) // a buffer takes everything
		l.PNG = file.Bytes()
	}
	reply(w, l)
}

// draw draws one of the predicted layers, and fills in its legend.
func (l *layer) draw(s sheet, name string, class int) image.Image {
	if name == "cover" {
		l.Title, l.Keys = "Commonest class", l.Classes
		return picture.Keyed(l.Grid, classKeys(s.classes), func(pixel int) uint8 {
			if shares, _ := s.at(pixel); shares != nil {
				return uint8(1 + slices.Index(shares, slices.Max(shares)))
			}
			return 0
		})
	}
	values := make([]float32, len(s.rows))
	for pixel := range values {
		switch shares, variances := s.at(pixel); {
		case shares == nil:
			values[pixel] = float32(math.NaN())
		case name == "share":
			values[pixel] = shares[class]
		default:
			var sum float32
			for _, v := range variances {
				sum += v
			}
			values[pixel] = vec.Root(sum / float32(len(variances)))
			l.Top = max(l.Top, values[pixel])
		}
	}
	// The top moves in steps, so that the colours do not shimmer.
	l.Title, l.Top = "Standard deviation of cover", max(1, float32(math.Ceil(float64(l.Top)*25)))/25
	if name == "share" {
		l.Title, l.Top = "Cover of "+s.classes[class], 1
	}
	for _, stop := range picture.RampStops {
		l.Ramp = append(l.Ramp, picture.Hex(stop))
	}
	return picture.Ramp(l.Grid, values, l.Top)
}

// place is what is known of one point.
type place struct {
	Position string   `json:"position"`
	Depth    *float32 `json:"depth"`
	Hazard   string   `json:"hazard"` // why a vehicle cannot go there
	Cover    []share  `json:"cover"`
}

type share struct {
	key
	Mean float32 `json:"mean"`
	SD   float32 `json:"sd"`
}

func (c *Console) servePlace(w http.ResponseWriter, r *http.Request) {
	s, at := c.site, point(r, "x", "y")
	cell, inside := s.Grid.Index(at)
	if !inside {
		http.Error(w, "that place is outside the site", http.StatusNotFound)
		return
	}
	p := place{Position: s.Grid.Unproject(at).String()}
	if s.Depth != nil && s.Depth[cell] > 0 {
		p.Depth = &s.Depth[cell]
	}
	if s.Chart != nil {
		if err := s.Chart.Check(at); err != nil {
			p.Hazard = err.Error()
		}
	}
	// The rest is worth showing even while the map is busy.
	if one, err := c.painter.paint(r.Context(), window{cell % s.Grid.Width, cell / s.Grid.Width, 1, 1, 1}); err == nil {
		shares, variances := one.at(0)
		for i, k := range legend(classKeys(one.classes))[:len(shares)] {
			p.Cover = append(p.Cover, share{k, shares[i], vec.Root(variances[i])})
		}
	}
	reply(w, p)
}
