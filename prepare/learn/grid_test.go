package learn

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"reefnode/internal/version"
	"reefnode/models/patch"
	"reefnode/models/train/patches"
)

func TestThePapersGridIsScaledToThePatch(t *testing.T) {
	layers := []patch.Layer{{Kind: patch.Prior, File: "a"}, {Kind: patch.Depth}}
	p := newPlan(PaperDesign(), &Scene{Shape: patch.Shape{Side: 80}, stack: &patch.Stack{Layers: layers}})
	all := p.settings()
	// Terrain; 4 learners on 3 sets; 5 more radii for 2 of them; 4 offsets for each.
	if len(all) != 1+12+10+16 || !slices.Contains(all, Setting{patches.LGA, "a+depth", 800, 0}) {
		t.Errorf("%d settings: %v", len(all), all)
	}
	moved := p.shifted(all[len(all)-1], 1)
	if s := moved[1].Shift; moved[0].Shift != layers[0].Shift || math.Abs(s.X+s.Y)+math.Abs(math.Hypot(s.X, s.Y)-80) > 1e-9 {
		t.Errorf("shifts: %v, %v", moved[0].Shift, s)
	}
}

func TestAGridResumesAndFindsThatFusionHelps(t *testing.T) {
	d := PaperDesign()
	d.Options = survey(t)
	d.Out, d.Labels = filepath.Dir(d.Out), filepath.Join(t.TempDir(), "labels.csv")
	d.Layers, d.Learners, d.Classifiers = []string{"prior", "depth"}, []string{patches.GeoCLR}, []string{"svm"}
	d.Radii, d.Offsets, d.Seeds, d.Folds = []float64{0}, []float64{5}, 3, 3
	rng, text := rand.New(rand.NewPCG(2, 2)), "lat,lon,label\n10,10,smooth\n"
	for i := range 120 {
		p := area.Centre(rng.IntN(area.Cells()))
		at, label := area.Unproject(p), map[bool]string{false: "smooth", true: "rough"}[rough(p)]
		if i == 5 {
			label = "wreck"
		} else if deep(p) {
			label += " deep"
		}
		text += fmt.Sprintf("%.7f,%.7f,%s\n", at.Lat, at.Lon, label)
	}
	if err := os.WriteFile(d.Labels, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := RunGrid(stopAt(t, &d.Options, "Run 8 "), d); err == nil || !strings.Contains(err.Error(), "run 8 of 18") {
		t.Fatalf("interrupting gave %v", err)
	}
	f, err := RunGrid(t.Context(), d)
	if err != nil {
		t.Fatal(err)
	}
	if f.Resumed != 7 || len(f.Claims) != 2 || f.Claims[1].Split != Blocks || f.Claims[1].Gain.Mean < 0.1 {
		t.Errorf("%d resumed; claims %+v", f.Resumed, f.Claims)
	}
	for _, want := range []string{"left out, outside the mapped area: 1 row (line 2)", "wreck has one example, so it cannot be both learnt and tested: line 8"} {
		if !strings.Contains(f.Summary, want) {
			t.Errorf("no %q in\n%s", want, f.Summary)
		}
	}
	if rows, _ := os.ReadFile(filepath.Join(d.Out, TableFile)); strings.Count(string(rows), "\n") != 1+18*2 {
		t.Errorf("the table:\n%s", rows)
	}
	d.Seeds, d.Training.Steps = 1, 5
	if f, err := RunGrid(t.Context(), d); err != nil || f.Resumed != 1 {
		t.Errorf("with other steps, only the terrain's run should be kept: %+v, %v", f, err)
	}
	build = func() (string, error) { return "another", nil }
	defer func() { build = version.Digest }()
	if f, err := RunGrid(t.Context(), d); err != nil || f.Resumed != 0 {
		t.Errorf("another build should keep no run: %+v, %v", f, err)
	}
}
