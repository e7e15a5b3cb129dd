package patches

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"reefnode/internal/whole"
)

// A checkpoint is this line, the fingerprint, the state, and a checksum of all three.
const magic = "reefnode patch checkpoint 1\n"

// Fingerprint differs between trainings that would give different encoders: it
// covers the options, the scales, the cells and some of the patches.
func (t *Trainer) Fingerprint() []byte {
	h, p, cells := sha256.New(), t.stack.NewPatch(), t.places.cells
	fmt.Fprint(h, t.Options, t.stack.Shape, t.stack.LayerOf, t.stack.Mean, t.stack.SD, t.places.grid, cells)
	for i := 0; i < len(cells); i += 1 + len(cells)/64 {
		t.stack.Cut(p, cells[i])
		_ = binary.Write(h, binary.LittleEndian, p.Values) // a hash takes anything
	}
	return h.Sum(nil)
}

func (t *Trainer) state(steps *int64) []any {
	return []any{steps, &t.Losses, t.network.Params, t.adam.M, t.adam.V}
}

// Save writes a checkpoint.
func (t *Trainer) Save(path string) error {
	return whole.File(path, func(w io.Writer) error {
		sum, steps := sha256.New(), int64(t.Done())
		for _, part := range append([]any{[]byte(magic), t.Fingerprint()}, t.state(&steps)...) {
			if err := binary.Write(io.MultiWriter(w, sum), binary.LittleEndian, part); err != nil {
				return err
			}
		}
		_, err := w.Write(sum.Sum(nil))
		return err
	})
}

// Resume carries on from a checkpoint, if there is one.
func (t *Trainer) Resume(path string) error {
	file, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return whole.Blame(path, err)
	}
	end := max(0, len(file)-sha256.Size)
	body, ours := bytes.CutPrefix(file[:end], []byte(magic))
	if sum := sha256.Sum256(file[:end]); !ours || !bytes.Equal(sum[:], file[end:]) {
		return fmt.Errorf("%s: it is damaged, or is not a checkpoint: remove it to start afresh", path)
	}
	if body, ours = bytes.CutPrefix(body, t.Fingerprint()); !ours {
		return fmt.Errorf("%s: it is of a training with other rasters or settings: repeat those, or remove it to start afresh", path)
	}
	var steps int64
	r := bytes.NewReader(body)
	for _, part := range t.state(&steps) {
		if err := binary.Read(r, binary.LittleEndian, part); err != nil {
			return whole.Blame(path, err)
		}
	}
	if steps < 0 || steps > int64(t.Steps) {
		return fmt.Errorf("%s: it is at step %d of %d", path, steps, t.Steps)
	}
	t.adam.Steps = int(steps)
	return nil
}
