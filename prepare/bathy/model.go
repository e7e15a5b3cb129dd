package bathy

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"reefnode/internal/vec"
)

// The Gaussian process from features x to y = ln(1 + depth):
//
//	k = level² + slope²·x·x′ + bend²·exp(−|x − x′|² / 2ℓ²),  plus noise²
//
// Its linear part is Lyzenga's log-linear fit. The scales need only be about
// right, as cross-validation sets the size of the error.
const (
	level, slope, bend, noise = 1, 0.5, 0.4, 0.15
	lengthSquared             = 0.33 // ℓ², for each feature
	mostAnchors               = 96
	jitter                    = 1e-3 // keeps the inverse within float32's reach
)

// model is that process, with its bell carried by a few anchors. With the basis
// b = (k(x, anchors), x, 1),
//
//	mean = b·weights,  variance = bend² + noise² + bᵀ·gain·b
type model struct {
	anchors [][]float32 // a row for each feature
	centre  []float32
	offset  float64
	weights []float32
	gain    []float32

	basis, product, step []float32
}

func fit(points []point) *model {
	m := &model{centre: make([]float32, len(points[0].x))}
	for _, p := range points {
		vec.Axpy(1/float32(len(points)), p.x, m.centre)
		m.offset += p.mean / float64(len(points))
	}
	anchors := m.chooseAnchors(points)
	count, size := len(anchors), len(anchors)+len(m.centre)+1
	row := make([]float32, size)

	prior, precision := mat.NewSymDense(count, nil), mat.NewSymDense(size, nil)
	for i, x := range anchors {
		m.expand(row, x)
		row[i] += jitter * bend * bend
		for j := range i + 1 {
			prior.SetSym(i, j, float64(row[j]))
			precision.SetSym(i, j, float64(row[j]))
		}
	}
	for i := count; i < size-1; i++ {
		precision.SetSym(i, i, 1/(slope*slope))
	}
	precision.SetSym(size-1, size-1, 1/(level*level))
	b, moments := mat.NewVecDense(size, nil), mat.NewVecDense(size, nil)
	for _, p := range points {
		m.expand(row, p.x)
		for i, v := range row {
			b.SetVec(i, float64(v))
		}
		precision.SymRankOne(precision, 1/(noise*noise), b)
		moments.AddScaledVec(moments, (p.mean-m.offset)/(noise*noise), b)
	}
	posterior, explained := inverse(precision), inverse(prior)
	b.MulVec(posterior, moments)
	for i := range size {
		m.weights = append(m.weights, float32(b.AtVec(i)))
		for j := range size {
			v := posterior.At(i, j)
			if i < count && j < count {
				v -= explained.At(i, j)
			}
			m.gain = append(m.gain, float32(v))
		}
	}
	return m
}

// inverse takes a matrix that is positive definite by construction.
func inverse(a *mat.SymDense) *mat.SymDense {
	var factor mat.Cholesky
	var out mat.SymDense
	factor.Factorize(a)
	_ = factor.InverseTo(&out) // it only warns of a poor condition
	return &out
}

// chooseAnchors takes again and again the point furthest from those taken.
func (m *model) chooseAnchors(points []point) (anchors [][]float32) {
	m.anchors = make([][]float32, len(m.centre))
	nearest := slices.Repeat([]float32{math.MaxFloat32}, len(points))
	for next := 0; len(anchors) < mostAnchors && nearest[next] > 0.01; next = slices.Index(nearest, slices.Max(nearest)) {
		x := points[next].x
		anchors = append(anchors, x)
		for j, v := range x {
			m.anchors[j] = append(m.anchors[j], v)
		}
		for i, p := range points {
			var square float32
			for j, v := range p.x {
				square += (v - x[j]) * (v - x[j])
			}
			nearest[i] = min(nearest[i], square)
		}
	}
	m.step = make([]float32, len(anchors))
	return anchors
}

// expand writes x's basis to dst.
func (m *model) expand(dst, x []float32) {
	bell := dst[:len(m.step)]
	clear(bell)
	for j, v := range x {
		vec.Affine(m.step, m.anchors[j], 1, -v)
		vec.MulAdd(bell, m.step, m.step)
		dst[len(bell)+j] = v - m.centre[j]
	}
	vec.Affine(bell, bell, -1/(2*lengthSquared*float32(len(x))), float32(math.Log(bend*bend)))
	vec.Exp(bell, bell)
	dst[len(dst)-1] = 1
}

// predict gives the distribution of y for each set of features in x.
func (m *model) predict(x []float32, give func(i int, mean, sd float64)) {
	n, size := len(x)/len(m.centre), len(m.weights)
	if n == 0 {
		return
	}
	m.basis, m.product = slices.Grow(m.basis[:0], n*size)[:n*size], slices.Grow(m.product[:0], n*size)[:n*size]
	for i := range n {
		m.expand(m.basis[i*size:][:size], x[i*len(m.centre):][:len(m.centre)])
	}
	clear(m.product)
	vec.Gemm(n, size, size, m.basis, size, m.gain, size, m.product, size)
	for i := range n {
		b := m.basis[i*size:][:size]
		variance := max(0, bend*bend+float64(vec.Dot(b, m.product[i*size:][:size]))) + noise*noise
		give(i, m.offset+float64(vec.Dot(b, m.weights)), math.Sqrt(variance))
	}
}
