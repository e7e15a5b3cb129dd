package classify

import (
	"math"
	"math/rand/v2"
	"slices"

	"reefnode/internal/vec"
	"reefnode/models/internal/layer"
)

const (
	bnnLimit = 20000 // examples
	bnnSteps = 1500
	bnnBatch = 64
	bnnDraws = 24 // networks that a prediction averages
	// A posterior with no correlations pays too dearly for each weight that it
	// uses, and at full price learns nothing from a few hundred labels.
	bnnTemper = 0.05
)

// BNN is a Bayesian network with hidden layers of 64, 32 and 8 SiLU units,
// fitted to the shares by Bayes by Backprop. Each weight has an independent
// Gaussian posterior, and a prior of variance 2/inputs.
func BNN(s Space, seed uint64) Learner {
	return func(train []Label) Model {
		rng := rand.New(rand.NewPCG(seed, 0x626e6e))
		s := s.fitted(train, 2)
		seen := s.examples(train, bnnLimit, rng)
		classes := len(train[0].Shares)
		net := network{s.Dims, 64, 32, 8, classes}
		draws := net.fit(smote(seen, bnnLimit, rng), len(seen), rng)
		return s.model(classes, func(x [][]float32, into Prediction) {
			var p pass
			flat := slices.Concat(x...)
			for _, weights := range draws {
				shares := net.forward(&p, weights, flat)
				vec.Axpy(1.0/bnnDraws, shares, into.Shares)
				vec.MulAdd(into.Variance, shares, shares)
			}
			vec.Affine(into.Variance, into.Variance, 1.0/bnnDraws, 0)
			into.centre()
		})
	}
}

// network is the width of each layer, from the input on. Its weights are in one
// slice: each layer's matrix, then its bias.
type network []int

// pass is what each layer was given, and the slope of the activation that gave it.
type pass struct{ inputs, slopes [5][]float32 }

func (n network) split(weights []float32, l int) (matrix, bias []float32) {
	for i := range l {
		weights = weights[(n[i]+1)*n[i+1]:]
	}
	return weights[:n[l]*n[l+1]], weights[n[l]*n[l+1]:][:n[l+1]]
}

func sized(buffer *[]float32, n int) []float32 {
	*buffer = slices.Grow((*buffer)[:0], n)[:n]
	return *buffer
}

// forward returns the shares for the rows of x.
func (n network) forward(p *pass, weights, x []float32) []float32 {
	p.inputs[0] = x
	for l := 0; ; l++ {
		y := sized(&p.inputs[l+1], len(x)/n[0]*n[l+1])
		matrix, bias := n.split(weights, l)
		if layer.Dense(y, p.inputs[l], matrix, bias); l == len(n)-2 {
			layer.Softmax(y, y, len(bias))
			return y
		}
		slope := sized(&p.slopes[l+1], len(y))
		vec.Affine(slope, y, -1, 0)
		vec.Exp(slope, slope)
		for i, e := range slope {
			gate := 1 / (1 + e)
			y[i] *= gate
			slope[i] = gate + y[i]*(1-gate)
		}
	}
}

// gradient sets grad to that of the mean cross-entropy of the rows of x.
func (n network) gradient(p *pass, grad, weights, x, shares []float32) {
	rows := len(x) / n[0]
	delta := n.forward(p, weights, x)
	vec.Axpy(-1, shares, delta)
	vec.Affine(delta, delta, 1/float32(rows), 0)
	clear(grad)
	var turned []float32
	for l := len(n) - 2; ; l-- {
		in, out := n[l], n[l+1]
		byMatrix, byBias := n.split(grad, l)
		vec.Gemm(in, out, rows, layer.Transpose(sized(&turned, rows*in), p.inputs[l], in), rows, delta, out, byMatrix, out)
		for row := range slices.Chunk(delta, out) {
			vec.Axpy(1, row, byBias)
		}
		if l == 0 {
			return
		}
		matrix, _ := n.split(weights, l)
		below := p.inputs[l]
		clear(below)
		vec.Gemm(rows, in, out, delta, out, layer.Transpose(sized(&turned, in*out), matrix, out), in, below, in)
		for i, slope := range p.slopes[l] {
			below[i] *= slope
		}
		delta = below
	}
}

// fit returns draws from the posterior, given examples that are worth count
// observations. With w = μ + σ·ε and a prior deviation s, it descends
//
//	cross-entropy + temper/count·Σ (log(s/σ) + (σ² + μ²)/2s²)
func (n network) fit(examples []example, count int, rng *rand.Rand) [][]float32 {
	var prior []float32
	for l := range len(n) - 1 {
		prior = append(prior, slices.Repeat([]float32{2 / float32(n[l])}, (n[l]+1)*n[l+1])...)
	}
	size, price := len(prior), bnnTemper/float32(count)
	params, grad := make([]float32, 2*size), make([]float32, 2*size)
	mean, logSD, sd, weights := params[:size], params[size:], make([]float32, size), make([]float32, size)
	for i, variance := range prior {
		mean[i], logSD[i] = float32(rng.NormFloat64()*math.Sqrt(float64(variance)/2)), float32(math.Log(float64(variance))/2-2)
	}
	// A window at random on one long run of noise is far cheaper than new noise.
	noise := make([]float32, 16*size)
	for i := range noise {
		noise[i] = float32(rng.NormFloat64())
	}
	draw := func() {
		vec.Exp(sd, logSD)
		copy(weights, mean)
		vec.MulAdd(weights, sd, noise[rng.IntN(len(noise)-size):][:size])
	}
	adam := layer.NewAdam(len(params), 0)
	var p pass
	var x, shares []float32
	for step := range bnnSteps {
		x, shares = x[:0], shares[:0]
		for range bnnBatch {
			e := examples[rng.IntN(len(examples))]
			x, shares = append(x, e.x...), append(shares, e.shares...)
		}
		draw()
		n.gradient(&p, grad[:size], weights, x, shares)
		for i, variance := range prior {
			grad[size+i] = grad[i]*(weights[i]-mean[i]) + price*(sd[i]*sd[i]/variance-1)
			grad[i] += price * mean[i] / variance
		}
		adam.Step(params, grad, 0.01*(1-float64(step)/bnnSteps))
	}
	draws := make([][]float32, bnnDraws)
	for i := range draws {
		draw()
		draws[i] = slices.Clone(weights)
	}
	return draws
}
