package study

import (
	"bytes"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"reefnode/site/geo"
)

func near[T ~float64](got T, want float64) bool { return math.Abs(float64(got)-want) < 1e-3 }

func TestSmallSums(t *testing.T) {
	// Tables give t = 2.776 for four degrees of freedom.
	if e := Mean([]float64{1, 2, 3, 4, 5}); e.Mean != 3 || !near(e.Margin(), 2.7764*math.Sqrt(0.5)) {
		t.Errorf("estimate: %+v", e)
	}
	if e := Mean([]float64{-1}); e.Low.Known() || verdict(e) != Unresolved {
		t.Errorf("one start gave %+v", e)
	}
	if got := staysBelow([]float64{0, 10, 20, 30}, []float64{9, 1, 6, 2}, 3); !near(got, 27.5) {
		t.Errorf("a curve that dips and rises reached its level at %v", got)
	}
	if got := roughness([]geo.XY{{}, {X: 1}, {X: 1, Y: 1}, {X: 2, Y: 2}, {X: 3, Y: 3}}); !near(got, (90+45+0)/3) {
		t.Errorf("roughness: %g", got)
	}
}

// invented is a study in which every measure falls in a straight line with
// distance, at each planner's own slope, from a level that varies widely by start.
func invented(slopes map[string]float64) *Result {
	d := &Design{Models: []string{"default"}, Distances: []float64{1000, 2000}, Starts: make([]geo.LatLon, 4), Grid: geo.Grid{EPSG: 32631}}
	d.Planners = slices.Sorted(maps.Keys(slopes))
	runs := make([]*Run, d.jobs())
	for job := range runs {
		s, start := d.traverse(job)
		runs[job] = &Run{}
		for _, metres := range d.marks(s) {
			v := 10*float64(start) - slopes[s.Planner]*metres/1000
			runs[job].Curve = append(runs[job].Curve, Scores{v, 2 * v, -v, v})
		}
	}
	return summarise(d, runs)
}

func TestFindingsComeFromTheData(t *testing.T) {
	r := invented(map[string]float64{"random-uniform": 1, "random-edge": 1, "max-entropy": 4, "info-gain": 3})
	got := map[string]string{}
	for _, k := range r.Rankings {
		if k.Metric == CoverRMSE {
			got[k.Claim] = k.Verdict
		}
	}
	// The bands all overlap: only pairing by start can tell these.
	if !maps.Equal(got, map[string]string{
		"random-edge beats random-uniform": Unresolved, "info-gain beats max-entropy": Reversed,
		"max-entropy beats the random planners": Reproduces, "info-gain beats the random planners": Reproduces,
	}) {
		t.Errorf("verdicts: %v", got)
	}
	if x := r.Reach(Setting{"default", 2000, "max-entropy"}, "info-gain"); !near(x.Along, 1500) || !near(x.Budget, 1500) {
		t.Errorf("reach: %+v", x)
	}
	if x := r.Reach(Setting{"default", 2000, "info-gain"}, "max-entropy"); x.Along.Known() || x.Budget.Known() {
		t.Errorf("a worse planner reaches a better: %+v", x)
	}
	if c := r.Correlations; !near(c[0].R, 1) || !near(c[1].R, -1) || c[0].Points != 4*4*curveSteps {
		t.Errorf("correlations: %+v", c)
	}
}

func TestNamesStayText(t *testing.T) {
	r := invented(map[string]float64{"exec:<script>a": 1, "default": 2})
	r.Design.Site = "<script>b"
	var page bytes.Buffer
	if err := r.writePage(&page, nil); err != nil || strings.Contains(page.String(), "<script") || strings.Contains(page.String(), "ZgotmplZ") {
		t.Errorf("the page is unsafe or broken: %v", err)
	}
	if row := flatten(nil, "=1+1", -1.5); !slices.Equal(row, []string{"'=1+1", "-1.5"}) {
		t.Errorf("row: %q", row)
	}
}
