package estimator_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"reefnode/estimator"
	"reefnode/site/geo"
)

func TestAClassFirstSeenMidDiveIsAdded(t *testing.T) {
	samples := draw(3, 60)
	m, spot := fitted(fresh("default"), samples), samples[0].at
	cell, _ := m.Site().MappedCell(spot)
	for _, x := range samples[1:30] {
		truth, _ := m.Site().MappedCell(x.at)
		must(0, m.AddCover(x.at, 0, world().Truth.CellCover(truth)))
	}
	m.Refit()
	m.Uncertainty()
	for range 5 {
		must(0, m.AddNamed(spot, 0, []string{"Seagrass", "SAND"}, []float32{0.9, 0.1}))
	}
	if got := m.Site().Classes; len(got) != 4 || got[3] != "Seagrass" || len(world().Site.Classes) != 3 {
		t.Fatalf("the map has %v, and the site %v", got, world().Site.Classes)
	}
	m.Refit()
	var elsewhere float32
	for shares := range slices.Chunk(m.Cover(m.Cells()).Mean, 4) {
		elsewhere += shares[3] / float32(len(m.Cells()))
	}
	if here := m.Cover([]int{cell}); here.Mean[3] < 0.4 || elsewhere > 0.1 || !(slices.Min(here.Variance) > 0) {
		t.Errorf("seagrass is %v here, and %g on average", here, elsewhere)
	}
	// All that a planner, a report and a sensor ask still works.
	add(m, draw(4, 3)...)
	must(0, m.AddPhoto(spot, 0, nil))
	if sd := m.TotalSD(m.Cells()); len(sd) != 4 || !(slices.Min(sd) > 0) || !(m.Uncertainty() > 0) || len(m.Likely([]int{cell})) != 4 {
		t.Error(sd, m.Uncertainty())
	}
	for _, again := range []*estimator.Map{m.Fresh(), fresh("default")} {
		must(0, again.MergeAll(m.Ledgers().Clone()))
		if again.Adopt(m.Tuning()); furthest(again.Cover(m.Cells()).Mean, m.Cover(m.Cells()).Mean) > 1e-4 {
			t.Error("the summaries and the tuning do not restore the map")
		}
	}
}

func TestOneSightOfANewClassDoesNotCoverTheSite(t *testing.T) {
	samples := draw(3, 20)
	for _, m := range []*estimator.Map{fresh("default"), fitted(fresh("default"), samples)} {
		must(0, m.AddNamed(samples[0].at, 0, []string{"kelp", "coral"}, []float32{2. / 3, 1. / 3}))
		m.Refit()
		var overall float32
		for shares := range slices.Chunk(m.Cover(m.Cells()).Mean, 4) {
			overall += shares[3] / float32(len(m.Cells()))
		}
		cell, _ := m.Site().MappedCell(samples[0].at)
		if here := m.Cover([]int{cell}).Mean[3]; here < 0.4 || overall > 0.1 {
			t.Errorf("kelp is %g where it was seen, and %g overall", here, overall)
		}
	}
}

func TestAddedClassesAreMergedByName(t *testing.T) {
	places, names := draw(5, 2), []string{"kelp", "urchins"}
	a, b, both := fresh("default"), fresh("default"), fresh("default")
	for i, m := range []*estimator.Map{a, b} {
		must(0, m.AddNamed(places[i].at, 0, names[i:i+1], []float32{1}))
		must(0, both.AddNamed(places[i].at, 0, names[i:i+1], []float32{1}))
	}
	must(b.AddClass("KELP"))
	must(0, a.MergeAll(b.Ledgers()))
	if !slices.Equal(a.Site().Classes, both.Site().Classes) || furthest(a.Cover(a.Cells()).Mean, both.Cover(a.Cells()).Mean) > 1e-5 {
		t.Error(a.Site().Classes, a.Ledgers())
	}
}

func TestARejectedSampleAddsNoClass(t *testing.T) {
	m, at := fresh("default"), draw(5, 1)[0].at
	var many []string
	for i := range 62 {
		many = append(many, fmt.Sprint(i))
	}
	for want, err := range map[error]error{
		estimator.Unmapped:       m.AddNamed(geo.XY{}, 0, []string{"kelp"}, []float32{1}),
		estimator.NotFinite:      m.AddNamed(at, 0, []string{"kelp"}, []float32{2}),
		estimator.WrongLength:    m.AddNamed(at, 0, []string{"kelp"}, nil),
		estimator.BadClassName:   m.AddNamed(at, 0, []string{"kelp", " "}, []float32{1, 0}),
		estimator.TooManyClasses: m.AddNamed(at, 0, many, make([]float32, 62)),
	} {
		if !errors.Is(err, want) || len(m.Site().Classes) != 3 {
			t.Errorf("%v, not %v; classes %v", err, want, m.Site().Classes)
		}
	}
}
