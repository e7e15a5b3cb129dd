package prepare

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"reefnode/estimator"
	"reefnode/models/card"
	"reefnode/models/chain"
	"reefnode/models/onnx"
	"reefnode/site"
)

// The seabed of these tests has three bands, and its share of sand is (green − 0.1)/0.4.
var bands = []float64{450, 470, 490}

func spectrumOf(sand float32) []float32 {
	return []float32{0.05 + 0.35*sand, 0.1 + 0.4*sand, 0.08 + 0.52*sand}
}

func put(t *testing.T, name string, data []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	must(0, os.WriteFile(path, data, 0o600))
	return path
}

func dense(t *testing.T, name string, c card.Card, weights, bias []float32) OwnModel {
	t.Helper()
	layer := onnx.Layer{In: len(weights) / len(bias), Out: len(bias), Weights: weights, Bias: bias}
	return OwnModel{Path: put(t, name+".onnx", onnx.EncodeDense(name, []onnx.Layer{layer}, c))}
}

// kit is models that take percentages. The one feature is green + 500, and the
// unmixers give sand first.
type kit struct {
	encoder, decoder, onFeatures, onSpectra OwnModel
	library                                 string
}

func newKit(t *testing.T, c card.Card) kit {
	t.Helper()
	text := "coral,sand,450,470,490\n"
	for i := range 130 {
		sand := float32(i) / 129
		s := spectrumOf(sand)
		text += fmt.Sprintf("%g,%g,%g,%g,%g\n", 1-sand, sand, s[0], s[1], s[2])
	}
	return kit{
		dense(t, "encoder", c, []float32{0, 1, 0}, []float32{500}),
		dense(t, "decoder", nil, []float32{0.875, 1, 1.3}, []float32{5 - 510*0.875, -500, 8 - 510*1.3}),
		dense(t, "features", c, []float32{0.025, -0.025}, []float32{-12.75, 13.75}),
		dense(t, "spectra", c, []float32{0, 0, 0.025, -0.025, 0, 0}, []float32{-0.25, 1.25}),
		put(t, "library.csv", []byte(text)),
	}
}

var full = card.Card{card.Wavelengths: card.List(bands), card.Scaling: "100", card.Classes: "sand,coral"}

func TestEverySubsetOfOwnModelsMaps(t *testing.T) {
	plain, carded := newKit(t, nil), newKit(t, full)
	for name, set := range map[string]func(*Options){
		"encoder and library": func(o *Options) { o.Own.Encoder, o.Library = carded.encoder, carded.library },
		"all": func(o *Options) {
			o.Own.Encoder, o.Own.Decoder, o.Own.Unmixer, o.Library = carded.encoder, carded.decoder, carded.onFeatures, carded.library
		},
		"encoder and unmixer":             func(o *Options) { o.Own.Encoder, o.Own.Unmixer = carded.encoder, carded.onFeatures },
		"unmixer alone, in another order": func(o *Options) { o.Own.Unmixer, o.Classes = carded.onSpectra, []string{"Coral", "Sand"} },
		"plain exports": func(o *Options) {
			o.Own = OwnModels{Encoder: plain.encoder, Decoder: plain.decoder, Unmixer: plain.onSpectra, Scaling: "100"}
			o.Wavelengths, o.Classes = bands, []string{"sand", "coral"}
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			o := options(t, "")
			set(&o)
			must(0, o.Validate())
			s := must(site.Decode(must(must(Build(o)).Encode())))
			m, cell := must(estimator.New(s, "default")), []int{50}
			for range 20 {
				must(0, m.AddSpectrum(image.Centre(cell[0]), 0, spectrumOf(0.8)))
			}
			sand := slices.IndexFunc(s.Classes, func(c string) bool { return strings.EqualFold(c, "sand") })
			if got := m.Cover(cell).Mean[sand]; !(math.Abs(float64(got)-0.8) < 0.06) {
				t.Errorf("sand is %g of %v", got, s.Classes)
			}
			if want := o.Library+o.Own.Decoder.Path != ""; m.HasSpectra() != want {
				t.Fatalf("HasSpectra is not %v", want)
			}
			if got := m.MeanSpectra(m.Features(cell).Mean); m.HasSpectra() && !(math.Abs(float64(got[2]-spectrumOf(0.8)[2])) < 0.03) {
				t.Errorf("the spectrum is %v", got)
			}
			if _, err := estimator.New(s, "paper"); (err == nil) != (o.Library != "") {
				t.Errorf("the paper's model gives %v", err)
			}
			// Over the library, sand has a mean of 0.5 and an sd of 0.291.
			z := must(chain.Load(s, s.Spectral.Models)).Encoder.Run(nil, spectrumOf(0.5+0.291))
			if o.Library != "" && math.Abs(float64(z[0])-1) > 0.01 {
				t.Errorf("the feature is %v, one sd from the mean", z)
			}
		})
	}
}

