package main

import (
	"fmt"
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/stat"

	"reefnode/node"
	"reefnode/node/link"
	"reefnode/node/loop"
	"reefnode/node/survey"
	"reefnode/sim"
)

// pair is a vehicle on a 2 km survey and a tablet, on one medium.
type pair struct {
	*link.Medium
	vehicle *sim.Flight
	tablet  *sim.Tablet
	scorer  *sim.Scorer
}

func (s *scene) pair(c link.Conditions, pace int, distance float64, seed uint64) *pair {
	world, mission := must(sim.NewWorld(s.Scene, seed)), survey.DefaultMission()
	p := &pair{Medium: link.NewMedium(2, c, seed), scorer: sim.NewScorer(world.Truth, 1500)}
	p.tablet = sim.NewTablet(world, must(node.NewWorker(world.Site, mission)), loop.Memory{})
	mission.Distance, mission.Seed = distance, seed
	p.vehicle = sim.NewFlight(world, must(node.NewWorker(world.Site, mission)), mission, loop.Memory{})
	options := func(i int) node.LinkOptions {
		return node.LinkOptions{
			Origin: uint64(1 + i), SiteFile: world.SiteFile, Tablet: i == 1, BitRate: pace, Key: &link.Key{1}, Seed: seed,
			Send: func(frame []byte) { p.Send(i, frame) },
		}
	}
	// As on a real vehicle, records reach the disk once a second.
	vehicle, committed, at := options(0), uint64(0), time.Duration(0)
	vehicle.Committed = func() uint64 {
		if world.Now-at >= time.Second {
			committed, at = p.vehicle.Core.Loop.Memory().Records, world.Now
		}
		return committed
	}
	check(p.vehicle.Core.Join(p.vehicle.Worker, vehicle))
	check(p.tablet.Core.Join(p.tablet.Worker, options(1)))
	return p
}

// run goes on for some time, and returns the tablet's cover RMSE over the vehicle's.
func (p *pair) run(span time.Duration) float64 {
	for end := p.vehicle.World.Now + span; p.vehicle.World.Now < end; {
		p.vehicle.Step()
		p.tablet.Step()
		p.Step(p.vehicle.World.Now, func(to int, data []byte) { []*node.Core{p.vehicle.Core, p.tablet.Core}[to].FromLink(data) })
		p.vehicle.Records, p.tablet.Records = nil, nil
	}
	rmse := func(w *node.Worker) float64 { return p.scorer.CoverRMSE(w.Map.Cover(p.scorer.Cells)) }
	return rmse(p.tablet.Worker) / rmse(p.vehicle.Worker)
}

const linkSeeds = 4

// tablet compares the two ends' maps every 10 s of whole surveys.
func tablet() {
	header("scene", "medium", "mean excess", "checks within 5%", "minutes within 5%, after the first", "worst at the end")
	for _, s := range []*scene{lizard(), generated(*firstSeed, 50), generated(*firstSeed+1, 70), generated(*firstSeed+2, 90)} {
		for _, medium := range []struct {
			name string
			pace int
			link.Conditions
		}{
			{"100 bit/s, 30% loss", 100, link.Conditions{BitRate: 100, Loss: 0.3}},
			{"paced the same, on a 300 bit/s modem where overlapping frames collide", 100, link.Conditions{BitRate: 300, Loss: 0.3, Collide: true}},
			{"20,000 bit/s, no loss", 20000, link.Conditions{BitRate: 20000}},
		} {
			var all, minutes, ends []float64
			for seed := range uint64(linkSeeds) {
				var excess []float64
				for p := s.pair(medium.Conditions, medium.pace, 2000, 1+seed); !p.vehicle.Core.Loop.Done(); {
					excess = append(excess, 100*(p.run(10*time.Second)-1))
				}
				for minute := range slices.Chunk(excess[6:], 6) {
					minutes = append(minutes, stat.Mean(minute, nil))
				}
				all, ends = append(all, excess...), append(ends, excess[len(excess)-1])
			}
			within := func(values []float64) string {
				over := slices.DeleteFunc(slices.Clone(values), func(v float64) bool { return v <= 5 })
				return fmt.Sprintf("%.1f%% (worst %+.0f%%)", 100-100*float64(len(over))/float64(len(values)), slices.Max(values))
			}
			row(s.name, medium.name, fmt.Sprintf("%+.1f%%", stat.Mean(all, nil)), within(all), within(minutes), fmt.Sprintf("%+.1f%%", slices.Max(ends)))
		}
	}
}

// healing cuts the link for the first hour of a survey, and times the recovery.
func healing() {
	header("scene", "cells behind", "excess RMSE on meeting", "within 5% after", "all cover after", "everything after")
	for _, s := range []*scene{lizard(), generated(*firstSeed+2, 90)} {
		var behind, excess float64
		var near, covered, settled []time.Duration
		for seed := range uint64(linkSeeds) {
			p := s.pair(link.Conditions{BitRate: 100, Loss: 0.3}, 100, 3000, 1+seed)
			p.Cut = func(int, int) bool { return true }
			excess += 100 * (p.run(time.Hour) - 1) / linkSeeds
			cells := p.vehicle.Worker.Map.Sampled()
			behind += float64(cells) / linkSeeds
			p.Cut, near, covered = nil, append(near, 0), append(covered, 0)
			var since time.Duration
			for ; !p.vehicle.Core.Settled() || p.tablet.Worker.Map.Sampled() < cells; since += 5 * time.Second {
				if p.tablet.Worker.Map.Sampled() < cells {
					covered[seed] = since + 5*time.Second
				}
				if p.run(5*time.Second) > 1.05 {
					near[seed] = since + 10*time.Second
				}
			}
			settled = append(settled, since)
		}
		span := func(all []time.Duration) string { return fmt.Sprint(slices.Min(all), " to ", slices.Max(all)) }
		row(s.name, math.Round(behind), fmt.Sprintf("%.0f%%", excess), span(near), span(covered), span(settled))
	}
}
