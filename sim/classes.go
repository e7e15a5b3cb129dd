package sim

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"reefnode/estimator"
	"reefnode/internal/whole"
	"reefnode/models/classify"
	"reefnode/site/raster"
)

// fromIDs turns a raster of class ids into each class's share. mean is that
// raster on the truth's grid, which is about as fine. A cell across a border is
// shared between its least and greatest ids, so as to give its mean.
func (t *Truth) fromIDs(f *raster.File, mean []float32) ([][]float32, error) {
	lo, hi, err := f.Range(t.grid)
	if err != nil {
		return nil, err
	}
	ids := map[int]bool{}
	for _, v := range slices.Concat(lo, hi) {
		if id := int(v); float32(id) == v && len(ids) < 1000 {
			ids[id] = true
		} else if !math.IsNaN(float64(v)) {
			return nil, fmt.Errorf("%s: it has one band, which holds %g and so not class ids; cover needs a band for each of %s", f.Path, v, strings.Join(t.site.Classes, ", "))
		}
	}
	classOf, err := classesOf(slices.Sorted(maps.Keys(ids)), f.Legend, t.site.Classes)
	if err != nil {
		return nil, whole.Blame(f.Path, err)
	}
	cover := make([][]float32, len(t.site.Classes))
	for class := range cover {
		cover[class] = slices.Repeat([]float32{float32(math.NaN())}, len(mean))
	}
	for cell, least := range lo {
		a, knownA := classOf[int(least)]
		b, knownB := classOf[int(hi[cell])]
		if math.IsNaN(float64(least)) || !knownA || !knownB {
			continue
		}
		for _, layer := range cover {
			layer[cell] = 0
		}
		share := max(0, min((mean[cell]-least)/max(1, hi[cell]-least), 1))
		cover[a][cell] += 1 - share
		cover[b][cell] += share
	}
	return cover, nil
}

// classesOf matches ascending ids to classes: by name if there is a legend, and
// otherwise in order. They count from 1, with 0 for unknown, unless 0 is there
// and the last class's number is not.
func classesOf(ids []int, legend map[int]string, classes []string) (map[int]int, error) {
	first := 1
	if slices.Contains(ids, 0) && !slices.Contains(ids, len(classes)) {
		first = 0
	}
	classOf := map[int]int{}
	for _, id := range ids {
		class, what := id-first, fmt.Sprint(id)
		if legend != nil {
			class = slices.IndexFunc(classes, func(name string) bool { return strings.EqualFold(name, legend[id]) })
			what = fmt.Sprintf("%d (%.40q)", id, legend[id])
		}
		if class >= 0 && class < len(classes) {
			classOf[id] = class
		} else if id != 0 {
			return nil, fmt.Errorf("it holds class %s, which is not one of the site's %d: %s", what, len(classes), strings.Join(classes, ", "))
		}
	}
	if len(classOf) == 0 {
		return nil, fmt.Errorf("it holds none of the site's classes: %s", strings.Join(classes, ", "))
	}
	return classOf, nil
}

// MacroF1 scores each cell's greatest class against the truth's.
func (s *Scorer) MacroF1(cover estimator.Moments) float64 {
	c, classes := classify.NewConfusion(cover.Width), len(s.truth.site.Classes)
	for i := range s.Cells {
		c[classify.Greatest(s.Cover[i*classes:][:classes])][classify.Greatest(cover.Mean[i*cover.Width:][:cover.Width])]++
	}
	return c.MacroF1()
}
