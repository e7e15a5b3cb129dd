package node

import (
	"bytes"
	"encoding/gob"

	"reefnode/estimator"
	"reefnode/internal/whole"
	"reefnode/node/loop"
	"reefnode/node/survey"
	"reefnode/site"
)

// snapshotVersion must rise whenever the same records would give another state.
// A snapshot of any other version is ignored, and the log replayed instead.
const snapshotVersion = 1

type state struct {
	Version   int
	Memory    loop.Memory
	Summaries estimator.Summaries
}

// snapshot hands over the state, unless that would write more to the card than
// a third of what the samples since the last one did.
func (w *Worker) snapshot(memory loop.Memory) {
	summaries := w.Map.Summaries()
	recorded := (memory.Samples - w.lastSnapshotAt) * 4 * len(w.Map.Site().Spectral.Wavelengths)
	if w.Snapshots == nil || 3*8*len(summaries.Sums) > recorded {
		return
	}
	var encoded bytes.Buffer
	if gob.NewEncoder(&encoded).Encode(state{snapshotVersion, memory, summaries}) == nil {
		w.lastSnapshotAt = memory.Samples
		w.Snapshots(survey.Snapshot{Records: memory.Records, State: encoded.Bytes()})
	}
}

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
	w, err := NewWorker(s, f.Mission)
	if err != nil {
		return nil, loop.Memory{}, whole.Blame(f.Path(), err)
	}
	var memory loop.Memory
	if snapshot, ok := f.Snapshot(); ok {
		var old state
		if gob.NewDecoder(bytes.NewReader(snapshot.State)).Decode(&old) == nil &&
			old.Version == snapshotVersion && w.Map.Merge(old.Summaries) == nil {
			memory, w.lastSnapshotAt = old.Memory, old.Memory.Samples
		}
	}
	err = f.Replay(memory.Records, func(r survey.Record) error {
		memory.Apply(r)
		if sample, ok := r.Body.(*survey.Sample); ok {
			w.absorb(sample)
		}
		return nil
	})
	w.Map.Adopt(memory.Tuning)
	return w, memory, err
}
