package net

import (
	"math"
	"math/rand/v2"

	"reefnode/internal/vec"
	"reefnode/models/internal/compute"
	"reefnode/models/internal/kernel"
	"reefnode/models/internal/layer"
	"reefnode/models/onnx"
)

const (
	epsilon = 1e-5
	// Every pass over a span of about so many numbers finds it in the first-level cache.
	spanValues, spansPerJob = 1024, 32
)

var oneTap = []kernel.Tap{{}}

// norm is batch normalisation: with each channel's μ and σ² over the batch,
//
//	y = gain·(x − μ)/√(σ² + ε) + shift + skip,
//
// and then perhaps max(y, 0).
type norm struct {
	net         *Net
	x, y, skip  *Tensor // skip may be nil
	relu        bool
	gain, shift *weights

	span           int       // a power of two of rows
	scratch        []float32 // three spans for each job: two sums, and room
	mean, variance []float64
	kept           [2][]float32 // their sums over the batches given to Keep
	batches        int
}

// Norm adds a batch normalisation of x, which must feed nothing else.
func (n *Net) Norm(x, skip *Tensor, relu bool) *Tensor {
	c := x.Channels
	o := &norm{
		net: n, x: x, y: n.tensor(x.Side, c), skip: skip, relu: relu, span: x.Stride,
		gain:  n.learn(c, c, func(values []float32, _ *rand.Rand) { compute.Fill(values, 1) }),
		shift: n.learn(c, c, func([]float32, *rand.Rand) {}),
		mean:  make([]float64, c), variance: make([]float64, c), kept: [2][]float32{make([]float32, c), make([]float32, c)},
	}
	for 2*o.span <= spanValues {
		o.span *= 2
	}
	o.y.gradOf, n.norms = x, append(n.norms, o)
	return n.add(o, o.y)
}

// spans visits all of the tensor, a span at a time, with some room.
func (o *norm) spans(visit func(from, to int, first, second, room []float32)) {
	size, each := o.x.size(), o.span*spansPerJob
	jobs := (size + each - 1) / each
	if o.scratch == nil {
		o.scratch = compute.Allocate(3 * o.span * jobs)
	}
	o.net.Each(jobs, func(job int) {
		own := o.scratch[3*o.span*job:]
		for from := job * each; from < min(size, (job+1)*each); from += o.span {
			n := min(o.span, size-from)
			visit(from, from+n, own[:n], own[o.span:][:n], own[2*o.span:][:n])
		}
	})
}

// means averages by channel what spans' visitor has added to first and second,
// and clears those.
func (o *norm) means() (means [2][]float64) {
	for k := range means {
		total := o.scratch[k*o.span:][:o.span]
		for at := (3 + k) * o.span; at < len(o.scratch); at += 3 * o.span {
			vec.Axpy(1, o.scratch[at:][:o.span], total)
			clear(o.scratch[at:][:o.span])
		}
		for half := o.span / 2; half >= o.x.Stride; half /= 2 {
			vec.Axpy(1, total[half:2*half], total[:half])
		}
		means[k] = make([]float64, o.x.Channels)
		for c := range means[k] {
			means[k][c] = float64(total[c]) / float64(o.x.pixels()*o.x.Rows)
		}
		clear(total)
	}
	return means
}

// line does dst = max(slope·x + offset, low), by channel.
func line(dst, x, slope, offset []float32, low float32) {
	n := len(slope)
	w := kernel.Window{In: x, Out: dst, Start: offset, Weights: slope, Taps: oneTap, Pixels: len(x) / n, Step: n, Channels: n, Low: low, High: kernel.Infinity}
	w.Run()
}

func (o *norm) forward() {
	x, y := o.x.Values, o.y.Values
	o.spans(func(from, to int, sum, squares, _ []float32) {
		vec.Axpy(1, x[from:to], sum)
		vec.MulAdd(squares, x[from:to], x[from:to])
	})
	means := o.means()
	slope, offset := make([]float32, o.x.Stride), make([]float32, o.x.Stride)
	for c, mean := range means[0] {
		o.mean[c], o.variance[c] = mean, max(0, means[1][c]-mean*mean)
		a := float64(o.gain.values[c]) / math.Sqrt(o.variance[c]+epsilon)
		slope[c], offset[c] = float32(a), o.shift.values[c]-float32(a*mean)
	}
	low := -kernel.Infinity
	if o.relu && o.skip == nil {
		low = 0
	}
	o.spans(func(from, to int, _, _, _ []float32) {
		if line(y[from:to], x[from:to], slope, offset, low); o.skip != nil {
			if vec.Axpy(1, o.skip.Values[from:to], y[from:to]); o.relu {
				layer.Relu(y[from:to], y[from:to])
			}
		}
	})
}

// backward works in place. With g the gradient of y and x̂ = (x − μ)/σ, that of
// x is (gain/σ)·(g − mean(g) − x̂·mean(g·x̂)).
func (o *norm) backward() {
	x, g := o.x.Values, o.y.grad
	add := o.skip != nil && o.skip.claim()
	o.spans(func(from, to int, sum, products, _ []float32) {
		g := g[from:to]
		if o.relu {
			layer.ReluGradient(g, o.y.Values[from:to], g)
		}
		vec.Axpy(1, g, sum)
		vec.MulAdd(products, g, x[from:to])
		if add {
			vec.Axpy(1, g, o.skip.grad[from:to])
		} else if o.skip != nil {
			copy(o.skip.grad[from:to], g)
		}
	})
	means, count := o.means(), float64(o.x.pixels()*o.x.Rows)
	ofG, ofX, offset := make([]float32, o.span), make([]float32, o.x.Stride), make([]float32, o.x.Stride)
	for c, mean := range o.mean {
		sd := math.Sqrt(o.variance[c] + epsilon)
		a, along := float64(o.gain.values[c])/sd, (means[1][c]-mean*means[0][c])/sd
		o.gain.grad[c], o.shift.grad[c] = float32(along*count), float32(means[0][c]*count)
		ofG[c], ofX[c], offset[c] = float32(a), float32(-a*along/sd), float32(a*(along*mean/sd-means[0][c]))
	}
	for n := o.x.Stride; n < o.span; n *= 2 {
		copy(ofG[n:], ofG[:n])
	}
	o.spans(func(from, to int, _, _, room []float32) {
		line(room, x[from:to], ofX, offset, -kernel.Infinity)
		vec.MulAdd(room, g[from:to], ofG[:to-from])
		copy(g[from:to], room)
	})
}

// Keep notes the statistics of the last batch. An exported network normalises
// by the mean of all that were noted.
func (n *Net) Keep() {
	for _, o := range n.norms {
		o.batches++
		for c, mean := range o.mean {
			o.kept[0][c] += (float32(mean) - o.kept[0][c]) / float32(o.batches)
			o.kept[1][c] += (float32(o.variance[c]) - o.kept[1][c]) / float32(o.batches)
		}
	}
}

func (o *norm) export(g *onnx.Graph) {
	inputs := []string{o.x.name}
	for _, values := range [][]float32{o.gain.values, o.shift.values, o.kept[0], o.kept[1]} {
		inputs = append(inputs, g.Floats(values, len(values)))
	}
	o.y.name = g.Node("BatchNormalization", onnx.Attributes{"epsilon": float32(epsilon)}, inputs...)
	if o.skip != nil {
		o.y.name = g.Node("Add", nil, o.y.name, o.skip.name)
	}
	if o.relu {
		o.y.name = g.Node("Relu", nil, o.y.name)
	}
}
