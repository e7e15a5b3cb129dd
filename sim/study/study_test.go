package study

import (
	"context"
	"math"
	"os"
	"reflect"
	"slices"
	"testing"
	"time"

	"reefnode/estimator"
	"reefnode/node"
	"reefnode/node/loop"
	"reefnode/sim"
	"reefnode/sim/demo"
	"reefnode/site/geo"
)

var reef sim.Scene

func TestMain(m *testing.M) {
	dir := must(os.MkdirTemp("", "reef"))
	defer os.RemoveAll(dir)
	reef = must(demo.Generate(context.Background(), dir, 4, 24))
	m.Run()
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func small() Options {
	o := Defaults()
	o.Scene, o.Starts, o.Mission.Samples, o.NoBound = reef, 2, 6, true
	o.Planners, o.Models = []string{"info-gain", "random-edge"}, []string{"default"}
	return o
}

// The curve's points are those of the run's own map, and taking them leaves the
// run as it would have been unwatched.
func TestScoringMatchesTheMapAndLeavesItAlone(t *testing.T) {
	o := small()
	o.Models, o.Mission.Samples, o.Distances = nil, 0, []float64{400}
	st := must(newStage(o))
	for _, name := range st.Models {
		s, start := Setting{name, 400, "info-gain"}, st.example
		run, model := must(st.flyOne(t.Context(), s, start)), st.models[name]

		worker := st.worker(s, start)
		unwatched := must(st.world.Traverse(t.Context(), worker, st.Starts[start], nil))
		worker.Map.Refit()
		want := sim.NewScorer(st.world.Truth, math.MaxInt)
		var places []int
		for _, cell := range model.scorer.Cells {
			places = append(places, slices.Index(want.Cells, cell))
		}
		if final := score(want.Pick(places), worker.Map); !slices.Equal(run.Track, unwatched.Track) || run.Curve[curveSteps] != final {
			t.Errorf("%s: watched %v, unwatched %v", name, run.Curve[curveSteps], final)
		}

		worker, next := st.worker(s, start), 1
		must(st.world.Traverse(t.Context(), worker, st.Starts[start], func(flown *sim.Traverse) {
			if next < curveSteps && flown.Spent.Metres >= st.marks(s)[next] {
				for m, direct := range score(st.curveScorer(model, start), worker.Map) {
					if got := run.Curve[next][m]; math.Abs(got-direct) > 2e-3*max(0.1, math.Abs(direct)) {
						t.Errorf("%s: %v at point %d is %g, and the map's own is %g", name, Metric(m), next, got, direct)
					}
				}
				next++
			}
		}))
		if next < 10 {
			t.Errorf("%s: only %d points were compared", name, next)
		}
	}
}

func TestTrainingCellsAreScoredForNoModel(t *testing.T) {
	o := small()
	all := must(newStage(o))
	o.Models = nil
	st := must(newStage(o))
	if all.Withheld != 0 || st.Withheld != min(trainingCells, all.Scored/2) || st.Scored != all.Scored-st.Withheld ||
		!slices.Equal(st.models["default"].scorer.Cells, st.models[paperModel].scorer.Cells) {
		t.Errorf("of %d cells, %d are withheld and %d scored", all.Scored, st.Withheld, st.Scored)
	}
	trained := st.worker(Setting{Model: paperModel}, 0).Map.Problems()[0].Kernel
	if plain := must(estimator.New(st.world.Site, paperModel)).Problems()[0].Kernel; reflect.DeepEqual(trained, plain) {
		t.Error("a run's paper model is not pre-trained")
	}
}

func TestATraverseAgreesWithAFlight(t *testing.T) {
	world := must(sim.NewWorld(reef, 1))
	scorer := sim.NewScorer(world.Truth, math.MaxInt)
	// The lawnmower's route does not hang on the samples, so both fly the same one.
	m := missionOf(Defaults().Mission, Setting{"default", 1500, "lawnmower"}, 0)
	ideal, flown := must(node.NewWorker(world.Site, m)), must(node.NewWorker(world.Site, m))
	before := scorer.Score(ideal.Map.Fresh()).CoverRMSE
	traverse := must(world.Traverse(t.Context(), ideal, reef.Start, nil))
	ideal.Map.Refit()
	for f := sim.NewFlight(world, flown, m, loop.Memory{}); !f.Core.Loop.Done() && world.Now < time.Hour; {
		f.Step()
	}
	a, b := scorer.Score(ideal.Map).CoverRMSE, scorer.Score(flown.Map).CoverRMSE
	t.Logf("traverse: %.4f over %.0f m; flight: %.4f over %.0f m; no samples: %.4f", a, traverse.Spent.Metres, b, world.Distance, before)
	if math.Abs(a-b) > 0.1*b || b > 0.8*before || math.Abs(traverse.Spent.Metres-world.Distance) > 0.05*world.Distance {
		t.Error("they differ by over 10% in error or 5% in distance")
	}
}

func TestStartsAreEvenAndWorkable(t *testing.T) {
	var square []geo.XY
	for i := range 70 * 70 {
		square = append(square, geo.XY{X: float64(i % 70), Y: float64(i / 70)})
	}
	starts := spread(slices.Clone(square), 49)
	nearest := func(p geo.XY, among []geo.XY) float64 {
		least := math.Inf(1)
		for _, q := range among {
			least = min(least, p.Distance(q))
		}
		return least
	}
	// A 7 × 7 lattice has its points 10 apart, and nowhere over 7.1 from one.
	for i, p := range starts {
		if d := nearest(p, starts[:i]); d < 6 {
			t.Errorf("two starts are %g apart", d)
		}
	}
	for _, p := range square {
		if d := nearest(p, starts); d > 9 {
			t.Fatalf("%v is %g from a start", p, d)
		}
	}

	o := small()
	o.Starts, o.Distances, o.Mission.OpenEnded, o.Mission.Recovery = 12, []float64{300}, false, reef.Start
	st := must(newStage(o))
	for i, at := range st.Starts {
		if err := st.worker(Setting{"default", 300, "info-gain"}, i).Prepare(at); err != nil {
			t.Error(err)
		}
	}
}

func TestUnconstrainedOpensAllMappedWater(t *testing.T) {
	o := small()
	closed := func() (count int) {
		s := must(newStage(o)).world.Site
		for _, cell := range s.MappedCells() {
			if at := s.Grid.Centre(cell); !s.Chart.Clear(at, at, s.Chart.Margin) {
				count++
			}
		}
		return count
	}
	before := closed()
	if o.Unconstrained = true; before == 0 || closed() != 0 {
		t.Errorf("%d mapped cells were closed, and %d still are", before, closed())
	}
}
