package faults

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"runtime"
	"strconv"
	"strings"
	"sync"

	"reefnode/node/survey"
	"reefnode/sim"
)

// mostSeeds bounds a campaign, which would take days.
const mostSeeds = 10_000_000

// Seeds is a range, with both its ends.
type Seeds struct{ First, Last uint64 }

// ParseSeeds reads SEED or FIRST-LAST.
func ParseSeeds(text string) (s Seeds, err error) {
	first, last, ranged := strings.Cut(text, "-")
	if !ranged {
		last = first
	}
	if s.First, err = strconv.ParseUint(first, 10, 64); err == nil {
		s.Last, err = strconv.ParseUint(last, 10, 64)
	}
	if err != nil || s.Last < s.First || s.Last-s.First >= mostSeeds {
		return s, fmt.Errorf("give a seed, such as 7, or a range of up to %d, such as 0-9999", mostSeeds)
	}
	return s, nil
}

// Campaign flies a range of seeds on every core, and keeps no outputs. With no site,
// each seed also draws its reef, vehicle and mission. progress may be nil.
func Campaign(ctx context.Context, o sim.Options, seeds Seeds, progress func(done, total int)) (*Tally, error) {
	dir, err := os.MkdirTemp("", "reefnode-faults")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	draw := reefsIn(ctx, dir).draw
	if o.Site != "" {
		w, err := sim.NewWorld(o.Scene, 0)
		draw = func(uint64) (*sim.World, survey.Mission, error) { return w, sim.Budgeted(o.Mission), err }
	}
	tally, total, next := newTally(seeds), int(seeds.Last-seeds.First)+1, 0
	var mu sync.Mutex
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			mu.Lock()
			defer mu.Unlock()
			for next < total && err == nil {
				seed := seeds.First + uint64(next)
				next++
				mu.Unlock()
				t := newTrial(seed)
				w, mission, failed := draw(seed)
				if failed == nil {
					failed = t.flyIn(ctx, dir, w, mission, o.Company)
				}
				mu.Lock()
				if err = cmp.Or(err, failed); err == nil {
					if tally.add(&t.Result); progress != nil {
						progress(tally.Runs, total)
					}
				}
			}
		})
	}
	workers.Wait()
	return tally, err
}

// flyIn flies with the survey in a scratch folder within dir.
func (t *trial) flyIn(ctx context.Context, dir string, w *sim.World, mission survey.Mission, c sim.Company) error {
	defer func() {
		if cause := recover(); cause != nil {
			panic(fmt.Sprintf("seed %d: %v", t.Seed, cause))
		}
	}()
	dir, err := os.MkdirTemp(dir, "")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	fleet, err := sim.NewFleet(w, w.Scene().Start, mission, c)
	if err != nil {
		return err
	}
	defer fleet.Close()
	t.Prepare(fleet)
	paths, err := fleet.Create(dir)
	if err != nil {
		return err
	}
	return t.Fly(ctx, paths[0], func() {})
}
