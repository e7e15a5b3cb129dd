package node

import (
	"reefnode/node/console"
	"reefnode/node/loop"
)

// RunWith is Run, with a test's hand on the worker and the lens.
var RunWith = run

// UseFolderIn is UseFolder, in a boot of the test's choosing.
var UseFolderIn = (*Options).useFolder

// ForceSnapshot takes one, however little has been recorded since the last.
func ForceSnapshot(w *Worker, memory loop.Memory) {
	w.lastSnapshotAt = -1 << 20
	w.snapshot(memory)
}

// TabletView gives what a tablet's console would show of its peers, each time that it is called.
func TabletView(core *Core) func() console.View {
	w := &Watcher{core: core, tablet: true}
	return func() (v console.View) {
		w.addPeers(&v)
		return v
	}
}
