package classify

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize"

	"reefnode/internal/vec"
)

const (
	gpcLimit  = 480 // examples
	gpcTuning = 128 // of those, that the kernel is fitted to
)

// GPC is a Gaussian-process classifier of each class against the rest, in the
// Laplace approximation. They share one rational quadratic kernel, the most
// probable under a log-normal prior.
func GPC(s Space, seed uint64) Learner {
	return func(train []Label) Model {
		rng := rand.New(rand.NewPCG(seed, 0x677063))
		s := s.fitted(train, 2)
		seen := s.examples(train, gpcLimit, rng)
		// Made-up examples lie between their parents, and would pass for smoothness.
		k := tuneQuadratic(thin(seen, gpcTuning, rng))
		return s.model(len(train[0].Shares), fitGPC(k, smote(seen, gpcLimit, rng)).predict)
	}
}

// quadratic is the kernel signal²·(1 + r²/(2·shape·length²))^−shape.
type quadratic struct{ signal, length, shape float64 }

func (q quadratic) between(a, b [][]float32) []float32 {
	k := distances(a, b)
	for i, square := range k {
		k[i] = float32(-q.shape * math.Log1p(float64(square)/(2*q.shape*q.length*q.length)))
	}
	vec.Exp(k, k)
	vec.Affine(k, k, float32(q.signal*q.signal), 0)
	return k
}

func (q quadratic) among(x [][]float32) *mat.SymDense {
	k := mat.NewSymDense(len(x), nil)
	for i, v := range q.between(x, x) {
		k.RawSymmetric().Data[i] = float64(v)
	}
	return k
}

func tuneQuadratic(examples []example) quadratic {
	x := featuresOf(examples)
	at := func(logs []float64) quadratic {
		return quadratic{3 * math.Exp(logs[0]), math.Sqrt(float64(len(x[0]))) * math.Exp(logs[1]), math.Exp(logs[2])}
	}
	cost := func(logs []float64) float64 {
		k, sum := at(logs).among(x), floats.Dot(logs, logs)/2
		for class := range examples[0].shares {
			sum -= approximate(k, examples, class).evidence
		}
		return sum
	}
	best, err := optimize.Minimize(optimize.Problem{Func: cost}, make([]float64, 3), &optimize.Settings{FuncEvaluations: 16}, &optimize.NelderMead{SimplexSize: 0.7})
	if err != nil {
		return at(make([]float64, 3))
	}
	return at(best.X)
}

// laplace is the Gaussian at the mode of one class's latent values f, where a
// share y has the log likelihood y·f − log(1 + eᶠ).
type laplace struct {
	slope, root []float64    // of the log likelihood, and √W for its curvature −W
	b           mat.Cholesky // of I + √W·K·√W
	evidence    float64
}

// approximate finds the mode by Newton's method: f ← K·(I + WK)⁻¹·(Wf + slope).
func approximate(k *mat.SymDense, examples []example, class int) *laplace {
	n := len(examples)
	l := &laplace{slope: make([]float64, n), root: make([]float64, n)}
	f, a, t, b := mat.NewVecDense(n, nil), mat.NewVecDense(n, nil), mat.NewVecDense(n, nil), mat.NewSymDense(n, nil)
	root := mat.NewVecDense(n, l.root)
	for step, last := 0, math.Inf(-1); ; step++ {
		l.evidence = -mat.Dot(a, f) / 2
		for i, e := range examples {
			y, v := float64(e.shares[class]), f.AtVec(i)
			p := logistic(v)
			l.evidence += y*v - math.Log1p(math.Exp(v))
			l.slope[i], l.root[i] = y-p, math.Sqrt(p*(1-p))
			a.SetVec(i, p*(1-p)*v+y-p)
			for j := range i {
				b.SetSym(j, i, l.root[i]*l.root[j]*k.At(j, i))
			}
			b.SetSym(i, i, 1+p*(1-p)*k.At(i, i))
		}
		l.b.Factorize(b) // its eigenvalues are at least 1
		if math.Abs(l.evidence-last) < 1e-3 || step == 30 {
			l.evidence -= l.b.LogDet() / 2
			return l
		}
		last = l.evidence
		t.MulVec(k, a)
		t.MulElemVec(t, root)
		_ = l.b.SolveVecTo(t, t) // it is well conditioned
		t.MulElemVec(t, root)
		a.SubVec(a, t)
		f.MulVec(k, a)
	}
}

// gpc holds, for each class, rows that take a point's covariances k with the
// examples to L⁻¹·√W·k, whose square is the variance explained, and then one
// more row for the mean.
type gpc struct {
	kernel quadratic
	x      [][]float32
	rows   [][]float32
}

func fitGPC(kernel quadratic, examples []example) gpc {
	g := gpc{kernel: kernel, x: featuresOf(examples)}
	k := kernel.among(g.x)
	for class := range examples[0].shares {
		l := approximate(k, examples, class)
		var inverse mat.TriDense
		_ = inverse.InverseTri(l.b.RawU()) // as above
		var rows []float32
		for i := range examples {
			for j, root := range l.root {
				rows = append(rows, float32(inverse.At(j, i)*root))
			}
		}
		for _, slope := range l.slope {
			rows = append(rows, float32(slope))
		}
		g.rows = append(g.rows, rows)
	}
	return g
}

func (g gpc) predict(x [][]float32, into Prediction) {
	n, m := len(g.x), len(x)
	k, v, explained := g.kernel.between(g.x, x), make([]float32, (n+1)*m), make([]float32, m)
	for class, rows := range g.rows {
		clear(v)
		clear(explained)
		vec.Gemm(n+1, m, n, rows, n, k, m, v, m)
		for row := range slices.Chunk(v[:n*m], m) {
			vec.MulAdd(explained, row, row)
		}
		for i, mean := range v[n*m:] {
			// MacKay's approximation to the mean of the logistic of a Gaussian.
			sharpness := 1 / math.Sqrt(1+math.Pi/8*max(0, g.kernel.signal*g.kernel.signal-float64(explained[i])))
			p := logistic(sharpness * float64(mean))
			into.Shares[i*into.Classes+class], into.Variance[i*into.Classes+class] = float32(p)+1e-9, float32(p*(1-p)*(1-sharpness))
		}
	}
	for i := range x {
		shares, _ := into.row(i)
		normalise(shares)
		into.Class[i] = Greatest(shares)
	}
}
