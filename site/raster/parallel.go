package raster

import (
	"iter"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// share runs worker once per core, dealing the jobs 0 to n-1 among them. A
// worker keeps its buffers across the jobs that it draws.
func share(n int, worker func(jobs iter.Seq[int]) error) error {
	var next atomic.Int64
	jobs := func(yield func(int) bool) {
		for job := int(next.Add(1)) - 1; job < n; job = int(next.Add(1)) - 1 {
			if !yield(job) {
				next.Store(int64(n)) // one worker's failure ends the others' work
				return
			}
		}
	}
	var group errgroup.Group
	for range min(n, runtime.GOMAXPROCS(0)) {
		group.Go(func() error { return worker(jobs) })
	}
	return group.Wait()
}

// resize returns s with length n, reusing its storage if it can. The contents
// are unspecified.
func resize[T any](s []T, n int) []T {
	if cap(s) < n {
		return make([]T, n)
	}
	return s[:n]
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }
