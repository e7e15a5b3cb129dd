package spectra

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"reefnode/models/onnx"
	"reefnode/models/train"
)

func TestOnlyAnEarlierTrainingIsReplaced(t *testing.T) {
	o := Defaults()
	o.Out, o.Method = t.TempDir(), train.PCA
	o.Library.Path, o.Library.Rows = filepath.Join(o.Out, "library.csv"), 100
	if err := os.WriteFile(o.Library.Path, []byte("label,450,500,550\ncoral,0.1,0.2,0.1\nsand,0.4,0.5,0.6\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := Run(t.Context(), o); err != nil || checkOut(o.Out) != nil {
		t.Fatal(err, checkOut(o.Out))
	}
	own := onnx.EncodeDense("", []onnx.Layer{{In: 1, Out: 1, Weights: []float32{1}}}, nil)
	if err := os.WriteFile(filepath.Join(o.Out, EncoderFile), own, 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := Run(t.Context(), o); err == nil || !strings.Contains(err.Error(), EncoderFile) {
		t.Errorf("writing over a user's encoder: %v", err)
	}
}
