package compute

import (
	"errors"
	"slices"

	"reefnode/models/internal/kernel"
)

// Pooling is what a window without weights gives.
type Pooling int

// The kinds of pooling.
const (
	Largest Pooling = iota
	Mean
	MeanWithPadding
)

// stretch is some places in a line that lose the same taps to the padding.
type stretch struct {
	in, out, pixels int
	taps            []kernel.Tap
}

// span is the taps that lie inside the image along one axis, and how many count
// towards a mean with padding.
type span struct{ from, to, counted int }

// stretches lists a window's places. Padding is never stored or read: each
// stretch has only the taps inside the image. weight places a tap's weights,
// given its number and the sizes of its window without and with the padding.
func (g *Geometry) stretches(uncounted []int, weight func(tap, inside, counted int) int) ([]stretch, error) {
	var list []stretch
	var previous [3]span
	var err error
	known := map[[3]span][]kernel.Tap{}
	out := 0
	Count(g.Output(), func(place []int) {
		var spans [3]span
		in := 0
		for i, p := range place {
			start, d := p*g.Stride[i]-g.Before[i], g.Dilation[i]
			below := func(limit int) int { return min(ceilDiv(max(limit-start, 0), d), g.Kernel[i]) }
			spans[i] = span{below(0), below(g.Input[i]), below(g.Input[i] + g.After[i] - uncounted[i])}
			if spans[i].from >= spans[i].to {
				err = errors.New("a window lies wholly in the padding")
				return
			}
			in = in*g.Input[i] + start + spans[i].from*d
		}
		if place[len(place)-1] > 0 && spans == previous && err == nil {
			list[len(list)-1].pixels++
		} else {
			if known[spans] == nil {
				known[spans] = g.taps(spans[:len(place)], weight)
			}
			list = append(list, stretch{in * g.Channels, out, 1, known[spans]})
		}
		previous, out = spans, out+g.Channels
	})
	return list, err
}

func (g *Geometry) taps(spans []span, weight func(tap, inside, counted int) int) (taps []kernel.Tap) {
	counts, counted := make([]int, len(spans)), 1
	for i, s := range spans {
		counts[i], counted = s.to-s.from, counted*s.counted
	}
	offsets := g.offsets(counts, g.Dilation)
	Count(counts, func(index []int) {
		tap := 0
		for i, n := range index {
			tap = tap*g.Kernel[i] + spans[i].from + n
		}
		taps = append(taps, kernel.Tap{In: offsets[len(taps)], Weight: int32(weight(tap, len(offsets), counted))})
	})
	return taps
}

// Depthwise convolves each channel with its own filter. The weights have their
// channels last, and the finish has no residual.
func Depthwise(g Geometry, weights []float32, finish Finish) (Step, error) {
	list, err := g.stretches(make([]int, len(g.Input)), func(tap, _, _ int) int { return tap * g.Channels })
	return g.slide(list, weights, finish), err
}

// Pool reduces each window. So much of the padding after each axis is there only
// to round the output's size up, and never counts towards a mean.
func Pool(g Geometry, kind Pooling, uncounted []int) (Step, error) {
	finish := NewFinish(g.Channels)
	if kind == Largest {
		Fill(finish.Bias, -infinity)
	}
	var weights []float32
	places := map[int]int{} // of 1/n in weights
	list, err := g.stretches(uncounted, func(_, n, counted int) int {
		if kind == MeanWithPadding {
			n = counted
		}
		if _, ok := places[n]; !ok && kind != Largest {
			places[n] = len(weights)
			weights = append(weights, slices.Repeat([]float32{1 / float32(n)}, g.Channels)...)
		}
		return places[n]
	})
	return g.slide(list, weights, finish), err
}

func (g *Geometry) slide(list []stretch, weights []float32, finish Finish) Step {
	channels, step := g.Channels, g.Channels*g.Stride[len(g.Stride)-1]
	in, out := Product(g.Input)*channels, Product(g.Output())*channels
	return Step{Work: 4 * out * Product(g.Kernel), Shares: true, Run: func(f *Frame) {
		w := kernel.Window{Start: finish.Bias, Weights: weights, Step: step, Channels: channels, Low: finish.Low, High: finish.High}
		from, to := f.Share(len(list))
		for row := range f.Rows {
			for _, s := range list[from:to] {
				w.In, w.Out = f.In[0][row*in+s.in:], f.Dst[row*out+s.out:][:s.pixels*channels]
				w.Taps, w.Pixels = s.taps, s.pixels
				if w.Run(); finish.Curve != nil {
					finish.Curve.Run(w.Out, w.Out)
				}
			}
		}
	}}
}
