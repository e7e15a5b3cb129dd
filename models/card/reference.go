package card

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"

	"codeberg.org/sbinet/npyio/npy"

	"reefnode/internal/whole"
)

// Ramp stands for the row x[i] = (i mod 251 + 1)/252, which spares an image
// model a megabyte of text.
const Ramp = "ramp"

// tolerance is a share of the largest output. It passes float16 weights and
// another order of summing, and no wrong graph that has been seen.
const tolerance = 2e-3

const maxReferenceBytes = 16 << 20

// answer runs the reference input.
func (m *Model) answer() ([]float32, error) {
	var in []float32
	var err error
	if m.Card[ReferenceInput] == Ramp {
		for i := range m.Inputs() {
			in = append(in, float32(i%251+1)/252)
		}
	} else if in, err = Numbers[float32](m.Card, ReferenceInput); err != nil {
		return nil, err
	}
	if len(in) == 0 || len(in)%m.Inputs() != 0 {
		return nil, fmt.Errorf("its reference input has %d values, and it takes rows of %d", len(in), m.Inputs())
	}
	out := make([]float32, len(in)/m.Inputs()*m.Outputs())
	if err := m.NewSession().Run(in, out); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(out, notFinite) {
		return nil, errors.New("its answer to the reference input is not finite")
	}
	return out, nil
}

func notFinite(v float32) bool { return !(math.Abs(float64(v)) <= math.MaxFloat32) }

func (m *Model) record() error {
	m.Card[ReferenceInput] = cmp.Or(m.Card[ReferenceInput], Ramp)
	out, err := m.answer()
	m.Card[ReferenceOutput] = List(out)
	return err
}

func (m *Model) check() error {
	if m.Card[ReferenceInput]+m.Card[ReferenceOutput] == "" {
		return nil
	}
	want, err := Numbers[float32](m.Card, ReferenceOutput)
	if err != nil {
		return err
	}
	got, err := m.answer()
	if err != nil {
		return err
	}
	if len(got) != len(want) {
		return fmt.Errorf("its reference output has %d values, and it gives %d", len(want), len(got))
	}
	allowed := tolerance*float64(max(slices.Max(want), -slices.Min(want))) + 1e-6
	for i := range got {
		if math.Abs(float64(got[i]-want[i])) > allowed {
			return fmt.Errorf("it fails its reference check: output %d is %.6g, not %.6g, so it is damaged or was exported wrongly", i+1, got[i], want[i])
		}
	}
	return nil
}

// Reference states a plain export's reference from two files, each NumPy's
// .npy or bare little-endian float32.
func Reference(inputPath, outputPath string) (Card, error) {
	c := Card{}
	for i, path := range []string{inputPath, outputPath} {
		values, err := readValues(path)
		if err == nil && (len(values) == 0 || slices.ContainsFunc(values, notFinite)) {
			err = errors.New("it is empty, or not all finite numbers")
		}
		if err != nil {
			return nil, whole.Blame(path, err)
		}
		c[[]string{ReferenceInput, ReferenceOutput}[i]] = List(values)
	}
	return c, nil
}

func readValues(path string) ([]float32, error) {
	if info, err := os.Stat(path); err == nil && info.Size() > maxReferenceBytes {
		return nil, fmt.Errorf("beyond the limit of %d MB for a reference", maxReferenceBytes>>20)
	}
	file, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	size, body := 4, bytes.NewReader(file)
	if bytes.HasPrefix(file, npy.Magic[:]) {
		r, err := npy.NewReader(body)
		if err != nil {
			return nil, fmt.Errorf("not a whole .npy file: %w", err)
		}
		h := r.Header.Descr
		if size = map[string]int{"<f4": 4, "<f8": 8}[strings.Trim(h.Type, `'"`)]; size == 0 || h.Fortran {
			return nil, errors.New("it must hold float32 or float64, in C order")
		}
	}
	if body.Len()%size != 0 {
		return nil, errors.New("it is neither a whole .npy file nor bare float32")
	}
	var values []float32
	for b := range slices.Chunk(file[len(file)-body.Len():], size) {
		if size == 4 {
			values = append(values, math.Float32frombits(binary.LittleEndian.Uint32(b)))
		} else {
			values = append(values, float32(math.Float64frombits(binary.LittleEndian.Uint64(b))))
		}
	}
	return values, nil
}
