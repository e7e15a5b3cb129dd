package card

import (
	"bytes"
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"codeberg.org/sbinet/npyio/npy"

	"reefnode/internal/need"
	"reefnode/models/onnx"
)

// sum is 3a − 2b + 1.
func sum(metadata Card) []byte {
	return onnx.EncodeDense("sum", []onnx.Layer{{In: 2, Out: 1, Weights: []float32{3, -2}, Bias: []float32{1}}}, metadata)
}

func TestAPlainExportIsSealedAgainstDamage(t *testing.T) {
	_, file, err := Seal(sum(nil), Card{Classes: List([]string{"coral, live"}), Scaling: ""})
	if err != nil {
		t.Fatal(err)
	}
	m, err := Load(file)
	if err != nil {
		t.Fatal(err)
	}
	if names, _ := m.Card.Names(Classes); !slices.Equal(names, []string{"coral, live"}) || m.Card[ReferenceInput] != Ramp {
		t.Errorf("the card is %v", m.Card)
	}
	three, six := []byte{0, 0, 0x40, 0x40}, []byte{0, 0, 0xc0, 0x40}
	if _, err := Load(bytes.Replace(file, three, six, 1)); err == nil || !strings.Contains(err.Error(), "fails its reference check") {
		t.Errorf("a changed weight gives %v", err)
	}
}

func TestCardsAndStatements(t *testing.T) {
	for _, c := range []struct {
		has, stated Card
		want        string // of the error
	}{
		{Card{ReferenceInput: "[[1, 1], [2, 0]]", ReferenceOutput: "2, 7.001"}, nil, ""},
		{Card{Wavelengths: "[421.04,500]", Classes: `["Coral"]`}, Card{Wavelengths: "421.0, 500", Classes: "coral"}, ""},
		{Card{ReferenceInput: "1,1", ReferenceOutput: "2.1"}, nil, "output 1 is 2, not 2.1"},
		{nil, Card{ReferenceInput: "1,1", ReferenceOutput: "3"}, "fails its reference check"},
		{Card{ReferenceInput: "1,1,1", ReferenceOutput: "2"}, nil, "has 3 values, and it takes rows of 2"},
		{Card{ReferenceInput: "1,1"}, nil, "reference output has 0 values"},
		{Card{ReferenceInput: "1,NaN", ReferenceOutput: "2"}, nil, "not a list of finite numbers"},
		{Card{ReferenceInput: "3e38,0", ReferenceOutput: "2"}, nil, "not finite"},
		{Card{Scaling: "minmax"}, Card{Scaling: "100"}, "reefnode.scaling is minmax, not 100"},
		{Card{Wavelengths: "400,500"}, Card{Wavelengths: "400,501"}, "has 500, not 501"},
	} {
		_, _, err := Seal(sum(c.has), c.stated)
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%v with %v: got %v, want %q", c.has, c.stated, err, c.want)
		}
	}
}

func TestReferenceFiles(t *testing.T) {
	var in, out bytes.Buffer
	inPath, outPath := filepath.Join(t.TempDir(), "in.npy"), filepath.Join(t.TempDir(), "out.f32")
	if npy.Write(&in, []float64{2, 0.5}) != nil || binary.Write(&out, binary.LittleEndian, float32(6)) != nil ||
		os.WriteFile(inPath, in.Bytes(), 0o600) != nil || os.WriteFile(outPath, out.Bytes(), 0o600) != nil {
		t.Fatal("the files could not be written")
	}
	if c, err := Reference(inPath, outPath); err != nil || c[ReferenceInput] != "[2,0.5]" || c[ReferenceOutput] != "[6]" {
		t.Errorf("got %v, %v", c, err)
	}
}

func TestAPyTorchExportBecomesSelfContained(t *testing.T) {
	in := func(name string) string { return need.Data(t, "onnx-exports", name) }
	stated, err := Reference(in("vae.in.f32"), in("vae.out.f32"))
	if err != nil {
		t.Fatal(err)
	}
	_, file, err := Import(in("vae.dynamo.onnx"), stated)
	if err != nil {
		t.Fatal(err)
	}
	if m, err := Load(file); err != nil || m.Card[ReferenceOutput] != stated[ReferenceOutput] {
		t.Errorf("got %v", err)
	}
}

func FuzzReference(f *testing.F) {
	f.Add("[1, 1]", "2")
	f.Add(Ramp, "[[1.004]]")
	f.Fuzz(func(t *testing.T, in, out string) {
		if _, file, err := Seal(sum(nil), Card{ReferenceInput: in, ReferenceOutput: out}); err == nil {
			if _, err := Load(file); err != nil {
				t.Errorf("it was sealed, but does not load: %v", err)
			}
		}
	})
}
