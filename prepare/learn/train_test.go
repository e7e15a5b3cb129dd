package learn

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"reefnode/internal/need"
	"reefnode/internal/whole"
	"reefnode/models/card"
	"reefnode/models/onnx"
	"reefnode/models/train/patches"
	"reefnode/prepare"
	"reefnode/site/geo"
	"reefnode/site/raster"
)

var area = geo.Grid{EPSG: 32755, West: 300e3, North: 8400e3, Cell: 1, Width: 160, Height: 120}

// rough and deep divide the area into four habitats, each layer telling two apart.
func rough(p geo.XY) bool { return int(p.X-area.West)/40%2 == 1 }
func deep(p geo.XY) bool  { return area.North-p.Y > 60 }

func writeRaster(t *testing.T, path string, pixel int, value func(geo.XY) float64) string {
	t.Helper()
	g := area
	g.Cell, g.Width, g.Height = float64(pixel), g.Width/pixel, g.Height/pixel
	values := make([]float32, g.Cells())
	for i := range values {
		values[i] = float32(value(g.Centre(i)))
	}
	if err := whole.File(path, func(w io.Writer) error { return raster.WriteGeoTIFF(w, g, []raster.Layer{{Values: values}}) }); err != nil {
		t.Fatal(err)
	}
	return path
}

// survey returns a small training on side scan of 1 m and elevations of 2 m.
func survey(t *testing.T) Options {
	t.Helper()
	dir, rng, o := t.TempDir(), rand.New(rand.NewPCG(1, 1)), Defaults()
	o.Site.Priors = []string{writeRaster(t, filepath.Join(dir, "scan.tif"), 1, func(p geo.XY) float64 {
		return rng.NormFloat64() * map[bool]float64{false: 1, true: 5}[rough(p)]
	})}
	o.Site.Depth, o.Site.DepthPositive = writeRaster(t, filepath.Join(dir, "bed.tif"), 2, func(p geo.XY) float64 {
		return rng.Float64() - map[bool]float64{false: 10, true: 20}[deep(p)]
	}), "up"
	o.Shape.Size, o.Training.Width, o.Training.Features, o.Training.Batch, o.Training.Steps = 8, 8, 4, 32, 40
	o.Out = filepath.Join(dir, "out", "patches.onnx")
	return o
}

