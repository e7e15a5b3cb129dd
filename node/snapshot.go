package node

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"maps"

	"reefnode/estimator"
	"reefnode/node/loop"
	"reefnode/node/survey"
)

// snapshotVersion must rise whenever the same records would give another state.
// A snapshot of any other version is ignored, and the log replayed instead.
const snapshotVersion = 5

// state is a snapshot's head, in gob. The summaries follow as plain numbers:
// they run to megabytes, and gob would copy them several times over.
type state struct {
	Version     int
	Memory      loop.Memory
	Unfixed     []*survey.Sample // not in the summaries
	Labels      []*survey.Label  // nor are these
	Classes     []string
	Heard       []*survey.Heard
	Vacated     map[estimator.Slot]bool
	Cells, Sums [len(estimator.Ledgers{})]uint32
}

// snapshot hands over the state, unless that would write more to the card than
// a third of what the samples since the last one did.
func (w *Worker) snapshot(memory loop.Memory) {
	all, s := w.pool.Own(), state{
		Version: snapshotVersion, Memory: memory, Labels: w.labels, Classes: w.pool.Added(), Heard: w.Heard(), Vacated: w.pool.Vacated,
	}
	for _, u := range w.unfixed {
		all, s.Unfixed = w.settled, append(s.Unfixed, u.Sample)
	}
	all = unlabelled(all)
	each := photoRecord
	if library := w.Map.Site().Spectral; library != nil && 2*memory.Photos < memory.Samples {
		each = 4 * len(library.Wavelengths)
	}
	for i, l := range all {
		s.Cells[i], s.Sums[i] = uint32(len(l.Cells)), uint32(len(l.Sums))
	}
	size, recorded := s.size()+each*len(s.Unfixed), (memory.Samples-w.lastSnapshotAt)*each
	var head bytes.Buffer
	if w.Snapshots == nil || 3*size > recorded || gob.NewEncoder(&head).Encode(s) != nil || 3*head.Len() > recorded {
		return
	}
	head.Grow(size + 64)
	encoded := head.Bytes()
	for _, l := range all {
		// Neither can fail on a slice of numbers.
		encoded, _ = binary.Append(encoded, binary.LittleEndian, l.Cells)
		encoded, _ = binary.Append(encoded, binary.LittleEndian, l.Sums)
	}
	w.lastSnapshotAt = memory.Samples
	w.Snapshots(survey.Snapshot{Records: memory.Records, State: encoded})
}

// resume takes in what a snapshot has besides its summaries.
func (w *Worker) resume(s state) {
	for _, class := range s.Classes {
		w.learn(&survey.Class{Name: class})
	}
	for _, sample := range s.Unfixed {
		w.absorb(sample)
	}
	for _, label := range s.Labels {
		w.learn(label)
	}
	for _, heard := range s.Heard {
		w.learn(heard)
	}
	maps.Copy(w.pool.Vacated, s.Vacated)
}

// photoRecord is about the bytes that a photo adds to the log.
const photoRecord = 80

// size is the bytes that follow the head.
func (s state) size() (size int) {
	for i := range s.Cells {
		size += 4*int(s.Cells[i]) + 8*int(s.Sums[i])
	}
	return size
}

func decodeState(encoded []byte) (head state, all estimator.Ledgers, err error) {
	r := bytes.NewReader(encoded)
	if gob.NewDecoder(r).Decode(&head) != nil || head.Version != snapshotVersion || r.Len() != head.size() {
		return state{}, all, errors.New("the snapshot is another release's")
	}
	for i := range all {
		if head.Cells[i] == 0 && head.Sums[i] == 0 {
			continue
		}
		all[i] = estimator.Summaries{Cells: make([]int32, head.Cells[i]), Sums: make([]float64, head.Sums[i])}
		err = errors.Join(err, binary.Read(r, binary.LittleEndian, all[i].Cells), binary.Read(r, binary.LittleEndian, all[i].Sums))
	}
	return head, all, err
}
