package classify

import (
	"bytes"
	"encoding/json"
	"math"
	"os"
	"os/exec"
	"slices"
	"testing"

	"reefnode/internal/need"
)

func TestAgainstScikitLearn(t *testing.T) {
	python := exec.Command(need.Python(t, "sklearn"), "testdata/peer.py")
	all := plane.examples(drawn(240, 3), 240, nil)
	var train, test []example
	var y, truths []int
	for i, e := range all {
		if i%2 == 0 {
			train, y = append(train, e), append(y, e.class)
		} else {
			test, truths = append(test, e), append(truths, e.class)
		}
	}
	unseen := featuresOf(test)
	given, _ := json.Marshal(map[string]any{"X": featuresOf(train), "Y": y, "Unseen": unseen, "Truth": truths})
	python.Stdin, python.Stderr = bytes.NewReader(given), os.Stderr
	var want struct {
		Decisions    [][]float32
		Classes      []int
		Shares       []float32
		Evidence, F1 float64
	}
	if out, err := python.Output(); err != nil || json.Unmarshal(out, &want) != nil {
		t.Fatal(err, string(out))
	}
	agree := func(what string, got, want []float32, within float64) {
		for i := range want {
			if !(math.Abs(float64(got[i]-want[i])) <= within) {
				t.Fatalf("%s %d: %g, and theirs %g", what, i, got[i], want[i])
			}
		}
	}

	s, p, c := fitSVM(train), newPrediction(len(test), 3), NewConfusion(3)
	for i, m := range s.machines {
		agree("decision", m.decide(bell(s.x, unseen), len(unseen)), want.Decisions[i], 0.01)
	}
	if s.predict(unseen, p); !slices.Equal(p.Class, want.Classes) {
		t.Errorf("classes %v, and theirs %v", p.Class, want.Classes)
	}
	for i, class := range want.Classes {
		c[truths[i]][class]++
	}
	agree("macro F1", []float32{float32(c.MacroF1())}, []float32{float32(want.F1)}, 1e-6)

	kernel, evidence := quadratic{3, 1.5, 0.8}, 0.0
	for class := range 3 {
		evidence += approximate(kernel.among(featuresOf(train)), train, class).evidence / 3
	}
	agree("evidence", []float32{float32(evidence)}, []float32{float32(want.Evidence)}, 0.01)
	// The two approximate the mean of a logistic differently.
	fitGPC(kernel, train).predict(unseen, p)
	agree("share", p.Shares, want.Shares, 0.02)
}
