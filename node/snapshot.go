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
const snapshotVersion = 2

// state is a snapshot's head, in gob. The summaries follow as plain numbers:
// they run to megabytes, and gob would copy them several times over.
type state struct {
	Version     int
	Memory      loop.Memory
	Unfixed     []*survey.Sample // not in the summaries
	Cells, Sums uint32
}

// snapshot hands over the state, unless that would write more to the card than
// a third of what the samples since the last one did.
func (w *Worker) snapshot(memory loop.Memory) {
	s := w.Map.Summaries()
	var unfixed []*survey.Sample
	for _, u := range w.unfixed {
		s, unfixed = w.settled, append(unfixed, u.Sample)
	}
	each := 4 * len(w.Map.Site().Spectral.Wavelengths)
	size := 4*len(s.Cells) + 8*len(s.Sums) + each*len(unfixed)
	recorded := (memory.Samples - w.lastSnapshotAt) * each
	var head bytes.Buffer
	if w.Snapshots == nil || 3*size > recorded ||
		gob.NewEncoder(&head).Encode(state{snapshotVersion, memory, unfixed, uint32(len(s.Cells)), uint32(len(s.Sums))}) != nil {
		return
	}
	head.Grow(size + 64)
	encoded, err := binary.Append(head.Bytes(), binary.LittleEndian, s.Cells)
	if err == nil {
		encoded, err = binary.Append(encoded, binary.LittleEndian, s.Sums)
	}
	if err == nil {
		w.lastSnapshotAt = memory.Samples
		w.Snapshots(survey.Snapshot{Records: memory.Records, State: encoded})
	}
}

func decodeState(encoded []byte) (state, estimator.Summaries, error) {
	r := bytes.NewReader(encoded)
	var head state
	if gob.NewDecoder(r).Decode(&head) != nil || head.Version != snapshotVersion || r.Len() != 4*int(head.Cells)+8*int(head.Sums) {
		return state{}, estimator.Summaries{}, errors.New("the snapshot is another release's")
	}
	s := estimator.Summaries{Cells: make([]int32, head.Cells), Sums: make([]float64, head.Sums)}
	return head, s, errors.Join(binary.Read(r, binary.LittleEndian, s.Cells), binary.Read(r, binary.LittleEndian, s.Sums))
}
