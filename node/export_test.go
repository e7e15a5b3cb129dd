package node

import "reefnode/node/loop"

// RunWith is Run, with a test's hand on the worker and the lens.
var RunWith = run

// UseFolderIn is UseFolder, in a boot of the test's choosing.
var UseFolderIn = (*Options).useFolder

// ForceSnapshot takes one, however little has been recorded since the last.
func ForceSnapshot(w *Worker, memory loop.Memory) {
	w.lastSnapshotAt = -1 << 20
	w.snapshot(memory)
}
