package classify

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"sync"
	"testing"

	"reefnode/site/geo"
)

var grid = geo.Grid{EPSG: 32755, Cell: 10, Width: 40, Height: 40, North: 400}

// plane describes a cell by where it is, and by one feature that means nothing.
var plane = Space{grid, 3, func(cell int, x []float32) {
	x[0], x[1], x[2] = float32(cell%40)/12-1.6, float32(cell/40)/12-1.6, float32(math.Sin(float64(cell*cell)))
}, false}

// truth is a small disc, and the two halves around it.
func truth(cell int) int {
	x, y := cell%40-20, cell/40-20
	if x*x+y*y < 70 {
		return 2
	}
	return min(1, max(0, x+y))
}

func oneHot(class, classes int) []float32 {
	shares := make([]float32, classes)
	shares[class] = 1
	return shares
}

func drawn(count, classes int) (labels []Label) {
	for _, cell := range rand.New(rand.NewPCG(1, 1)).Perm(grid.Cells())[:count] {
		labels = append(labels, Label{At: grid.Centre(cell), Shares: oneHot(truth(cell), classes)})
	}
	return labels
}

var learners = map[string]func(Space, uint64) Learner{"svm": SVM, "gpc": GPC, "bnn": BNN, "forest": Forest}

func everyCell() []int {
	cells := rand.New(rand.NewPCG(1, 2)).Perm(grid.Cells())
	slices.Sort(cells)
	return cells
}

func TestLearnersFindTheClasses(t *testing.T) {
	for name, learner := range learners {
		// The fourth class has no label, as happens in a training fold.
		p := learner(plane, 1)(drawn(150, 4))(everyCell())
		c := NewConfusion(4)
		var spread, cells [2]float32 // where it is right, and wrong
		for cell, class := range p.Class {
			c[truth(cell)][class]++
			shares, variance := p.row(cell)
			if sum := shares[0] + shares[1] + shares[2] + shares[3]; math.Abs(float64(sum-1)) > 1e-4 || !(slices.Min(variance) >= 0 && slices.Max(variance) <= 0.25) {
				t.Fatalf("%s: shares %v, variances %v", name, shares, variance)
			}
			wrong := min(1, (class-truth(cell))*(class-truth(cell)))
			spread[wrong], cells[wrong] = spread[wrong]+variance[class], cells[wrong]+1
		}
		if c.MacroF1() < 0.85 || name != "forest" && spread[1]/cells[1] < 1.2*spread[0]/cells[0] {
			t.Errorf("%s: F1 %.3f; variance %.4f where right, %.4f where wrong", name, c.MacroF1(), spread[0]/cells[0], spread[1]/cells[1])
		}
	}
}

func TestLearnersRepeatThemselvesAndTakeOneLabel(t *testing.T) {
	for name, learner := range learners {
		learn, labels := learner(plane, 1), drawn(30, 3)
		first := learn(labels)(everyCell())
		if slices.Reverse(labels); !reflect.DeepEqual(first, learn(labels)(everyCell())) {
			t.Errorf("%s depends on the order of its labels", name)
		}
		if p := learn([]Label{{At: grid.Centre(5), Shares: oneHot(1, 3)}})([]int{5}); p.Class[0] != 1 {
			t.Errorf("%s gives %v from one label", name, p)
		}
	}
}

func TestAForestOfManyLabelsKeepsTheirPrevalence(t *testing.T) {
	wide, rng := geo.Grid{EPSG: 32755, Cell: 10, Width: 150, Height: 100}, rand.New(rand.NewPCG(1, 1))
	var labels []Label
	for cell := range wide.Cells() {
		labels = append(labels, Label{At: wide.Centre(cell), Shares: oneHot(rng.IntN(10)/9, 2)})
	}
	blank := Space{wide, 1, func(_ int, x []float32) { x[0] = 0 }, false}
	if rare := Forest(blank, 1)(labels)([]int{0}).Shares[1]; rare < 0.09 || rare > 0.11 {
		t.Errorf("a class with a tenth of the labels has a share of %.3f", rare)
	}
}