func TestOwnModelsThatAreRefused(t *testing.T) {
	plain, carded := newKit(t, nil), newKit(t, full)
	floats := func(values ...float32) string {
		return put(t, "values.f32", must(binary.Append(nil, binary.LittleEndian, values)))
	}
	pair := func(encoder, unmixer OwnModel) func(*Options) {
		return func(o *Options) { o.Own.Encoder, o.Own.Unmixer = encoder, unmixer }
	}
	alone := func(c card.Card, weights, bias []float32) func(*Options) {
		return func(o *Options) {
			o.Own.Unmixer, o.Wavelengths, o.Classes = dense(t, "u", c, weights, bias), bands, []string{"sand", "coral"}
		}
	}
	for want, set := range map[string]func(*Options){
		"--encoder needs --unmixer":               pair(plain.encoder, OwnModel{}),
		"--decoder needs the --encoder":           func(o *Options) { o.Own.Decoder = plain.decoder },
		"features.onnx: it does not name its 2":   pair(carded.encoder, plain.onFeatures),
		"encoder.onnx: it fails its reference":    pair(OwnModel{carded.encoder.Path, []string{floats(1, 2, 3), floats(505)}}, carded.onFeatures),
		"u.onnx: it takes 2 values, but":          pair(carded.encoder, dense(t, "u", nil, make([]float32, 4), []float32{1, 0})),
		"u.onnx: its reefnode.wavelengths_nm":     pair(carded.encoder, dense(t, "u", card.Card{card.Wavelengths: "450,470,495"}, []float32{0, 0}, []float32{1, 0})),
		"u.onnx: it was trained on the features":  pair(dense(t, "e", card.Card{card.Family: "a"}, []float32{0, 1, 0}, []float32{0}), dense(t, "u", card.Card{card.Family: "b"}, []float32{0, 0}, []float32{1, 0})),
		"u.onnx: its outputs do not sum":          alone(nil, make([]float32, 6), []float32{3, -7}),
		"u.onnx: it gives 3 values, not one":      alone(nil, make([]float32, 9), []float32{1, 0, 0}),
		"u.onnx: its classes are sand,kelp":       alone(card.Card{card.Classes: "sand,kelp"}, make([]float32, 6), []float32{1, 0}),
		"u.onnx: its reefnode.sd has 2 values":    alone(card.Card{card.SD: "1,2"}, make([]float32, 6), []float32{1, 0}),
		"spectra.onnx: it does not say which 3":   func(o *Options) { o.Own.Unmixer, o.Classes = plain.onSpectra, []string{"a", "b"} },
		"spectra.onnx: its reefnode.scaling is 1": func(o *Options) { o.Own.Unmixer, o.Own.Scaling = carded.onSpectra, "minmax" },
		// Its classes are in the other order, and nothing says so.
		"spectra.onnx: on the library it is": func(o *Options) { o.Own.Unmixer, o.Own.Scaling, o.Library = plain.onSpectra, "100", plain.library },
	} {
		o := options(t, "")
		set(&o)
		err := o.Validate()
		if err == nil {
			_, err = Build(o)
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestTheReferenceIsCheckedOnboard(t *testing.T) {
	o := options(t, "")
	o.Own.Unmixer = newKit(t, full).onSpectra
	s := must(Build(o))
	bias := func(v float32) []byte { return binary.LittleEndian.AppendUint32(nil, math.Float32bits(v)) }
	s.Spectral.Unmixer = bytes.Replace(s.Spectral.Unmixer, bias(1.25), bias(1.5), 1)
	if _, err := estimator.New(s, "default"); err == nil || !strings.Contains(err.Error(), "the site's unmixer: it fails its reference check") {
		t.Errorf("got %v", err)
	}
}
