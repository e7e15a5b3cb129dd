package onnx

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"reefnode/models/internal/kernel"
)

// withEachSet runs a test on each kind of kernel that this processor has.
func withEachSet(t *testing.T, test func(*testing.T)) {
	all := kernel.Sets
	defer func() { kernel.Sets = all }()
	for i := range all {
		kernel.Sets = all[i:]
		t.Run(all[i].Name, test)
	}
}

// convCase is a convolution, a batch norm, perhaps a residual, and an activation.
type convCase struct {
	channels, filters, groups int
	height, width             int
	kernel, stride, dilation  int
	pads                      [4]int
	activation                string
	residual                  bool
}

var activations = map[string]func(float64) float64{
	"Identity":  func(x float64) float64 { return x },
	"Relu":      func(x float64) float64 { return max(x, 0) },
	"HardSwish": func(x float64) float64 { return x * min(max(x/6+0.5, 0), 1) },
	"Tanh":      math.Tanh,
}

func (c convCase) size() (height, width int) {
	reach := (c.kernel-1)*c.dilation + 1
	return (c.height+c.pads[0]+c.pads[2]-reach)/c.stride + 1, (c.width+c.pads[1]+c.pads[3]-reach)/c.stride + 1
}

// check compares the model with the definition, in float64.
func (c convCase) check(t *testing.T) {
	each := c.channels / c.groups
	depth := each * c.kernel * c.kernel
	w, stats := random(c.filters*depth), random(3*c.filters)
	for i := range w {
		w[i] /= float32(math.Sqrt(float64(depth)))
	}
	bias, mean, scale := stats[:c.filters], stats[c.filters:2*c.filters], stats[2*c.filters:]
	g := NewGraph("conv", c.channels, c.height, c.width)
	conv := func() string {
		return g.Node("Conv", Attributes{"group": c.groups, "pads": c.pads[:], "strides": []int{c.stride, c.stride}, "dilations": []int{c.dilation, c.dilation}},
			Input, g.Floats(w, c.filters, each, c.kernel, c.kernel), g.Floats(bias, c.filters))
	}
	skip := conv()
	y := g.Node("BatchNormalization", Attributes{"epsilon": float32(1)}, conv(),
		g.Floats(scale, c.filters), g.Floats(bias, c.filters), g.Floats(mean, c.filters), g.Floats(slices.Repeat(floats{3}, c.filters), c.filters))
	if c.residual {
		y = g.Node("Add", nil, skip, y)
	}
	height, width := c.size()
	m := mustLoad(t, g.Encode(g.Node(c.activation, nil, y), []int{c.filters, height, width}, nil))
	in := random(2 * m.Inputs())
	got := run(t, m, in)
	// Every element of a small output, and a spread of those of a large one.
	for i := 0; i < len(got); i += 1 + len(got)/3000*2 {
		row, f, oy, ox := i/m.Outputs(), i/(height*width)%c.filters, i/width%height, i%width
		sum := float64(bias[f])
		for k, weight := range w[f*depth:][:depth] {
			channel := f/(c.filters/c.groups)*each + k/(c.kernel*c.kernel)
			y, x := oy*c.stride+k/c.kernel%c.kernel*c.dilation-c.pads[0], ox*c.stride+k%c.kernel*c.dilation-c.pads[1]
			if y >= 0 && y < c.height && x >= 0 && x < c.width {
				sum += float64(weight) * float64(in[((row*c.channels+channel)*c.height+y)*c.width+x])
			}
		}
		want := activations[c.activation]((sum-float64(mean[f]))*float64(scale[f])/2 + float64(bias[f]) + truth(c.residual)*sum)
		if !(math.Abs(float64(got[i])-want) < 2e-5) {
			t.Fatalf("%+v: element %d is %g, want %g", c, i, got[i], want)
		}
	}
	wantSameOnThreads(t, m, in, got)
}

func wantSameOnThreads(t *testing.T, m *Model, in, want floats) {
	t.Helper()
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(3))
	s, got := m.NewParallelSession(3), make(floats, len(want))
	if err := s.Run(in, got); err != nil || !slices.Equal(got, want) {
		t.Errorf("three threads give another answer (error %v)", err)
	}
}

