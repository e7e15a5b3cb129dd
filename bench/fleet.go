package main

import (
	"fmt"
	"slices"
	"time"

	"gonum.org/v1/gonum/stat"

	"reefnode/estimator"
	"reefnode/node/survey"
	"reefnode/sim"
	"reefnode/site/geo"
)

// A fleet's maps are scored at each tick.
const fleetTick = 200 * time.Second

// fleet times four vehicles to the error that one has after a round trip of
// 4 km. All are whole simulated flights, and the four share 100 bit/s with 30% loss.
func fleet() {
	header("scene", "one vehicle: RMSE", "time, s", "four with 4 km each: RMSE at 1,200 s", "time to match, merged", "on board", "four with 1.2 km each: RMSE", "least separation, m")
	for k, s := range []*scene{lizard(), generated(*firstSeed, 70), generated(*firstSeed+1, 76), generated(*firstSeed+2, 82)} {
		fleetTicks := []int{13, 9, 9, 9}[k] // far enough to see the match
		var alone, seconds, short, apart []float64
		merged, onBoard := make([]float64, fleetTicks), make([]float64, fleetTicks)
		places := s.joinedStarts(max(1, *draws/5))
		for i, start := range places {
			one := s.launch(start, i, 1, 4000)
			alone, seconds = append(alone, s.finish(one)), append(seconds, one.Now.Seconds())
			few := s.launch(start, i, 4, 1200)
			short = append(short, s.finish(few))
			four := s.launch(start, i, 4, 4000)
			for tick := range fleetTicks {
				for four.Now < time.Duration(tick+1)*fleetTick {
					stepFleet(four)
				}
				merged[tick] += s.errorOf(must(four.Merged())) / float64(len(places))
				// A copy, as reading a map changes the rounding of what follows.
				onBoard[tick] += s.errorOf(four.Flights[i%4].Worker.Map.Copy()) / float64(len(places))
			}
			apart = append(apart, min(few.Closest, four.Closest))
		}
		target, whole := stat.Mean(alone, nil), stat.Mean(seconds, nil)
		row(s.name, fmt.Sprintf("%.4f", target), int(whole), fmt.Sprintf("%.4f", merged[1200*time.Second/fleetTick-1]),
			timeToMatch(merged, target, whole), timeToMatch(onBoard, target, whole), fmt.Sprintf("%.4f", stat.Mean(short, nil)), int(slices.Min(apart)))
	}
}

func (s *scene) launch(start geo.XY, seed, vehicles int, metres float64) *sim.Fleet {
	mission := survey.DefaultMission()
	mission.Seed, mission.Distance = uint64(1+seed), metres
	return must(sim.NewFleet(s.World, s.World.Site.Grid.Unproject(start), mission, sim.Company{Vehicles: vehicles, BitRate: 100, Loss: 0.3}))
}

func stepFleet(f *sim.Fleet) {
	f.Step()
	for _, flight := range f.Flights {
		flight.Records = flight.Records[:0]
	}
}

// finish flies a fleet to its end, and returns the error of the merged map.
func (s *scene) finish(f *sim.Fleet) float64 {
	for f.Flying() {
		stepFleet(f)
	}
	return s.errorOf(must(f.Merged()))
}

func (s *scene) errorOf(m *estimator.Map) float64 {
	return s.scorer.CoverRMSE(m.Cover(s.scorer.Cells))
}

// timeToMatch returns the share of a time after which a curve of errors stays at
// or below a target.
func timeToMatch(curve []float64, target, whole float64) string {
	i := len(curve) - 1
	for i > 0 && curve[i] <= target {
		i--
	}
	percent := func(ticks float64) float64 { return 100 * ticks * fleetTick.Seconds() / whole }
	if i == len(curve)-1 {
		return fmt.Sprintf("over %.0f%%", percent(float64(len(curve))))
	}
	return fmt.Sprintf("%.0f%%", percent(float64(i+1)+(curve[i]-target)/(curve[i]-curve[i+1])))
}
