package study

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"reefnode/estimator"
	"reefnode/report"
	"reefnode/site/geo"
)

// The plotting area, and the height of a line's label, in SVG units.
const plotWidth, plotHeight, labelHeight = 400.0, 300.0, 15.0

// pen is how a planner is drawn.
type pen struct{ Name, Colour, Dash string }

// penOf gives a planner the same pen in every study. The colours are Okabe and
// Ito's; planners of one family share one, and differ in their dashes.
func penOf(name string) pen {
	const solid, dashed, dotted = "none", "7 4", "2 3"
	pens := []pen{
		{"default", "#000000", solid}, {"lawnmower", "#777777", dashed},
		{"random-edge", "#E69F00", solid}, {"random-uniform", "#E69F00", dotted},
		{"info-gain", "#0072B2", solid}, {"max-entropy", "#0072B2", dotted},
		{"mcts", "#009E73", solid}, {"smc", "#CC79A7", dashed}, {"pto", "#D55E00", solid}, {"fixed", "#56B4E9", dashed},
	}
	if i := slices.IndexFunc(pens, func(p pen) bool { return p.Name == name }); i >= 0 {
		return pens[i]
	}
	return pen{name, "#56B4E9", solid}
}

type plot struct {
	Title, XLabel  string
	XTicks, YTicks []report.Tick
	Lines          []line
	Dots           string // an SVG path
}

// line is labelled at its end, which spares the reader a legend of nine colours.
type line struct {
	Pen          pen
	Label        string
	Points, Band string
	End, LabelAt float64
}

func (p *plot) axes(xs, ys []float64) (across, up func(float64) float64) {
	lo, hi := slices.Min(ys), slices.Max(ys)
	p.XTicks, across = report.Axis(slices.Min(xs), slices.Max(xs), 0, plotWidth)
	p.YTicks, up = report.Axis(lo-0.03*(hi-lo), hi+0.03*(hi-lo), plotHeight, 0)
	return across, up
}

func (r *Result) curvePlot(groups []*Group, m Metric) plot {
	p := plot{Title: metricNames[m].title, XLabel: "samples"}
	if r.Design.Continuous() {
		p.XLabel = "distance flown, m"
	}
	type series struct {
		pen             pen
		mean, low, high []float64
	}
	var all []series
	var ys []float64
	// Against distance, the fall from no samples at all would flatten the rest.
	first := 0
	if r.Design.Continuous() {
		first = 1
	}
	marks := groups[0].Marks[first:]
	for _, g := range groups {
		s := series{pen: penOf(g.Planner)}
		for _, e := range g.Curve(m)[first:] {
			if !e.Low.Known() {
				e.Low, e.High = e.Mean, e.Mean
			}
			s.mean, s.low, s.high = append(s.mean, float64(e.Mean)), append(s.low, float64(e.Low)), append(s.high, float64(e.High))
		}
		// The few starts of a trial give bands too wide to set the scale by.
		all, ys = append(all, s), append(ys, s.mean...)
	}
	if b := r.bound(groups[0].Model); b != nil {
		level := slices.Repeat([]float64{float64(b.Scores[m])}, len(marks))
		// So would a bound far below the curves.
		if lo, hi := slices.Min(ys), slices.Max(ys); lo-level[0] > hi-lo {
			p.Title += fmt.Sprintf(" (%s: %s)", boundName, m.Show(b.Scores[m]))
		} else {
			all, ys = append(all, series{pen{boundName, "#4a5563", "1 4"}, level, level, level}), append(ys, level[0])
		}
	}
	across, up := p.axes(marks, ys)
	within := func(y float64) float64 { return max(0, min(up(y), plotHeight)) }
	for _, s := range all {
		l := line{Pen: s.pen, Label: short(s.pen.Name), End: math.Round(up(s.mean[len(s.mean)-1]))}
		l.Points, l.Band = report.Trace(across, within, marks, s.mean, s.low, s.high)
		p.Lines = append(p.Lines, l)
	}
	separate(p.Lines)
	return p
}

// short cuts an exec planner's command down to the room beside a plot.
func short(name string) string {
	if letters := []rune(name); len(letters) > 15 {
		return string(letters[:5]) + "…" + string(letters[len(letters)-9:])
	}
	return name
}

// separate sorts lines by their ends, and moves their labels apart.
func separate(lines []line) {
	slices.SortStableFunc(lines, func(a, b line) int { return cmp.Compare(a.End, b.End) })
	above := -labelHeight
	for i := range lines {
		above = max(lines[i].End, above+labelHeight)
		lines[i].LabelAt = above
	}
	below := plotHeight + labelHeight
	for i := range slices.Backward(lines) {
		below = min(lines[i].LabelAt, below-labelHeight)
		lines[i].LabelAt = below
	}
}

func scatterPlot(groups []*Group, c Correlation) plot {
	const mostDots = 1000
	p := plot{Title: metricNames[c.Metric].title + " against entropy", XLabel: metricNames[Entropy].title}
	if c.R.Known() {
		p.Title += fmt.Sprintf(": r = %.2f", float64(c.R))
	}
	xs, ys := pooled(groups, Entropy), pooled(groups, c.Metric)
	across, up := p.axes(xs, ys)
	places := make([]int, len(xs))
	for i := range places {
		places[i] = i
	}
	var dots strings.Builder
	for _, i := range estimator.Thin(places, mostDots) {
		fmt.Fprintf(&dots, "M%.0f %.0fh0", across(xs[i]), up(ys[i]))
	}
	p.Dots = dots.String()
	return p
}

// track is a run drawn in metres from the grid's north-west corner.
type track struct {
	Name, Path, Stations, Start string
	Metres, CoverRMSE           float64
}

func (d *Design) track(g *Group) track {
	run := g.Runs[d.example()]
	t := track{Name: g.Planner, Metres: run.Distance, CoverRMSE: run.Final(CoverRMSE), Start: d.dots(run.Track[:min(1, len(run.Track))])}
	var path []string
	for _, p := range run.Track {
		path = append(path, d.place(p))
	}
	t.Path = strings.Join(path, " ")
	if !d.Continuous() {
		var stations []geo.XY
		for _, i := range run.Stations {
			stations = append(stations, run.Track[i])
		}
		t.Stations = d.dots(stations)
	}
	return t
}

func (d *Design) place(p geo.XY) string {
	return fmt.Sprintf("%.1f,%.1f", p.X-d.Grid.West, d.Grid.North-p.Y)
}

func (d *Design) dots(points []geo.XY) string {
	var path strings.Builder
	for _, p := range points {
		path.WriteString("M" + d.place(p) + "h0")
	}
	return path.String()
}
