package spectra

import (
	_ "embed"
	"encoding/csv"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strconv"
	"strings"

	"reefnode/models/train"
	"reefnode/report"
)

//go:embed page.html
var pageText string

var page = template.Must(template.New("page").Funcs(template.FuncMap{"upper": strings.ToUpper}).Parse(pageText))

// The plotting area, in SVG units.
const plotWidth, plotHeight = 300, 220

// curves is one set's reconstruction error against the number of features.
type curves struct {
	Set            string
	XTicks, YTicks []report.Tick
	Lines          []line
}

type line struct{ Method, Points, Band string }

// bars is one measure of the unmixers.
type bars struct {
	Title string
	Bars  []bar
}

type bar struct {
	Method          string
	Y, Width, Value float64
}

func (r *Result) writePage(w io.Writer) error {
	rmse := r.bars("RMSE", func(u train.Unmixing) float64 { return u.RMSE })
	kld := r.bars("Kullback–Leibler divergence", func(u train.Unmixing) float64 { return u.KLD })
	return page.Execute(w, map[string]any{"R": r, "Curves": r.curves(), "Bars": []bars{rmse, kld}})
}

// curves share their axes, so that the sets can be compared.
func (r *Result) curves() (all []curves) {
	c, top := r.Comparison, 0.0
	var sizes []float64
	for _, e := range c.Reconstruction {
		if top = max(top, e.Mean+e.SD); !slices.Contains(sizes, float64(e.Features)) {
			sizes = append(sizes, float64(e.Features))
		}
	}
	_, across := report.Axis(0.8, slices.Max(sizes)+0.2, 0, plotWidth)
	yTicks, up := report.Axis(0, 1.03*top, plotHeight, 0)
	for _, set := range train.Sets {
		plot := curves{Set: set, YTicks: yTicks}
		for _, k := range sizes {
			plot.XTicks = append(plot.XTicks, report.Tick{At: across(k), Label: fmt.Sprint(k)})
		}
		for _, method := range []string{train.PCA, train.VAE} {
			var mean, low, high []float64
			for _, k := range sizes {
				e := c.Find(method, int(k), set)
				mean, low, high = append(mean, e.Mean), append(low, max(0, e.Mean-e.SD)), append(high, e.Mean+e.SD)
			}
			points, band := report.Trace(across, up, sizes, mean, low, high)
			plot.Lines = append(plot.Lines, line{method, points, band})
		}
		all = append(all, plot)
	}
	return all
}

func (r *Result) bars(title string, value func(train.Unmixing) float64) bars {
	plot, top := bars{Title: title}, 1e-9
	for _, u := range r.Comparison.Unmixing {
		top = max(top, value(u))
	}
	for i, u := range r.Comparison.Unmixing {
		plot.Bars = append(plot.Bars, bar{u.Method, 26 * float64(i), plotWidth * max(0, value(u)) / top, value(u)})
	}
	return plot
}

func figure(v float64) string { return strconv.FormatFloat(v, 'g', 6, 64) }

func (r *Result) writeReconstruction(w io.Writer) error {
	rows := [][]string{{"method", "features", "set", "rmse_mean", "rmse_sd"}}
	for _, e := range r.Comparison.Reconstruction {
		rows = append(rows, []string{e.Method, strconv.Itoa(e.Features), e.Set, figure(e.Mean), figure(e.SD)})
	}
	return csv.NewWriter(w).WriteAll(rows)
}

func (r *Result) writeUnmixing(w io.Writer) error {
	rows := [][]string{{"method", "rmse", "kld"}}
	for _, u := range r.Comparison.Unmixing {
		rows = append(rows, []string{u.Method, figure(u.RMSE), figure(u.KLD)})
	}
	return csv.NewWriter(w).WriteAll(rows)
}
