package report

import (
	"fmt"
	"image/color"
	"math"
	"slices"
	"strconv"
	"strings"

	"reefnode/report/picture"
)

// The plotting area of a chart, in SVG units.
const chartWidth, chartHeight = 400.0, 220.0

// chart is some lines, each perhaps with a band about it, as SVG points.
type chart struct {
	Title, XLabel, Caption string
	Series                 []series
	Keys                   []picture.Key
	XTicks, YTicks         []Tick
}

type series struct {
	Colour     color.RGBA
	Line, Band string
}

var ink = color.RGBA{0x00, 0x72, 0xb2, 255}

// Tick is a mark on an axis.
type Tick struct {
	At    float64
	Label string
}

func (r *Result) learningCharts() (all []chart) {
	if curve := r.Summary.Learning; len(curve) > 1 {
		var cells, sd []float64
		shares := make([][]float64, len(r.Map.Site().Classes))
		for _, p := range curve {
			cells, sd = append(cells, float64(p.Cells)), append(sd, 100*p.CoverSD)
			for c, share := range p.Shares {
				shares[c] = append(shares[c], 100*share)
			}
		}
		doubt, totals := newChart("Uncertainty, in points of cover", "cells sampled", cells, nil, nil, sd), newChart("Total cover, %", "cells sampled", cells, nil, nil, shares...)
		doubt.Caption = "The map's own standard deviation, remade from the cells sampled first. Where it levels off, more of the same sampling adds little."
		totals.Caption = "Totals that are still drifting at the right have not settled."
		for c, name := range r.Map.Site().Classes {
			totals.Series[c].Colour, totals.Keys = picture.Class(c), append(totals.Keys, picture.Key{Name: name, Colour: picture.Class(c)})
		}
		all = append(all, doubt, totals)
	}
	if score := r.Summary.Score; score != nil && len(score.Curve) > 1 {
		var distance, rmse []float64
		for _, p := range score.Curve {
			distance, rmse = append(distance, p.Distance), append(rmse, p.CoverRMSE)
		}
		all = append(all, newChart("Cover error (RMSE) against the truth", "distance flown, m", distance, nil, nil, rmse))
	}
	return all
}

func (r *Result) spectrumCharts(spectra []spectrum) (all []chart) {
	for _, s := range spectra {
		c := newChart("At "+s.place, "wavelength, nm", r.Map.Site().Spectral.Wavelengths, s.low, s.high, s.mean)
		c.Caption = "Predicted reflectance, with its 90% band."
		all = append(all, c)
	}
	return all
}

// newChart draws each of ys, within a band from low to high unless those are nil.
func newChart(title, xLabel string, x, low, high []float64, ys ...[]float64) chart {
	c, every := chart{Title: title, XLabel: xLabel}, slices.Concat(append(ys, low, high)...)
	var across, up func(float64) float64
	c.XTicks, across = Axis(slices.Min(x), slices.Max(x), 0, chartWidth)
	c.YTicks, up = Axis(min(0, slices.Min(every)), 1.05*slices.Max(every), chartHeight, 0)
	for _, y := range ys {
		line, band := Trace(across, up, x, y, low, high)
		c.Series = append(c.Series, series{ink, line, band})
	}
	return c
}

// Trace returns the SVG points of a line, and of the band from low to high.
func Trace(across, up func(float64) float64, x, y, low, high []float64) (line, band string) {
	points := func(y []float64) []string {
		var all []string
		for i, v := range y {
			all = append(all, fmt.Sprintf("%.1f,%.1f", across(x[i]), up(v)))
		}
		return all
	}
	back := points(low)
	slices.Reverse(back)
	return strings.Join(points(y), " "), strings.Join(append(points(high), back...), " ")
}

// Axis maps values from lo to hi onto from to to, and marks round ones.
func Axis(lo, hi, from, to float64) ([]Tick, func(float64) float64) {
	hi = max(hi, lo+1e-6)
	place := func(v float64) float64 { return from + (to-from)*(v-lo)/(hi-lo) }
	step := roundDown((hi - lo) / 3)
	var ticks []Tick
	for n := math.Ceil(lo / step); n*step <= hi; n++ {
		ticks = append(ticks, Tick{math.Round(place(n * step)), strconv.FormatFloat(n*step+0, 'f', -1, 32)})
	}
	return ticks, place
}
