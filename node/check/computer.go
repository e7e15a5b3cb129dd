package check

import (
	"context"
	"fmt"
	"math"
	"slices"
	"sync"
	"time"

	"reefnode/node/loop"
	"reefnode/planner"
)

// What the node may take before it no longer keeps up.
const (
	sampleLimit = 50 * time.Millisecond // half of the time between spectra at 10 Hz
	thinkLimit  = 30 * time.Second      // for a refit and a plan: about one leg
	stallLimit  = time.Second           // of the 1.5 s by which a heartbeat may be late
	mostCells   = 2000
)

// timing is what the node's work takes here.
type timing struct {
	cells                int
	sample, think, stall time.Duration
}

func (t timing) judge() (string, error) {
	const remedy = "stop other programs, or prepare the site with a larger --cell or a smaller --boundary"
	detail := fmt.Sprintf("a sample takes %.2g ms, and thinking %.2g s with %d cells sampled", 1000*t.sample.Seconds(), t.think.Seconds(), t.cells)
	switch {
	case t.stall > stallLimit:
		return "", fmt.Errorf("it stalled for %.1f s, which could trip the autopilot's failsafe: %s", t.stall.Seconds(), remedy)
	case t.sample > sampleLimit || t.think > thinkLimit:
		return "", fmt.Errorf("%s, past the limits of %v and %v: %s", detail, sampleLimit, thinkLimit, remedy)
	}
	return detail, nil
}

// computer times the node's work on a map as full as the survey's will become,
// while watching how late a timer can be.
func (d *dive) computer(ctx context.Context) (string, error) {
	var t timing
	var watching sync.WaitGroup
	watch, stop := context.WithCancel(ctx)
	watching.Go(func() {
		for last := time.Now(); watch.Err() == nil; last = time.Now() {
			time.Sleep(10 * time.Millisecond)
			t.stall = max(t.stall, time.Since(last))
		}
	})
	err := d.rehearse(ctx, &t)
	stop()
	watching.Wait()
	if err != nil {
		return "", err
	}
	return t.judge()
}

func (d *dive) rehearse(ctx context.Context, t *timing) error {
	m := d.worker.Map
	cells := m.Cells()
	library, photos := d.site.Spectral, d.Camera.URL != "" && d.site.Image != nil
	if library != nil || photos {
		t.cells = min(len(cells), mostCells, 1+int(d.duration().Seconds()*d.mission.Cruise()/d.site.Grid.Cell))
		began := time.Now()
		for i := 0; i < t.cells && ctx.Err() == nil; i++ {
			p := d.site.Grid.Centre(cells[i*len(cells)/t.cells])
			// Only the time matters, and a refusal takes no longer.
			share := 0.5 + 0.5*math.Sin(p.X/70)*math.Sin(p.Y/90)
			if library != nil {
				_ = m.AddSpectrum(p, 0, blend(library.Endmembers, share))
			}
			if photos {
				cover := make([]float32, len(d.site.Classes))
				cover[0], cover[1] = float32(share), float32(1-share)
				_ = m.AddPhoto(p, 0, cover)
			}
		}
		t.sample, t.cells = time.Since(began)/time.Duration(t.cells), m.Sampled()
	}
	began := time.Now()
	m.Refit()
	m.Uncertainty()
	if at, _, _ := d.launch(); d.prepared {
		if _, err := d.worker.Next(planner.Request{From: d.site.Grid.Project(at), Left: loop.Budget(d.mission)}); err != nil {
			return fmt.Errorf("the planner failed: %w: check --planner, or launch in more open water", err)
		}
	}
	t.think = time.Since(began)
	return nil
}

// blend mixes the first class's spectrum with the last's.
func blend(endmembers [][]float32, share float64) []float32 {
	spectrum := slices.Clone(endmembers[0])
	for b, other := range endmembers[len(endmembers)-1] {
		spectrum[b] += float32(share) * (other - spectrum[b])
	}
	return spectrum
}
