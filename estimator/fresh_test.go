package estimator_test

import (
	"math"
	"reflect"
	"sync"
	"testing"

	"reefnode/estimator"
	"reefnode/planner"
)

func TestFreshMapsMatchNewOnesAndShareNothingThatChanges(t *testing.T) {
	for _, model := range estimator.Models {
		used, want := fresh(model), fresh(model)
		tuning := add(used, draw(1, 40)...).Refit()
		used.Pretrain(tuning)
		want.Pretrain(tuning)
		cover := fitted(want, draw(2, 15)).Cover(want.Cells())
		var copies sync.WaitGroup
		for range 3 {
			copies.Go(func() {
				if m := fitted(used.Fresh(), draw(2, 15)); !reflect.DeepEqual(m.Cover(m.Cells()), cover) {
					t.Errorf("%s: a fresh map differs from a new one", model)
				}
			})
		}
		copies.Wait()
	}
}

func TestQuickGainsMatchThoseFromTheCovariance(t *testing.T) {
	for _, count := range []int{0, 1, 20, 200} {
		m := fitted(fresh("paper"), draw(3, count))
		candidates, targets := m.Cells()[100:150], estimator.Thin(m.Cells(), 400)
		got := m.Gains(candidates, targets)
		for i, want := range planner.Gains(m.Joint(candidates, targets)) {
			// With little noise, float32 leaves each up to 0.3% from the exact gain.
			if math.Abs(got[i]-want) > 1e-2*want+1e-5 {
				t.Fatalf("after %d samples a gain is %g, want %g", count, got[i], want)
			}
		}
	}
}
