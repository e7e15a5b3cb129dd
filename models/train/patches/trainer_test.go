package patches

import (
	"bytes"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"reefnode/models/patch"
	"reefnode/site/geo"
)

// speckled returns a stack of waves and noise with some gaps: two bands, depth and relative depth.
func speckled(tb testing.TB, size int) (*patch.Stack, []int) {
	tb.Helper()
	rng := rand.New(rand.NewPCG(1, 2))
	read := func(g geo.Grid) ([][]float32, error) {
		bands := [][]float32{make([]float32, g.Cells()), make([]float32, g.Cells())}
		for b, band := range bands {
			for i := range band {
				at := g.Centre(i)
				if band[i] = float32(math.Sin(at.X/9+float64(b))*math.Cos(at.Y/13) + 0.3*rng.NormFloat64()); rng.IntN(3000) == 0 {
					band[i] = float32(math.NaN())
				}
			}
		}
		return bands, nil
	}
	grid := geo.Grid{EPSG: 32755, Cell: 5, Width: 24, Height: 20}
	layers := []patch.Layer{{Kind: patch.Prior, Bands: 2, Read: read}, {Kind: patch.Depth, Bands: 1, Read: read}, {Kind: patch.Relative, Bands: 1, Read: read}}
	s, err := patch.Read(layers, patch.Shape{Side: 10, Size: size}, grid)
	if err != nil {
		tb.Fatal(err)
	}
	var cells []int
	for cell := range grid.Cells() {
		if cell%7 != 0 {
			cells = append(cells, cell)
		}
	}
	s.Standardise(cells)
	return s, cells
}

func small(learner, backbone string) Options {
	o := Defaults()
	o.Learner, o.Backbone, o.Width, o.Features, o.Batch, o.Steps = learner, backbone, 5, 6, 20, 12
	return o
}

func begin(tb testing.TB, size int, o Options, threads int) *Trainer {
	tb.Helper()
	s, cells := speckled(tb, size)
	t, err := New(s, cells, o, threads)
	if err != nil {
		tb.Fatal(err)
	}
	return t
}

func advance(t *testing.T, tr *Trainer, to int) {
	t.Helper()
	for tr.Done() < to {
		if err := tr.Step(); err != nil {
			t.Fatal(err)
		}
	}
}

func finish(t *testing.T, tr *Trainer) []byte {
	t.Helper()
	advance(t, tr, tr.Steps)
	_, file, err := tr.Encoder()
	if err != nil {
		t.Fatal(err)
	}
	return file
}

// Each run of weights is moved along its own gradient, so that a small layer's
// error cannot hide behind a large layer's slope.
func TestGradientsMatchFiniteDifferences(t *testing.T) {
	for _, learner := range Learners {
		for _, backbone := range []string{AlexNet, ResNet} {
			o := small(learner, backbone)
			o.Lambda = 1
			tr := begin(t, 12, o, 1)
			advance(t, tr, 5)
			tr.draw(99)
			tr.loss()
			n := tr.network
			n.Backward()
			grad, params, misses := slices.Clone(n.Grad), slices.Clone(n.Params), 0
			for from, to := 0, 0; from < len(grad); from = to {
				to = min(len(grad), from+16+from/8)
				length := 0.0
				for _, g := range grad[from:to] {
					length = math.Hypot(length, float64(g))
				}
				if length < 0.02 {
					continue
				}
				// Too long a step crosses kinks, and too short a one is lost in rounding.
				best := math.Inf(1)
				for _, step := range []float64{3e-3, 1e-3, 3e-4, 1e-4, 3e-5, 1e-5} {
					at := func(h float64) float64 {
						for i := from; i < to; i++ {
							n.Params[i] = params[i] + float32(h/length)*grad[i]
						}
						defer copy(n.Params, params)
						return tr.loss()
					}
					if best = min(best, math.Abs((at(step)-at(-step))/(2*step)/length-1)); best < 0.02 {
						break
					}
				}
				if best >= 0.02 && misses < 3 {
					misses++
					t.Errorf("%s on %s: the slope along weights %d to %d is out by %.1f%%", learner, backbone, from, to, 100*best)
				}
			}
		}
	}
}

func TestExportComputesWhatWasTrained(t *testing.T) {
	for _, size := range []int{8, 14, large} {
		for _, backbone := range []string{AlexNet, ResNet} {
			tr := begin(t, size, small(LGA, backbone), 2)
			advance(t, tr, 3)
			tr.feed(upright, rand.New(rand.NewPCG(1, 1)))
			tr.network.Forward()
			tr.network.Keep()
			model, _, err := tr.export()
			if err != nil {
				t.Fatal(err)
			}
			h, got := tr.network.features, make([]float32, tr.Features)
			for row, v := range tr.views {
				if err := model.NewSession().Run(v.Values, got); err != nil {
					t.Fatal(err)
				}
				for i, want := range h.Values[row*h.Stride:][:h.Channels] {
					if math.Abs(float64(got[i]-want)) > 2e-3 {
						t.Fatalf("%s at %d: feature %d of row %d is %g, and was %g", backbone, size, i, row, got[i], want)
					}
				}
			}
		}
	}
}

