package node

import (
	"cmp"

	"reefnode/node/console"
	"reefnode/node/loop"
	"reefnode/node/survey"
	"reefnode/site"
)

// RunWith is Run, with a test's hand on the worker and the lens.
var RunWith = run

// UseFolderIn names the survey that a folder gives, in a boot of the test's choosing.
func UseFolderIn(o *Options, dir, boot string) (err error) {
	s := new(session)
	if s.site, s.siteFile, err = site.Open(o.Site); err != nil {
		return err
	}
	o.SurveyDir = dir
	if err = s.openFolder(o, boot); s.file != nil {
		s.file.Close()
	}
	return err
}

// Rescues reports whether a file that cannot be opened would have the node reach for the autopilot.
func Rescues(o Options) bool {
	_, refusal := survey.Open(o.Survey)
	o.Autopilot = "serial:" + o.Survey + ".absent:115200"
	return cmp.Or(wreckOf(o.Survey, refusal), new(wreck)).rescue(nil, o) != nil
}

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
