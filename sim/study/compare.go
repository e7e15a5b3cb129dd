package study

import (
	"cmp"
	"context"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"
)

// Compare runs a study in memory.
func Compare(ctx context.Context, o Options) (*Result, error) {
	st, err := newStage(o)
	if err != nil {
		return nil, err
	}
	runs := make([]*Run, st.jobs())
	if err := st.fly(ctx, runs, Shard{1, 1}, o.Progress, func(int) error { return nil }); err != nil {
		return nil, err
	}
	return summarise(st.Design, runs), nil
}

// fly fills in a shard's runs that are nil, on every core, and calls keep with
// each one's number, one call at a time.
func (st *stage) fly(ctx context.Context, runs []*Run, shard Shard, progress func(done, resumed, total int), keep func(job int) error) error {
	// Going by start mixes quick planners with slow ones, so progress is even.
	var todo []int
	total := 0
	add := func(job int) {
		if shard.has(job) {
			if total++; runs[job] == nil {
				todo = append(todo, job)
			}
		}
	}
	for job := st.traverses(); job < len(runs); job++ {
		add(job)
	}
	for start := range st.Starts {
		for job := start; job < st.traverses(); job += len(st.Starts) {
			add(job)
		}
	}
	var turn sync.Mutex
	done := total - len(todo)
	workers, live := errgroup.WithContext(ctx)
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for _, job := range todo {
		workers.Go(func() error {
			if live.Err() != nil {
				return live.Err()
			}
			run, err := st.do(live, job)
			// A signal also reaches an exec planner, whose end then cuts its run short.
			if err != nil || live.Err() != nil {
				return cmp.Or(live.Err(), err)
			}
			turn.Lock()
			defer turn.Unlock()
			runs[job] = run
			if done++; progress != nil {
				progress(done, total-len(todo), total)
			}
			return keep(job)
		})
	}
	return workers.Wait()
}
