package node

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"errors"

	"reefnode/estimator"
	"reefnode/node/loop"
	"reefnode/node/survey"
)

// snapshotVersion must rise whenever the same records would give another state.
// A snapshot of any other version is ignored, and the log replayed instead.
const snapshotVersion = 3

// state is a snapshot's head, in gob. The summaries follow as plain numbers:
// they run to megabytes, and gob would copy them several times over.
type state struct {
	Version     int
	Memory      loop.Memory
	Unfixed     []*survey.Sample // not in the summaries
	Cells, Sums [len(estimator.Ledgers{})]uint32
}

// snapshot hands over the state, unless that would write more to the card than
// a third of what the samples since the last one did.
func (w *Worker) snapshot(memory loop.Memory) {
	all, s := w.Map.Ledgers(), state{Version: snapshotVersion, Memory: memory}
	for _, u := range w.unfixed {
		all, s.Unfixed = w.settled, append(s.Unfixed, u.Sample)
	}
	each := photoRecord
	if library := w.Map.Site().Spectral; library != nil && 2*memory.Photos < memory.Samples {
		each = 4 * len(library.Wavelengths)
	}
	for i, l := range all {
		s.Cells[i], s.Sums[i] = uint32(len(l.Cells)), uint32(len(l.Sums))
	}
	size, recorded := s.size()+each*len(s.Unfixed), (memory.Samples-w.lastSnapshotAt)*each
	var head bytes.Buffer
	if w.Snapshots == nil || 3*size > recorded || gob.NewEncoder(&head).Encode(s) != nil {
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
