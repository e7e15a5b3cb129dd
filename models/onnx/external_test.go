package onnx

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

// externalModel adds two external numbers, found by the given keys and values.
func externalModel(entries ...string) []byte {
	t := message{}.string(tensorName, "c").int(tensorDims, 2).int(tensorDataType, int(float32Type)).int(tensorDataLocation, 1)
	for i := 0; i < len(entries); i += 2 {
		t = t.bytes(tensorExternalData, encodeEntry(entries[i], entries[i+1]))
	}
	return build(13, pair, message{}.bytes(graphInitializer, t), op("y = Add x c"))
}

func TestExternalWeights(t *testing.T) {
	top := t.TempDir()
	dir, outside := filepath.Join(top, "model"), filepath.Join(top, "outside")
	weights := []byte{0, 0, 0, 0, 0, 0, 0x80, 0x3f, 0, 0, 0, 0x40} // 0, 1, 2
	if err := errors.Join(
		os.Mkdir(dir, 0o700),
		os.WriteFile(filepath.Join(dir, "weights"), weights, 0o600),
		os.WriteFile(outside, weights, 0o600),
		os.Symlink(outside, filepath.Join(dir, "link")),
	); err != nil {
		t.Fatal(err)
	}
	open := func(entries ...string) (*Model, error) {
		path := filepath.Join(dir, "m.onnx")
		if err := os.WriteFile(path, externalModel(entries...), 0o600); err != nil {
			t.Fatal(err)
		}
		return Open(path)
	}

	m, err := open("location", "weights", "offset", "4", "length", "8")
	if err != nil {
		t.Fatal(err)
	}
	wantClose(t, run(t, m, twoRows), floats{2, 0, 4, 6})

	for _, location := range []string{"../outside", outside, "link"} {
		_, err := open("location", location)
		wantError(t, err, "escapes")
	}
	for want, entries := range map[string][]string{
		`m.onnx: Add node "y": tensor "c": external weights in "gone"`: {"location", "gone"},

		"not a regular file": {"location", "."},
		"truncated":          {"location", "weights", "offset", "8"},
		`offset "-4"`:        {"location", "weights", "offset", "-4"},
		`length "12"`:        {"location", "weights", "length", "12"},
	} {
		_, err := open(entries...)
		wantError(t, err, want)
	}
	_, err = Load(externalModel("location", "weights"))
	wantError(t, err, `external weights in "weights"`)
}
