package train

import (
	"math/rand/v2"
	"testing"
)

// Each row has a feature of its own, which shows wherever it was blended in.
func TestNoRowLeaksIntoTheHeldOutMixtures(t *testing.T) {
	all := make([]example, 20)
	for i := range all {
		all[i] = example{make([]float32, len(all)), make([]float32, 2)}
		all[i].features[i], all[i].cover[i%2] = 1, 1
	}
	training, heldOut := split(all, rand.New(rand.NewPCG(3, 3)))
	sources := func(examples []example) map[int]bool {
		rows := map[int]bool{}
		for _, e := range examples {
			for i, v := range e.features {
				if v != 0 {
					rows[i] = true
				}
			}
		}
		return rows
	}
	trained, held := sources(training), sources(heldOut)
	if len(trained) != 16 || len(held) != 4 || len(training) < trainingMixtures {
		t.Errorf("%d examples from %d rows, with %d rows held out", len(training), len(trained), len(held))
	}
	for row := range held {
		if trained[row] {
			t.Errorf("row %d is on both sides", row)
		}
	}
}
