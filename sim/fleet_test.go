package sim_test

import (
	"maps"
	"math"
	"os"
	"slices"
	"testing"
	"time"

	"reefnode/estimator"
	"reefnode/node"
	"reefnode/node/survey"
	"reefnode/report"
	"reefnode/sim"
	"reefnode/sim/demo"
)

// tally is the weight of the spectra in each cell.
type tally map[int]float64

func tallyOf(m *estimator.Map) tally {
	t, s := tally{}, m.Summaries()
	for i, cell := range s.Cells {
		t[int(cell)] = s.Sums[i*len(s.Sums)/len(s.Cells)]
	}
	return t
}

func (t tally) within(share float64, want tally) bool {
	return maps.EqualFunc(t, want, func(a, b float64) bool { return math.Abs(a-b) <= share*b })
}

// rawTally counts the files' own samples one by one, with none of the merging.
func rawTally(t *testing.T, paths ...string) tally {
	var m *estimator.Map
	for _, f := range opened(t, paths...) {
		s, _, err := node.SiteOf(f)
		if must(0, err); m == nil {
			m = must(estimator.New(s, "default"))
		}
		must(0, node.Samples(s.Grid, f, func(_ time.Duration, sample *survey.Sample) error {
			return m.AddSpectrum(s.Grid.Project(sample.At), 0, sample.Spectrum)
		}))
	}
	return tallyOf(m)
}

func opened(t *testing.T, paths ...string) (files []*survey.File) {
	for _, path := range paths {
		f := must(survey.Open(path))
		t.Cleanup(func() { f.Close() })
		files = append(files, f)
	}
	return files
}

func exported(t *testing.T, paths ...string) tally {
	return tallyOf(must(report.FromSurveys(opened(t, paths...)...)).Map)
}

// flown simulates a company on a small reef, and returns its surveys.
func flown(t *testing.T, scene sim.Scene, c sim.Company, metres float64) (paths []string) {
	o := sim.Options{Scene: scene, Company: c, Mission: survey.DefaultMission(), Out: t.TempDir()}
	o.Mission.Distance = metres
	must(sim.Run(t.Context(), o))
	for vehicle := range c.Vehicles {
		paths = append(paths, sim.SurveyPath(o.Out, vehicle+1))
	}
	return paths
}

func TestNoSampleIsLostOrCountedTwice(t *testing.T) {
	scene := must(demo.Generate(t.Context(), t.TempDir(), 4, 24))
	cut := func(text string) sim.Company {
		return sim.Company{Vehicles: 3, BitRate: 100, Loss: 0.3, Partitions: []sim.Partition{must(sim.ParsePartition(text))}}
	}
	const rounding = 0.16 // the most that the link moves a weight by

	t.Run("once a partition heals", func(t *testing.T) {
		mission := survey.DefaultMission()
		mission.Distance = 500
		f := must(sim.NewFleet(must(sim.NewWorld(scene, 1)), scene.Start, mission, cut("1@1m+6m")))
		for f.Now < 7*time.Minute {
			f.Step()
		}
		if known, all := len(tallyOf(f.Flights[0].Worker.Map)), len(tallyOf(must(f.Merged()))); 2*known > all {
			t.Errorf("the one cut off knows %d of %d cells", known, all)
		}
		// The slightest news goes last, and may outlast the wait of a survey that has ended.
		for unsettled := func(v *sim.Flight) bool { return !v.Core.Settled() }; f.Flying() || slices.ContainsFunc(f.Flights, unsettled); f.Step() {
			if f.Now > time.Hour {
				t.Fatal("the fleet never catches up")
			}
		}
		want := must(estimator.New(f.Flights[0].World.Site, "default"))
		for _, flight := range f.Flights {
			for _, r := range flight.Records {
				if sample, ok := r.Body.(*survey.Sample); ok {
					must(0, want.AddSpectrum(want.Site().Grid.Project(sample.At), 0, sample.Spectrum))
				}
			}
		}
		for i, flight := range f.Flights {
			if got := tallyOf(flight.Worker.Map); !got.within(rounding, tallyOf(want)) {
				t.Errorf("vehicle %d holds\n%v, not\n%v", i+1, got, tallyOf(want))
			}
		}
	})

	quick := cut("1@3m")
	quick.BitRate = 2000 // so that the two in touch end in step
	paths := flown(t, scene, quick, 500)
	all := rawTally(t, paths...)
	t.Run("once the files of one that never healed are merged", func(t *testing.T) {
		if alone := exported(t, paths[0]); len(alone) >= len(all) || len(alone) <= len(rawTally(t, paths[0])) {
			t.Errorf("the one cut off knows %d of %d cells", len(alone), len(all))
		}
		a, b, c := paths[0], paths[1], paths[2]
		for _, given := range [][]string{{a, b, c}, {c, a, b, a, c}} {
			if !exported(t, given...).within(1e-9, all) {
				t.Errorf("%v do not add up", given)
			}
		}
		// The second has the third's summaries, and the first has older ones.
		if !exported(t, a, b).within(rounding, all) || !exported(t, a, b).within(1e-12, exported(t, b, a)) {
			t.Error("two of the files do not stand for the third")
		}
	})

	t.Run("over three days", func(t *testing.T) {
		second := flown(t, scene, sim.Company{Vehicles: 2, BitRate: 100, From: paths}, 300)
		third := flown(t, scene, sim.Company{Vehicles: 1, From: second}, 450) // far enough to leave the first day's water
		every := slices.Concat(third, paths, second)
		want := rawTally(t, every...)
		if !exported(t, every...).within(1e-9, want) || !exported(t, paths[1], third[0]).within(1e-9, want) {
			t.Error("the days do not add up")
		}
		repeats := func(day []string) int {
			return len(all) + len(rawTally(t, day...)) - len(rawTally(t, slices.Concat(day, paths)...))
		}
		again, unaware := repeats(third), repeats(flown(t, scene, sim.Company{Vehicles: 1}, 450))
		if 2*again > min(unaware, len(rawTally(t, third...))) {
			t.Errorf("the third day passed %d cells of the first again, and %d with no --from", again, unaware)
		}
		for _, path := range every[1:] {
			must(0, os.Remove(path))
		}
		if !exported(t, third...).within(1e-9, want) {
			t.Error("the last day's file does not stand alone")
		}
	})
}

func FuzzParsePartition(f *testing.F) {
	for _, text := range []string{"1,2@5m+20m", "3@0s", "@", "1,1@1s", "0@1s", "1@-1s", "1@1s+0s"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if p, err := sim.ParsePartition(text); err == nil && (slices.Min(p.Members) < 1 || p.At < 0 || p.For < 0) {
			t.Errorf("%q reads as %+v", text, p)
		}
	})
}
