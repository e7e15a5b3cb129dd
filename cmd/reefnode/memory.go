package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// largeHeap is the live bytes beyond which memory matters more than the collector's time.
const largeHeap = 48 << 20

// spareMemory lets the heap grow by a quarter between collections, not double,
// once it is large. It is then mostly arrays without pointers, which cost the
// collector next to nothing. It looks again after each collection until then.
func spareMemory() {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	switch metrics.Read(live); {
	case os.Getenv("GOGC") != "":
	case live[0].Value.Uint64() > largeHeap:
		debug.SetGCPercent(25)
	default:
		runtime.AddCleanup(new(*int), func(int) { spareMemory() }, 0)
	}
}