func TestPoolGivesProportions(t *testing.T) {
	a, b := grid.Centre(7), grid.Centre(3)
	got := Pool(grid, []Label{{At: a, Shares: []float32{1, 0}}, {At: b, Shares: []float32{0, 1}}, {At: geo.XY{X: a.X + 4, Y: a.Y}, Shares: []float32{0.5, 0.5}}})
	if want := []Patch{{3, []float32{0, 1}, 1}, {7, []float32{0.75, 0.25}, 2}}; !reflect.DeepEqual(got, want) {
		t.Error(got)
	}
}

func TestOverlap(t *testing.T) {
	c := NewConfusion(3)
	if c.Overlap([]float32{0.5, 0.5, 0}, []float32{0.5, 0.5, 0}); c.MacroF1() != 1 {
		t.Errorf("a perfect prediction of a mixed patch: %v", c)
	}
	c = NewConfusion(3)
	if c.Overlap([]float32{1, 0, 0}, []float32{0.25, 0.5, 0.25}); !reflect.DeepEqual(c, Confusion{{0.25, 0.5, 0.25}, {0, 0, 0}, {0, 0, 0}}) {
		t.Error(c)
	}
}

func TestSmoteStaysBetweenNeighboursOfAClass(t *testing.T) {
	var all []example
	for i := range 50 {
		all = append(all, example{[]float32{float32(i), 5}, oneHot(0, 4), 0, 1})
	}
	// Two clusters, each larger than a neighbourhood, on a line of their own.
	for i := range 12 {
		x := float32(i%6 + i/6*100)
		all = append(all, example{[]float32{x, -x}, oneHot(1, 4), 1, 1})
	}
	all = append(all, example{[]float32{7, 7}, oneHot(3, 4), 3, 1})
	groups := byClass(smote(all, 1000, rand.New(rand.NewPCG(1, 1))))
	if len(groups[0]) != 50 || len(groups[1]) != 50 || groups[2] != nil || len(groups[3]) != 50 {
		t.Fatal(groups)
	}
	for _, e := range groups[1][12:] {
		if x := e.x[0]; x != -e.x[1] || x > 5 && x < 100 || x == float32(int(x)) {
			t.Errorf("made up %v", e)
		}
	}
	if got := smote(all, 30, rand.New(rand.NewPCG(1, 1))); len(got) != 30 {
		t.Errorf("%d examples under a limit of 30", len(got))
	}
}

func TestNothingHeldOutIsTrainedOn(t *testing.T) {
	labels := slices.Concat(drawn(200, 3), drawn(100, 3))
	for i := range 100 { // these cells have two, in opposite corners
		a, b := &labels[i].At, &labels[200+i].At
		a.X, a.Y, b.X, b.Y = a.X-4, a.Y-4, b.X+4, b.Y+4
	}
	for name, folds := range map[string][]int{"random": RandomFolds(grid, labels, 5, 1), "blocks": BlockFolds(grid, labels, 5, 80, 1)} {
		var lock sync.Mutex
		near, tested := 0, 0
		spy := func(train []Label) Model {
			return func(cells []int) Prediction {
				lock.Lock()
				defer lock.Unlock()
				p := newPrediction(len(cells), 3)
				for i, cell := range cells {
					nearest := math.Inf(1)
					for _, l := range train {
						nearest = min(nearest, l.At.Distance(grid.Centre(cell)))
					}
					if tested++; nearest == 0 {
						t.Errorf("%s: cell %d is in both", name, cell)
					} else if nearest < 15 {
						near++
					}
					p.Class[i], p.Shares[3*i+truth(cell)] = truth(cell), 1
				}
				return p
			}
		}
		s, err := CrossValidate(context.Background(), spy, grid, labels, folds)
		if err != nil || tested != 200 || s.Hard[0][0]+s.Hard[1][1]+s.Hard[2][2] != 300 || s.Soft.MacroF1() != 1 {
			t.Errorf("%s: %v, %d cells, %v", name, err, tested, s)
		}
		if (near < 60) != (name == "blocks") {
			t.Errorf("%s: %d held-out cells touch a training cell", name, near)
		}
	}
	if _, err := CrossValidate(context.Background(), nil, grid, labels, BlockFolds(grid, labels, 5, 1e9, 1)); !errors.Is(err, ErrOneFold) {
		t.Error(err)
	}
	if got := BlockSize(grid, labels); got != 50 {
		t.Errorf("blocks of %g m", got)
	}
}

