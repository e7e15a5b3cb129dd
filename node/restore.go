package node

import (
	"reefnode/internal/whole"
	"reefnode/node/loop"
	"reefnode/node/survey"
	"reefnode/site"
)

// SiteOf decodes the site that a survey embeds, and returns its bytes too.
func SiteOf(f *survey.File) (*site.Site, []byte, error) {
	file, err := f.Site()
	if err != nil {
		return nil, nil, err
	}
	s, err := site.Decode(file)
	if err != nil {
		return nil, nil, whole.Blame(f.Path(), err)
	}
	return s, file, nil
}

// Restore rebuilds the worker and the loop's memory as they were at a survey's
// last commit, from its snapshot if there is one and the records after it.
func Restore(s *site.Site, f *survey.File) (*Worker, loop.Memory, error) {
	AllowUnclassified(s)
	w, err := NewWorker(s, f.Mission)
	if err != nil {
		return nil, loop.Memory{}, whole.Blame(f.Path(), err)
	}
	w.Origin = f.Origin
	var memory loop.Memory
	if snapshot, ok := f.Snapshot(); ok {
		if old, summaries, err := decodeState(snapshot.State); err == nil && w.Map.MergeAll(summaries) == nil {
			memory, w.lastSnapshotAt = old.Memory, old.Memory.Samples
			w.resume(old)
		}
	}
	err = f.Replay(memory.Records, func(r survey.Record) error {
		memory.Apply(r)
		switch b := r.Body.(type) {
		case *survey.Sample:
			w.absorb(b)
		case *survey.Fix:
			w.correct(b)
		default:
			w.learn(b)
		}
		return nil
	})
	w.joins, w.records = memory.Joins, memory.Records
	w.Map.Adopt(memory.Tuning)
	return w, memory, err
}
