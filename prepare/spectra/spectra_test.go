// Seven trainings take too long where arm64 is emulated.

//go:build amd64

package spectra

import (
	"encoding/csv"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"reefnode/models/card"
	"reefnode/models/train"
)

func TestModelsAndComparisonAreWritten(t *testing.T) {
	text, rng := "coral,sand,450,500,550\n", rand.New(rand.NewPCG(1, 1))
	for range 150 {
		sand, light := rng.Float64(), 0.5+rng.Float64()
		text += fmt.Sprintf("%f,%f,%f,%f,%f\n", 1-sand, sand, light*(0.05+0.3*sand), light*(0.1+0.3*sand), light*(0.2+0.1*sand))
	}
	o := Defaults()
	o.Library.Path, o.Out, o.Compare, o.Method, o.Scaling = filepath.Join(t.TempDir(), "a&b.csv"), t.TempDir(), true, train.VAE, "unit"
	if err := os.WriteFile(o.Library.Path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	r, err := Run(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	read := func(name string) string {
		data, err := os.ReadFile(filepath.Join(o.Out, name))
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}
	for _, name := range []string{EncoderFile, DecoderFile, UnmixerFile} {
		m, err := card.Load([]byte(read(name)))
		if err != nil {
			t.Fatal(err)
		}
		if c := m.Card; c[card.Role]+".onnx" != name || c[card.Scaling] != "unit" || c[card.Wavelengths] != "[450,500,550]" || c[card.ReferenceOutput] == "" {
			t.Errorf("%s has the card %v", name, c)
		}
	}
	rows, err := csv.NewReader(strings.NewReader(read(UnmixingFile))).ReadAll()
	if err != nil || len(rows) != 5 || rows[4][0] != train.MLP {
		t.Fatalf("the table is %v: %v", rows, err)
	}
	if rmse, _ := strconv.ParseFloat(rows[4][1], 64); math.Abs(rmse/r.Comparison.Unmixing[3].RMSE-1) > 1e-5 || rmse > 0.05 {
		t.Errorf("the network's error is written as %g", rmse)
	}
	if got := strings.Count(read(ReconstructionFile), "\n"); got != 1+len(r.Comparison.Reconstruction) {
		t.Errorf("%d lines of reconstruction", got)
	}
	page := read(PageFile)
	if strings.Count(page, "<polyline") != 6 || !strings.Contains(page, "a&amp;b.csv") || strings.Contains(page, "NaN") || strings.Contains(page, "http") {
		t.Errorf("the page is %s", page)
	}
}
