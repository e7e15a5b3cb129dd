package photos

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"

	"reefnode/internal/need"
	"reefnode/models/card"
	"reefnode/models/onnx"
	"reefnode/models/photo"
	"reefnode/sim/seabed"
)

var (
	classes = []string{"algae", "coral", "sand"}
	painter = seabed.New(classes)
)

func put(t *testing.T, path string, data []byte) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, data, 0o666); err != nil {
		t.Fatal(err)
	}
}

func run(t *testing.T, o Options) (*Result, *photo.Model) {
	t.Helper()
	o.Out = filepath.Join(t.TempDir(), "model.onnx")
	r, err := Run(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	file, _ := os.ReadFile(o.Out)
	m, err := photo.Load(file)
	if err != nil {
		t.Fatal(err)
	}
	return r, m
}

// miss is a model's worst error on a new photo of mixed cover.
func miss(t *testing.T, m *photo.Model) (worst float64) {
	p := painter.Draw([]float32{0.2, 0.5, 0.3}, 3, rand.New(rand.NewPCG(9, 9)))
	cover, err := m.Examine(seabed.JPEG(p.RGBA), photo.DefaultGates())
	if err != nil {
		t.Fatal(err)
	}
	for _, class := range p.Class {
		cover[class] -= 1 / float32(len(p.Class))
	}
	return float64(max(slices.Max(cover), -slices.Min(cover)))
}

func TestBeatsTheBaselinesAtPulleyRidge(t *testing.T) {
	dir := need.Data(t, "pulley-ridge-photos")
	r, _ := run(t, Options{Folders: []string{filepath.Join(dir, "images")}, Points: []string{filepath.Join(dir, "points.csv")}, Groups: []Group{
		{"red", []string{"CCA", "PEY"}}, {"green", []string{"Ana"}}, {"coral", []string{"Agalg", "Aga", "Agaf"}}, {"rock", []string{"ROC"}}, {"other", []string{"*"}},
	}})
	t.Logf("%+v", *r.RMSE)
	if e := r.RMSE; r.Labelled != 60 || r.Points != 3000 || e.Model.All > 0.8*e.MeanColour.All || e.MeanColour.All > e.MeanCover.All {
		t.Error("the model should clearly beat mean colour, and that the mean cover")
	}
}

// If a held-out photo had any say in its own model, random labels would seem learnt.
func TestShuffledLabelsAreNotLearnt(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	examples := randomExamples(30, 60, rng)
	if _, e, err := validate(t.Context(), examples); err != nil || e.Model.All < 0.95*e.MeanCover.All {
		t.Errorf("%+v, %v", e, err)
	}
}

func TestDroppingUnmarkedTilesChangesNoResult(t *testing.T) {
	dir, rng := t.TempDir(), rand.New(rand.NewPCG(3, 3))
	for i := range 12 {
		shares := []float32{0.1, 0.1, 0.1}
		shares[i%3] = 0.8
		put(t, filepath.Join(dir, classes[i%3], fmt.Sprint(i, ".jpg")), seabed.JPEG(painter.Draw(shares, 3, rng).RGBA))
	}
	o, balances := Options{Folders: []string{dir}, Out: "model.onnx"}, []photo.Balance{photo.White, photo.None}
	shots, _, err := gather(o)
	if err != nil {
		t.Fatal(err)
	}
	examples, err := new(Result).read(t.Context(), shots, o, photo.Encoder{}, balances)
	if err != nil {
		t.Fatal(err)
	}
	wantModel, wantErrors, _ := validate(t.Context(), examples)
	for i, e := range examples {
		if e.lighten(shots[i], photo.Encoder{}, balances); len(e.views[0].Values) != folderTiles*e.views[0].Width {
			t.Fatalf("%d values are held", len(e.views[0].Values))
		}
	}
	if model, errs, err := validate(t.Context(), examples); err != nil || !reflect.DeepEqual(model, wantModel) || !reflect.DeepEqual(errs, wantErrors) {
		t.Errorf("errors %v, and %v with every tile: %v", errs, wantErrors, err)
	}
}

func randomExamples(count, width int, rng *rand.Rand) (examples []*example) {
	for range count {
		e := &example{views: []photo.Tiles{{Across: 1, Down: 1, Width: width}}, marks: []mark{{0, rng.IntN(3)}, {0, rng.IntN(3)}}, cover: make([]float64, 3)}
		for range width {
			e.views[0].Values = append(e.views[0].Values, rng.Float32())
		}
		for _, m := range e.marks {
			e.cover[m.class] += 0.5
		}
		examples = append(examples, e)
	}
	return examples
}

func TestGradient(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	r := newRegression(randomExamples(20, 4, rng), 0)
	for i := range r.weights {
		r.weights[i] = rng.NormFloat64()
	}
	got := make([]float64, len(r.weights))
	want := fd.Gradient(nil, func(w []float64) float64 { return r.loss(got, w, 0.3) }, r.weights, &fd.Settings{Formula: fd.Central, Step: 1e-2})
	if r.loss(got, r.weights, 0.3); floats.Distance(got, want, math.Inf(1)) > 1e-3 {
		t.Errorf("got %v, want %v", got, want)
	}
}

// sorted writes photos of pure classes, in a folder for each that is named.
func sorted(t *testing.T, folders ...string) string {
	dir, rng := t.TempDir(), rand.New(rand.NewPCG(3, 3))
	for i, folder := range folders {
		cover := make([]float32, 3)
		cover[i%3] = 1
		for n := range 5 {
			put(t, filepath.Join(dir, folder, fmt.Sprint(classes[i%3], n, ".jpg")), seabed.JPEG(painter.Draw(cover, 3, rng).RGBA))
		}
	}
	return dir
}

func TestFoldersOfPureClassesGiveMixedCover(t *testing.T) {
	dir := sorted(t, classes...)
	put(t, filepath.Join(dir, "sand", "broken.jpg"), []byte("nothing"))
	r, m := run(t, Options{Folders: []string{dir}})
	if worst := miss(t, m); worst > 0.15 || r.Labelled != 15 || len(r.Skipped) != 1 {
		t.Errorf("out by %.2f: %+v", worst, r)
	}
}

func TestSuggestsTheClassThatHasNoLabels(t *testing.T) {
	r, err := Run(t.Context(), Options{Folders: []string{sorted(t, "algae", "coral", "", "unlabelled", "")}, Suggest: 1})
	if err != nil || r.Unlabelled != 15 || !strings.HasPrefix(filepath.Base(r.Suggested[0]), "sand") {
		t.Errorf("%+v, %v", r, err)
	}
}

func TestSuggestsFromACamerasFolders(t *testing.T) {
	for _, folders := range [][]string{{"DCIM/100GOPRO"}, {"100GOPRO", "101GOPRO"}} {
		if r, err := Run(t.Context(), Options{Folders: []string{sorted(t, folders...)}, Suggest: 2}); err != nil || len(r.Suggested) != 2 {
			t.Errorf("%v: %+v, %v", folders, r, err)
		}
	}
}

func TestCPCeFilesBesideThePhotos(t *testing.T) {
	dir, rng := t.TempDir(), rand.New(rand.NewPCG(4, 4))
	for n := range 12 {
		p := painter.Draw([]float32{0.3, 0.3, 0.4}, 3, rng)
		places, codes := `"codes.txt","C:\before\renaming.jpg",3840,2880,1,1`+strings.Repeat("\n0,0", 4)+"\n60\n", ""
		for i := range 60 {
			x, y := rng.IntN(seabed.Width), rng.IntN(seabed.Height)
			places += fmt.Sprintf("%d,%d\n", 15*x, 15*y)
			codes += fmt.Sprintf("\"%d\",%q,\"Notes\",\"\"\n", i+1, []string{classes[p.Class[y*seabed.Width+x]], "TAPE"}[i/55])
		}
		put(t, filepath.Join(dir, "dive", fmt.Sprint("IMG.", n, ".JPG")), seabed.JPEG(p.RGBA))
		put(t, filepath.Join(dir, "dive", fmt.Sprint("img.", n, ".cpc")), []byte(places+codes))
	}
	r, m := run(t, Options{Folders: []string{dir}, Ignore: []string{"tape"}, Balance: photo.White})
	if worst := miss(t, m); worst > 0.08 || r.Points != 12*55 || !slices.Equal(r.Classes, classes) {
		t.Errorf("out by %.2f: %+v", worst, r)
	}
}

func TestAnotherEncoderTravelsInTheModel(t *testing.T) {
	dir := t.TempDir()
	if err := painter.WriteLabelled(dir, 25, 1); err != nil {
		t.Fatal(err)
	}
	means := onnx.Layer{In: 48, Out: 3, Weights: make([]float32, 48*3)}
	for i := range means.In {
		means.Weights[3*i+i%3] = 1.0 / 16
	}
	encoder := photo.Source{Path: filepath.Join(dir, "encoder.onnx"), Stated: card.Card{photo.SizeKey: "4", photo.LayoutKey: "nhwc", card.Scaling: "unit"}}
	put(t, encoder.Path, onnx.EncodeDense("", []onnx.Layer{means}, nil))
	o := Options{Folders: []string{dir}, Points: []string{filepath.Join(dir, seabed.PointsFile)}, Encoder: encoder}
	if r, m := run(t, o); m.BuiltIn() || r.RMSE.Model.All > r.RMSE.MeanCover.All*0.7 || miss(t, m) > 0.3 {
		t.Errorf("%+v", *r.RMSE)
	}
	o.Out = encoder.Path
	if _, err := Run(t.Context(), o); err == nil || !strings.Contains(err.Error(), "not be replaced") {
		t.Errorf("writing over the encoder: %v", err)
	}
}
