package study

import (
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"math"
	"slices"

	"reefnode/report/picture"
)

//go:embed page.html
var pageSource string

var page = template.Must(template.New("page").Funcs(template.FuncMap{
	"pen": penOf, "show": Metric.Show, "margin": Metric.ShowMargin,
	"title": func(m Metric) string { return metricNames[m].title },
}).Parse(pageSource))

// Show writes a value of a metric for people.
func (m Metric) Show(n Number) string {
	if !n.Known() {
		return "–"
	}
	return fmt.Sprintf("%.*f", [metrics]int{2, 4, 3, 4, 0, 1}[m], float64(n))
}

// ShowMargin writes an estimate of a metric for people, with its interval.
func (m Metric) ShowMargin(e Estimate) string {
	if !e.Low.Known() {
		return m.Show(e.Mean)
	}
	return m.Show(e.Mean) + " ± " + m.Show(e.Margin())
}

// section is the part of the page on one model and budget.
type section struct {
	Setting
	Groups          []*Group
	Bound           *Bound
	Plots, Scatters []plot
	Claims          [][]Ranking // a row for each claim
	Reaches         [][]*Reach  // by planner, then rival; nil against itself
	Tracks          []track
}

func (r *Result) bound(model string) *Bound {
	if i := slices.IndexFunc(r.Bounds, func(b Bound) bool { return b.Model == model }); i >= 0 {
		return &r.Bounds[i]
	}
	return nil
}

func (r *Result) section(groups []*Group) section {
	s := section{Setting: groups[0].Setting, Groups: groups, Bound: r.bound(groups[0].Model)}
	for _, m := range []Metric{CoverRMSE, KLD, SpectralRMSE, Entropy} {
		s.Plots = append(s.Plots, r.curvePlot(groups, m))
	}
	for _, c := range r.Correlations {
		if c.Model == s.Model && c.Distance == s.Distance {
			s.Scatters = append(s.Scatters, scatterPlot(groups, c))
		}
	}
	for _, k := range r.Rankings {
		if k.Model != s.Model || k.Distance != s.Distance {
			continue
		}
		if last := len(s.Claims) - 1; last >= 0 && s.Claims[last][0].Claim == k.Claim {
			s.Claims[last] = append(s.Claims[last], k)
		} else {
			s.Claims = append(s.Claims, []Ranking{k})
		}
	}
	for _, g := range groups {
		s.Tracks = append(s.Tracks, r.Design.track(g))
		if len(r.Reaches) > 0 {
			var row []*Reach
			for _, rival := range groups {
				row = append(row, r.Reach(g.Setting, rival.Planner))
			}
			s.Reaches = append(s.Reaches, row)
		}
	}
	return s
}

func (r *Result) writePage(w io.Writer, mapPNG []byte) error {
	d := r.Design
	var sections []section
	for _, groups := range r.Contests() {
		sections = append(sections, r.section(groups))
	}
	width, height := float64(d.Grid.Width)*d.Grid.Cell, float64(d.Grid.Height)*d.Grid.Cell
	return page.Execute(w, map[string]any{
		"Design": d, "Sections": sections, "Keys": picture.MaskKeys, "Starts": d.dots(d.startPoints()),
		"Map":   template.URL("data:image/png;base64," + base64.StdEncoding.EncodeToString(mapPNG)),
		"Width": math.Round(width*10) / 10, "Height": math.Round(height*10) / 10, "CurveCells": min(curveCells, d.Scored),
		"Metrics":   []Metric{CoverRMSE, KLD, SpectralRMSE, Entropy, Distance, Roughness},
		"Accuracy":  []Metric{Entropy, SpectralRMSE, KLD, CoverRMSE},
		"CoverRMSE": CoverRMSE, "Distance": Distance,
	})
}
