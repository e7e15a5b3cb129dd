package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// The plotting area of a chart, in SVG units.
const chartWidth, chartHeight = 400.0, 220.0

// chart is a line, and perhaps a band about it, as SVG paths.
type chart struct {
	Title, XLabel  string
	Line, Band     string
	XTicks, YTicks []Tick
}

// Tick is a mark on an axis.
type Tick struct {
	At    float64
	Label string
}

func (r *Result) charts(spectra []spectrum) []chart {
	var all []chart
	if score := r.Summary.Score; score != nil && len(score.Curve) > 1 {
		var distance, rmse []float64
		for _, p := range score.Curve {
			distance, rmse = append(distance, p.Distance), append(rmse, p.CoverRMSE)
		}
		all = append(all, newChart("Cover error (RMSE) against the truth", "distance flown, m", distance, rmse, rmse, rmse))
	}
	for _, s := range spectra {
		nm := r.Map.Site().Spectral.Wavelengths
		all = append(all, newChart("Predicted spectrum at "+s.place+", with its 90% band", "wavelength, nm", nm, s.mean, s.low, s.high))
	}
	return all
}

func newChart(title, xLabel string, x, y, low, high []float64) chart {
	c := chart{Title: title, XLabel: xLabel}
	var across, up func(float64) float64
	c.XTicks, across = Axis(slices.Min(x), slices.Max(x), 0, chartWidth)
	c.YTicks, up = Axis(min(0, slices.Min(low)), 1.05*slices.Max(high), chartHeight, 0)
	c.Line, c.Band = Trace(across, up, x, y, low, high)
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