func TestNetworkGradientMatchesDifferences(t *testing.T) {
	rng, net := rand.New(rand.NewPCG(1, 1)), network{2, 5, 4, 3, 2}
	weights, grad := make([]float32, 15+24+15+8), make([]float32, 15+24+15+8)
	for i := range weights {
		weights[i] = float32(rng.NormFloat64() / 2)
	}
	x, shares := []float32{1, -1, 0.3, 2}, []float32{1, 0, 0.3, 0.7}
	net.gradient(new(pass), grad, weights, x, shares)
	for i, want := range grad {
		slope := 0.0
		for _, step := range []float32{0.01, -0.01} {
			moved := slices.Clone(weights)
			moved[i] += step
			for j, p := range net.forward(new(pass), moved, x) {
				slope -= float64(shares[j]) * math.Log(float64(p)) / 2 / float64(2*step)
			}
		}
		if math.Abs(slope-float64(want)) > 1e-3 {
			t.Errorf("weight %d: %g, and by differences %g", i, want, slope)
		}
	}
}

// fixed predicts the same shares everywhere.
func fixed(shares ...float32) Learner {
	return func([]Label) Model {
		return func(cells []int) Prediction {
			p := newPrediction(len(cells), len(shares))
			p.Shares = slices.Repeat(shares, len(cells))
			return p
		}
	}
}

func TestBalancedFavoursAPlausibleRareClassAndLeavesTheShares(t *testing.T) {
	var labels []Label
	for cell := range 100 {
		labels = append(labels, Label{At: grid.Centre(cell), Shares: oneHot(cell/47, 4)}) // 47, 47, 6 and none
	}
	check := func(class int, given ...float32) {
		t.Helper()
		if p := Balanced(grid, fixed(given...))(labels)([]int{0}); !slices.Equal(p.Shares, given) || p.Class[0] != class {
			t.Errorf("%v gives %v", given, p)
		}
	}
	check(2, 0.5, 0.2, 0.3, 0)
	check(0, 0.3, 0.29, 0.14, 0.27)
	labels[0].Shares = []float32{0.5, 0.5, 0, 0}
	check(0, 0.5, 0.2, 0.3, 0)
}

func TestBlendFindsTheBestMixture(t *testing.T) {
	var labels []Label
	for cell := range grid.Cells() {
		labels = append(labels, Label{At: grid.Centre(cell), Shares: []float32{0.3, 0.7}})
	}
	blend := Blend(grid, 1, fixed(1, 0), fixed(0, 1))
	if p := blend(labels)([]int{0}); math.Abs(float64(p.Shares[0])-0.3) > 0.01 || math.Abs(float64(p.Variance[0])-0.21) > 0.01 || p.Class[0] != 1 {
		t.Error(p)
	}
	if p := blend(labels[:1])([]int{0}); math.Abs(float64(p.Shares[1])-blendPrior) > 1e-5 {
		t.Errorf("with nothing to hold out: %v", p)
	}
}

func TestAForestSmoothsNoisyLabels(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	var labels []Label
	for cell := range grid.Cells() {
		labels = append(labels, Label{At: grid.Centre(cell), Shares: oneHot(rng.IntN(2), 2)})
	}
	if shares := Forest(plane, 1)(labels)(everyCell()).Shares; slices.Max(shares) > 0.7 {
		t.Errorf("tosses of a coin give a share of %.2f", slices.Max(shares))
	}
}
