package node

import "reefnode/node/loop"

// RunWith is Run, with a test's hand on the worker and the lens.
var RunWith = run

// ForceSnapshot takes one, however little has been recorded since the last.
func ForceSnapshot(w *Worker, memory loop.Memory) {
	w.lastSnapshotAt = -1 << 20
	w.snapshot(memory)
}