func TestEveryLearnerLowersItsLoss(t *testing.T) {
	for _, learner := range Learners {
		o := small(learner, "")
		o.Steps, o.Rate = 200, 0.01
		tr := begin(t, 8, o, 1)
		if advance(t, tr, o.Steps); tr.Losses[9] > 0.8*tr.Losses[0] {
			t.Errorf("%s: losses %.3g", learner, tr.Losses)
		}
	}
}

func TestSameBytesAtAnyThreadsAndAfterResuming(t *testing.T) {
	path := filepath.Join(t.TempDir(), "checkpoint")
	for _, learner := range []string{LGA, GeoCLR} {
		o := small(learner, "")
		o.Batch = 150
		want := finish(t, begin(t, 16, o, 1))
		stopped, resumed := begin(t, 16, o, 5), begin(t, 16, o, 3)
		advance(t, stopped, 7)
		if err := stopped.Save(path); err != nil {
			t.Fatal(err)
		}
		if err := resumed.Resume(path); err != nil || resumed.Done() != 7 {
			t.Fatalf("resumed at %d: %v", resumed.Done(), err)
		}
		if !bytes.Equal(finish(t, resumed), want) {
			t.Errorf("%s: the encoders differ", learner)
		}
		o.Seed++
		if err := begin(t, 16, o, 1).Resume(path); err == nil || !strings.Contains(err.Error(), "other rasters or settings") {
			t.Errorf("another seed resumed: %v", err)
		}
	}
}

func TestNoRadiusIsThePlainLearner(t *testing.T) {
	for i := 0; i < len(Learners); i += 2 {
		o := small(Learners[i+1], "")
		o.Radius = 0
		plain, guided := begin(t, 8, small(Learners[i], ""), 1), begin(t, 8, o, 1)
		advance(t, plain, 4)
		if advance(t, guided, 4); !slices.Equal(plain.network.Params, guided.network.Params) {
			t.Errorf("%s differs from %s", Learners[i+1], Learners[i])
		}
	}
}

func TestNeighboursAreTheAdjacentPatches(t *testing.T) {
	p, rng := begin(t, 8, small(GeoCLR, ""), 1).places, rand.New(rand.NewPCG(1, 1))
	seen := map[int]int{}
	for range 600 {
		seen[p.near(48, rng)]++
	}
	// Cell 48 is on the west edge, and 49 has no patch.
	if len(seen) != 4 || min(seen[24], seen[25], seen[72], seen[73]) < 110 {
		t.Errorf("neighbours: %v", seen)
	}
}

func TestPaperSizesHaveThePublishedWeights(t *testing.T) {
	o := Options{Learner: GeoCLR, Backbone: ResNet, Width: 64, Stages: 4, Blocks: 2, Features: 16, Batch: 8}
	// ResNet-18 without its classifier has 11,176,512; then the kernel, the features and the head.
	want := 11_176_512 + 9 + 514*16 + 18*256 + 258*128
	if got := newNetwork(o, 224, []int{0, 0, 0}, 1).Weights; got != want {
		t.Errorf("%d weights, want %d", got, want)
	}
}

func FuzzResume(f *testing.F) {
	tr, path := begin(f, 8, small(SimCLR, ""), 1), filepath.Join(f.TempDir(), "checkpoint")
	if err := tr.Save(path); err != nil {
		f.Fatal(err)
	}
	good, _ := os.ReadFile(path)
	f.Add(0, byte(0), len(good))
	f.Add(500, byte(1), len(good))
	f.Add(0, byte(0), 40)
	f.Fuzz(func(t *testing.T, at int, flip byte, length int) {
		file := slices.Clone(good)
		file[uint(at)%uint(len(file))] ^= flip
		file = file[:uint(length)%uint(len(file)+1)]
		if err := os.WriteFile(path, file, 0o600); err != nil {
			t.Fatal(err)
		}
		if err := tr.Resume(path); (err == nil) != bytes.Equal(file, good) {
			t.Fatalf("resuming gave %v", err)
		}
	})
}

func BenchmarkStep(b *testing.B) {
	for _, learner := range []string{LGA, GeoCLR} {
		b.Run(learner, func(b *testing.B) {
			o := Defaults()
			o.Learner = learner
			tr := begin(b, 16, o, 1)
			for b.Loop() {
				if err := tr.Step(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