func TestConvolutionsMatchTheDefinition(t *testing.T) {
	same := [4]int{1, 1, 1, 1}
	cases := []convCase{
		{16, 32, 1, 13, 14, 3, 1, 1, same, "Relu", true},               // Winograd in three steps
		{16, 16, 1, 41, 38, 3, 1, 1, [4]int{0, 2, 1, 0}, "Tanh", true}, // and in bands
		{16, 16, 1, 15, 23, 4, 1, 1, same, "Relu", true},               // of other sizes
		{16, 32, 1, 27, 27, 5, 1, 1, [4]int{2, 2, 2, 2}, "Relu", false},
		{144, 208, 1, 10, 11, 3, 1, 1, same, "Relu", true},            // its factors made at each use
		{3, 20, 1, 61, 64, 7, 2, 1, [4]int{3, 3, 3, 3}, "Relu", true}, // upright, with a stride
		{3, 16, 1, 63, 40, 11, 4, 1, [4]int{2, 0, 1, 2}, "Tanh", true},
		{24, 19, 1, 12, 9, 3, 1, 1, same, "Relu", true},
		{240, 250, 1, 7, 3, 3, 1, 1, same, "Relu", true},    // and made at each use, in blocks
		{80, 70, 1, 5, 5, 3, 1, 1, same, "HardSwish", true}, // blocks of taps
		{600, 20, 1, 4, 4, 1, 1, 1, [4]int{}, "Relu", true}, // blocks of one tap
		{600, 3, 1, 6, 6, 1, 1, 1, [4]int{}, "Relu", true},
		{72, 72, 72, 20, 20, 5, 1, 1, [4]int{2, 2, 2, 2}, "HardSwish", false},
	}
	rng := rand.New(rand.NewPCG(6, 1))
	for range 40 {
		c := convCase{
			channels: 1 + rng.IntN(9), filters: 1 + rng.IntN(70), groups: 1, height: 7 + rng.IntN(4), width: 7 + rng.IntN(9),
			kernel: 1 + rng.IntN(4), stride: 1 + rng.IntN(2), dilation: 1 + rng.IntN(4)/3,
			activation: []string{"Identity", "Relu", "HardSwish", "Tanh"}[rng.IntN(4)], residual: rng.IntN(2) == 0,
		}
		for i := range c.pads {
			c.pads[i] = rng.IntN(3)
		}
		switch rng.IntN(3) {
		case 0:
			c.channels, c.groups = c.filters, c.filters
		case 1:
			c.channels, c.filters, c.groups = 2*c.channels, 2*c.filters, 2
		}
		cases = append(cases, c)
	}
	// Large enough for one of Winograd's forms, or nearly so.
	for range 25 {
		c := convCase{
			channels: 4 << rng.IntN(3), filters: 16 + rng.IntN(2)*rng.IntN(9), groups: 1, height: 11 + rng.IntN(20), width: 11 + rng.IntN(9),
			stride: 1 + rng.IntN(2), dilation: 1, activation: "Relu", residual: rng.IntN(2) == 0,
		}
		c.kernel = 2*c.stride + 1 + rng.IntN(3*c.stride)
		for i := range c.pads {
			c.pads[i] = rng.IntN(8)
		}
		cases = append(cases, c)
	}
	withEachSet(t, func(t *testing.T) {
		for _, c := range cases {
			c.check(t)
		}
	})
}

func TestPoolingMatchesTheDefinition(t *testing.T) {
	const side = 9
	withEachSet(t, func(t *testing.T) {
		for _, channels := range []int{3, 9, 37} {
			for _, op := range []string{"MaxPool", "AveragePool"} {
				t.Run(fmt.Sprint(op, channels), func(t *testing.T) {
					g := NewGraph("pool", channels, side)
					y := g.Node(op, Attributes{"kernel_shape": []int{3}, "pads": []int{1, 1}}, Input)
					in := random(channels * side)
					var want floats
					for line := range slices.Chunk(in, side) {
						for i := range line {
							window := line[max(i-1, 0):min(i+2, side)]
							v := slices.Max(window)
							if op == "AveragePool" {
								v = 0
								for _, x := range window {
									v += x / float32(len(window))
								}
							}
							want = append(want, v)
						}
					}
					wantClose(t, run(t, mustLoad(t, g.Encode(y, []int{channels, side}, nil)), in), want)
				})
			}
		}
	})
}
