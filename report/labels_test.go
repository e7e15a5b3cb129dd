package report

import (
	"reflect"
	"testing"

	"reefnode/estimator"
	"reefnode/models/classify"
	"reefnode/site"
)

func TestEveryClassifiersIntervalsHoldTheLiveMaps(t *testing.T) {
	s, _, err := site.Open("../testdata/format-2.site")
	if err != nil {
		t.Fatal(err)
	}
	made := func(name string) (*layers, []Total) {
		m, err := estimator.New(s, "default")
		if err != nil {
			t.Fatal(err)
		}
		var labels []classify.Label
		for i, cell := range estimator.Thin(m.Cells(), 30) {
			l := classify.Label{At: s.Grid.Centre(cell), Shares: make([]float32, len(s.Classes))}
			l.Shares[i%5/4] = 1
			if labels = append(labels, l); m.AddCover(l.At, 0, l.Shares) != nil {
				t.Fatal("a label was refused")
			}
		}
		r := &Result{Map: m}
		if err := (Classifying{Name: name}).classify(t.Context(), r, labels); err != nil {
			t.Fatal(err)
		}
		l := r.totalled()
		return l, r.Summary.Totals
	}
	liveMap, want := made(live)
	if l, got := made("svm"); !reflect.DeepEqual(got, want) || reflect.DeepEqual(l.class, liveMap.class) {
		t.Errorf("the svm should make its own map, with the totals %v; it has %v", want, got)
	}
	_, got := made("default")
	for i, own := range got {
		if own.Share == want[i].Share || own.Low > min(own.Share, want[i].Low) || own.High < max(own.Share, want[i].High) {
			t.Errorf("the default should have its own total, in an interval that holds %v; it has %v", want[i], own)
		}
	}
}
