package photos

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/optimize"

	"reefnode/internal/vec"
	"reefnode/models/internal/kernel"
	"reefnode/models/internal/layer"
	"reefnode/models/onnx"
	"reefnode/site"
)

// blockTiles are few enough that every pass over their classes finds them in the cache.
const blockTiles = 256

// regression is the labelled tiles of some photos, ready to be fitted.
type regression struct {
	classes, width int       // width counts the features and a last 1
	mean, sd       []float32 // that the features were standardised by
	blocks         []block

	weights        []float64 // classes × width, as last fitted
	w, z, gradient []float32 // scratch
}

// block is some tiles. They run along its matrices and the classes down them,
// which is the long way for the kernels.
type block struct {
	x, xT          []float32 // tiles × width, and transposed
	counts, totals []float32 // classes × tiles, summing to 1 over all blocks; and by tile
}

func newRegression(examples []*example, view int) *regression {
	r := &regression{classes: len(examples[0].cover), width: examples[0].views[view].Width + 1}
	var x, counts, totals []float32
	for _, e := range examples {
		rowOf := map[int]int{}
		for _, m := range e.marks {
			if _, seen := rowOf[m.tile]; !seen {
				rowOf[m.tile], totals = len(totals), append(totals, 0)
				x, counts = append(append(x, e.views[view].Row(m.tile)...), 1), append(counts, make([]float32, r.classes)...)
			}
			// Each photo counts alike, however many points it has.
			share := 1 / float32(len(e.marks)*len(examples))
			counts[rowOf[m.tile]*r.classes+m.class] += share
			totals[rowOf[m.tile]] += share
		}
	}
	xT := layer.Transpose(make([]float32, len(x)), x, r.width)
	for feature := range slices.Chunk(xT[:len(xT)-len(totals)], len(totals)) {
		mean, sd := standardise(feature)
		r.mean, r.sd = append(r.mean, mean), append(r.sd, sd)
	}
	layer.Transpose(x, xT, len(totals))
	for from := 0; from < len(totals); from += blockTiles {
		to := min(from+blockTiles, len(totals))
		b := block{x: x[from*r.width : to*r.width], totals: totals[from:to]}
		b.xT = layer.Transpose(xT[from*r.width:], b.x, r.width)
		b.counts = layer.Transpose(make([]float32, (to-from)*r.classes), counts[from*r.classes:to*r.classes], r.classes)
		r.blocks = append(r.blocks, b)
	}
	r.weights, r.w, r.gradient = make([]float64, r.classes*r.width), make([]float32, r.classes*r.width), make([]float32, r.classes*r.width)
	r.z = make([]float32, r.classes*blockTiles)
	return r
}

// standardise gives values mean 0 and variance 1. One that hardly varies becomes 0.
func standardise(values []float32) (mean, sd float32) {
	var sum, squares float64
	for _, v := range values {
		sum, squares = sum+float64(v), squares+float64(v)*float64(v)
	}
	m := sum / float64(len(values))
	s := math.Sqrt(max(0, squares/float64(len(values))-m*m))
	if s <= 1e-4*math.Abs(m)+1e-9 {
		s = math.Inf(1)
	}
	vec.Affine(values, values, float32(1/s), float32(-m/s))
	return float32(m), float32(s)
}

// loss writes the gradient of, and returns,
//
//	−Σ counts·ln softmax(W·x) + penalty/2·‖W‖²
//
// where the last column of W, the intercepts, goes free.
func (r *regression) loss(gradient, weights []float64, penalty float64) (loss float64) {
	for i, w := range weights {
		r.w[i] = float32(w)
	}
	clear(r.gradient)
	for _, b := range r.blocks {
		n, z := len(b.totals), r.z[:len(b.counts)]
		clear(z)
		vec.Gemm(r.classes, n, r.width, r.w, r.width, b.xT, n, z, n)
		loss += b.crossEntropy(z)
		vec.Gemm(r.classes, r.width, n, z, n, b.x, r.width, r.gradient, r.width)
	}
	for i, w := range weights {
		if gradient[i] = float64(r.gradient[i]); i%r.width < r.width-1 {
			loss, gradient[i] = loss+penalty/2*w*w, gradient[i]+penalty*w
		}
	}
	return loss
}

// crossEntropy returns −Σ counts·ln softmax(z), and turns z into its gradient.
func (b *block) crossEntropy(z []float32) float64 {
	var room [3][blockTiles]float32
	n := len(b.totals)
	top, sums, spare := room[0][:n], room[1][:n], room[2][:n]
	var taps [site.MaxClasses]kernel.Tap
	for class := range len(z) / n {
		taps[class].In = int32(class * n)
	}
	largest := kernel.Window{In: z, Out: top, Start: z, Taps: taps[:len(z)/n], Pixels: 1, Channels: n, Low: -kernel.Infinity, High: kernel.Infinity}
	largest.Run()
	kernel.Subtract.Rows(z, z, top)
	hits := vec.Dot(b.counts, z)
	vec.Exp(z, z)
	for class := range slices.Chunk(z, n) {
		vec.Axpy(1, class, sums)
	}
	kernel.Divide.Rows(spare, b.totals, sums)
	kernel.Multiply.Rows(z, z, spare)
	vec.Axpy(-1, b.counts, z)
	// A sum is at most the number of classes, so its 8th root r is under 2, and
	// its logarithm is 8·2·atanh((r − 1)/(r + 1)).
	for range 3 {
		vec.Sqrt(sums, sums)
	}
	vec.Affine(spare, sums, 1, 1)
	vec.Affine(sums, sums, 1, -1)
	kernel.Divide.Rows(sums, sums, spare)
	kernel.TwiceAtanh.Run(sums, sums)
	return 8*float64(vec.Dot(b.totals, sums)) - float64(hits)
}

// fit starts from the last fit, and returns a layer that takes plain features.
func (r *regression) fit(penalty float64) onnx.Layer {
	// The optimiser asks for the value and then the gradient, which come together.
	at, gradient, value := []float64(nil), make([]float64, len(r.weights)), 0.0
	evaluate := func(w []float64) float64 {
		if !slices.Equal(w, at) {
			at, value = append(at[:0], w...), r.loss(gradient, w, penalty)
		}
		return value
	}
	problem := optimize.Problem{Func: evaluate, Grad: func(g, w []float64) { evaluate(w); copy(g, gradient) }}
	// A line search that fails has met float32's rounding, and its best point stands.
	if best, _ := optimize.Minimize(problem, r.weights, &optimize.Settings{GradientThreshold: 5e-4, MajorIterations: 100}, &optimize.LBFGS{}); best != nil {
		r.weights = best.X
	}
	head := onnx.Layer{In: r.width - 1, Out: r.classes, Activation: "Softmax"}
	head.Weights = make([]float32, head.In*head.Out)
	for class := range r.classes {
		w := r.weights[class*r.width:]
		bias := w[head.In]
		for j, sd := range r.sd {
			head.Weights[j*head.Out+class] = float32(w[j]) / sd
			bias -= w[j] * float64(r.mean[j]/sd)
		}
		head.Bias = append(head.Bias, float32(bias))
	}
	return head
}

// cover is what a model with this head gives for a photo's tiles.
func cover(head onnx.Layer, features []float32) []float64 {
	tiles := len(features) / head.In
	each := make([]float32, tiles*head.Out)
	layer.Dense(each, features, head.Weights, head.Bias)
	layer.Softmax(each, each, head.Out)
	shares := make([]float64, head.Out)
	for i, p := range each {
		shares[i%head.Out] += float64(p) / float64(tiles)
	}
	return shares
}
