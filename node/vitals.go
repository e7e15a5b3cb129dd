package node

import (
	"log/slog"
	"runtime"
	"sync"
	"time"
)

// timings sums up how long something has been taking.
type timings struct {
	mu           sync.Mutex
	count        int
	all, longest time.Duration
}

func (t *timings) add(since time.Time) {
	took := time.Since(since)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.count, t.all, t.longest = t.count+1, t.all+took, max(t.longest, took)
}

// take returns them for the log, and begins again.
func (t *timings) take(name string) slog.Attr {
	t.mu.Lock()
	defer t.mu.Unlock()
	mean := t.all / time.Duration(max(1, t.count))
	sum := slog.Group(name, "count", t.count, "mean_us", mean.Microseconds(), "longest_us", t.longest.Microseconds())
	t.count, t.all, t.longest = 0, 0, 0
	return sum
}

// logProgress says how far the survey is, and how the computer has borne it since
// the last time. A slow card shows in the commits, and a slow processor in the jobs.
func (w *wiring) logProgress(c *Core) {
	m := c.Loop.Memory()
	w.log.Info("progress", "phase", m.Phase, "time_s", int(c.Now().Seconds()), "samples", m.Samples, "distance_m", int(m.Pose.Distance), "depth_m", float32(m.Pose.Depth))
	w.log.Info("load", w.steps.take("steps"), w.recorder.commits.take("commits"), "jobs_waiting", len(w.jobs), "goroutines", runtime.NumGoroutine())
	if len(m.Skipped) > 0 {
		w.log.Info("skipped so far", "counts", m.Skipped)
	}
}