func train(t *testing.T, o Options) (*Result, []byte) {
	t.Helper()
	r, err := Train(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	file, err := os.ReadFile(o.Out)
	if err != nil {
		t.Fatal(err)
	}
	return r, file
}

// stopAt returns a context that ends when a stage is reported.
func stopAt(t *testing.T, o *Options, stage string) context.Context {
	ctx, stop := context.WithCancel(t.Context())
	t.Cleanup(stop)
	o.Site.Progress = func(now string, _ float64) {
		if strings.HasPrefix(now, stage) {
			stop()
		}
	}
	return ctx
}

func TestAnInterruptedTrainingCarriesOn(t *testing.T) {
	o := survey(t)
	_, want := train(t, o)
	if _, err := Train(stopAt(t, &o, "Step 13 "), o); err == nil || !strings.Contains(err.Error(), "step 13 of 40") {
		t.Fatalf("interrupting gave %v", err)
	}
	r, got := train(t, o)
	if left, _ := os.ReadDir(filepath.Dir(o.Out)); r.Resumed != 13 || !bytes.Equal(got, want) || len(left) != 1 {
		t.Errorf("resumed at %d, leaving %v; the same encoder: %v", r.Resumed, left, bytes.Equal(got, want))
	}
}

func TestASiteCarriesTheFeatures(t *testing.T) {
	o := survey(t)
	if r, _ := train(t, o); r.Side != 10 || r.Common != 32*24 || r.Warnings != nil {
		t.Fatalf("scene: %v", r.Scene)
	}
	o.Site.Patches.Encoder.Path = o.Out
	s, err := prepare.Build(o.Site)
	if err != nil {
		t.Fatal(err)
	}
	if s.Grid.Cell != 5 || len(s.Learned) != 4 || strings.Contains(strings.Join(s.Notes, ""), "Warning") {
		t.Fatalf("cells of %g m, %d features, notes %q", s.Grid.Cell, len(s.Learned), s.Notes)
	}
	// The cell most like each is of its own habitat.
	right := 0
	for cell := range s.Mapped {
		nearest, least := 0, math.Inf(1)
		for other := range s.Mapped {
			distance := 0.0
			for _, band := range s.Learned {
				distance += math.Pow(float64(band.Values[cell]-band.Values[other]), 2)
			}
			if other != cell && distance < least {
				nearest, least = other, distance
			}
		}
		if p, q := s.Grid.Centre(cell), s.Grid.Centre(nearest); rough(p) == rough(q) && deep(p) == deep(q) {
			right++
		}
	}
	if right < len(s.Mapped)*3/4 {
		t.Errorf("%d of %d cells are most like one of their own habitat", right, len(s.Mapped))
	}
}

func TestLayersThatBarelyOverlapAreCounted(t *testing.T) {
	o := survey(t)
	swath := func(width float64) {
		o.Site.Priors = []string{o.Site.Priors[0], writeRaster(t, filepath.Join(t.TempDir(), "swath.tif"), 1, func(p geo.XY) float64 {
			return math.Sqrt(width - (p.X - area.West))
		})}
	}
	swath(20)
	r, _ := train(t, o)
	if text := r.String(); !strings.Contains(text, "only 96 of 768 patches") || !strings.Contains(text, "swath.tif covers 96") {
		t.Errorf("the scene: %s", text)
	}
	o.Site.Patches.Encoder.Path = o.Out
	if s, err := prepare.Build(o.Site); err != nil || !strings.Contains(strings.Join(s.Notes, ""), "swath.tif has no data in 648 of 768") {
		t.Errorf("the site: %v, %q", err, s.Notes)
	}
	swath(3)
	if _, err := Train(t.Context(), o); err == nil || !strings.Contains(err.Error(), "swath.tif covers 0") {
		t.Errorf("with no overlap: %v", err)
	}
}

func TestAUsersOwnEncoderIsNotReplaced(t *testing.T) {
	o, g := survey(t), onnx.NewGraph("own", 4)
	o.Out = filepath.Join(t.TempDir(), "own.onnx")
	if err := os.WriteFile(o.Out, g.Encode(g.Node("Relu", nil, onnx.Input), []int{4}, nil), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := Train(t.Context(), o); err == nil || !strings.Contains(err.Error(), "not a model that train patches wrote") {
		t.Errorf("it gives error %v", err)
	}
}

func TestRefusals(t *testing.T) {
	for want, change := range map[string]func(*Options){
		"would replace this input": func(o *Options) { o.Out = o.Site.Depth },
		"is not a model":           func(o *Options) { o.Out, o.Site.Priors = o.Site.Priors[0], nil },
		"no layer \"slope\"":       func(o *Options) { o.Layers = []string{"1", "slope"} },
		"no patch fits":            func(o *Options) { o.Habitat = 3 },
		"no patch has a neighbour": func(o *Options) { o.Training.Radius = 4 },
		"GB of memory":             func(o *Options) { o.Shape.Size, o.Training.Width, o.Training.Batch = 128, 128, 2048 },
		"million samples":          func(o *Options) { o.Shape.Side = 0.01 },
	} {
		o := survey(t)
		change(&o)
		if _, err := Train(t.Context(), o); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestONNXRuntimeAgrees(t *testing.T) {
	const script = `import sys, numpy, onnx, onnxruntime
onnx.checker.check_model(sys.argv[1], full_check=True)
ramp = ((numpy.arange(3 * 8 * 8) % 251 + 1) / 252).astype("float32").reshape(1, 3, 8, 8)
print(onnxruntime.InferenceSession(sys.argv[1]).run(None, {"input": ramp.repeat(2, 0)})[0][1].tolist())`
	python := need.Python(t, "onnx, onnxruntime")
	for _, learner := range []string{patches.LGA, patches.GeoCLR} {
		o := survey(t)
		o.Training.Learner = learner
		_, file := train(t, o)
		out, err := exec.Command(python, "-c", script, o.Out).Output()
		if err != nil || !json.Valid(out) {
			t.Fatalf("%s: %v: %s", learner, err, out)
		}
		if _, _, err := card.Seal(file, card.Card{card.ReferenceOutput: string(out)}); err != nil {
			t.Errorf("%s: %v", learner, err)
		}
	}
}
