package photos

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/optimize"

	"reefnode/internal/vec"
	"reefnode/models/internal/layer"
	"reefnode/models/onnx"
)

// regression is the labelled tiles of some photos, ready to be fitted. Classes
// run down its matrices and tiles along them, which is the long way for Gemm.
type regression struct {
	classes, tiles, width int       // width counts the features and a last 1
	mean, sd              []float32 // that the features were standardised by
	x, xT                 []float32 // tiles × width, and transposed
	counts                []float32 // classes × tiles, summing to 1

	weights              []float64 // classes × width, as last fitted
	w, z, odds, gradient []float32 // scratch
}

func newRegression(examples []*example, view int) *regression {
	r := &regression{classes: len(examples[0].cover), width: examples[0].views[view].Width + 1}
	var byTile []float32
	for _, e := range examples {
		rowOf := map[int]int{}
		for _, m := range e.marks {
			if _, seen := rowOf[m.tile]; !seen {
				rowOf[m.tile], r.tiles = r.tiles, r.tiles+1
				r.x = append(append(r.x, e.views[view].Row(m.tile)...), 1)
				byTile = append(byTile, make([]float32, r.classes)...)
			}
			// Each photo counts alike, however many points it has.
			byTile[rowOf[m.tile]*r.classes+m.class] += 1 / float32(len(e.marks)*len(examples))
		}
	}
	r.counts = layer.Transpose(make([]float32, len(byTile)), byTile, r.classes)
	r.xT = layer.Transpose(make([]float32, len(r.x)), r.x, r.width)
	for feature := range slices.Chunk(r.xT[:len(r.xT)-r.tiles], r.tiles) {
		mean, sd := standardise(feature)
		r.mean, r.sd = append(r.mean, mean), append(r.sd, sd)
	}
	layer.Transpose(r.x, r.xT, r.tiles)
	r.weights, r.w, r.gradient = make([]float64, r.classes*r.width), make([]float32, r.classes*r.width), make([]float32, r.classes*r.width)
	r.z, r.odds = make([]float32, len(r.counts)), make([]float32, len(r.counts))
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
	n := r.tiles
	for i, w := range weights {
		r.w[i] = float32(w)
	}
	clear(r.z)
	vec.Gemm(r.classes, n, r.width, r.w, r.width, r.xT, n, r.z, n)
	for t := range n {
		top := r.z[t]
		for i := t + n; i < len(r.z); i += n {
			top = max(top, r.z[i])
		}
		for i := t; i < len(r.z); i += n {
			r.z[i] -= top
		}
	}
	vec.Exp(r.odds, r.z)
	for t := range n {
		var sum, count, hit float32
		for i := t; i < len(r.z); i += n {
			sum, count, hit = sum+r.odds[i], count+r.counts[i], hit+r.counts[i]*r.z[i]
		}
		loss += float64(count)*math.Log(float64(sum)) - float64(hit)
		for i := t; i < len(r.z); i += n {
			r.z[i] = r.odds[i]*(count/sum) - r.counts[i]
		}
	}
	clear(r.gradient)
	vec.Gemm(r.classes, r.width, n, r.z, n, r.x, r.width, r.gradient, r.width)
	for i, w := range weights {
		if gradient[i] = float64(r.gradient[i]); i%r.width < r.width-1 {
			loss, gradient[i] = loss+penalty/2*w*w, gradient[i]+penalty*w
		}
	}
	return loss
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
