package gp

import (
	"math"
	"slices"
	"sync"

	"reefnode/internal/vec"
)

// AddGains adds, for each point c of a, the information in nats that a sample
// there gives about a sample at each point t of b:
//
//	−½·Σ log(1 − ρ²),  ρ = (k(c, t) − v(c)·v(t)) / √((var c + noise)·(var t + noise))
//
// It is many times quicker than going through [Process.Joint], but is only for
// the product kernel, with one neighbourhood, and a within some ten lengths of
// its first point. Otherwise it does nothing and returns false.
func (p *Process) AddGains(gains []float64, a, b []int, noise float32) bool {
	k, ok := p.kernel.(*Product)
	if !ok || p.root.halves != nil || len(p.inducing) > 0 || len(a) == 0 {
		return false
	}
	w := gainScratch.Get().(*gainer)
	defer gainScratch.Put(w)
	l := p.local(0)
	l.enter(&p.root)
	if !w.place(p.in, k, b, a, l.points) {
		return false
	}
	w.explain(k, &l.white, noise)
	w.multiply(k, gains)
	return true
}

// gainScratch outlives a process, which a refit replaces.
var gainScratch = sync.Pool{New: func() any { return new(gainer) }}

// gainer has a column for each target, then for each candidate, then for each
// observation. With z a point's inputs in lengths of the kernel, its rows are z,
// then −|z|²/2, then v, then 1/(var + noise).
type gainer struct {
	columns                     matrix
	dims, seen                  int
	targets, padded, candidates int
	raw                         matrix // the inputs of gathered
	gathered                    []int
	from                        *float32 // the inputs that they are of
	left, kernel                matrix
	products, totals            []float64
}

// widest bounds |z|²/2 of a candidate, so that expanding |z − z′|² in float32
// loses under 1e-4 of k.
const widest = 100

// place fills the rows of z, about the first candidate, and reports whether the
// candidates lie close enough to it.
func (w *gainer) place(in Inputs, k *Product, targets, candidates, seen []int) bool {
	w.dims, w.seen, w.targets, w.candidates = in.Dims, len(seen), len(targets), len(candidates)
	w.padded = (len(targets) + vec.BellColumns - 1) / vec.BellColumns * vec.BellColumns
	if w.from != &in.Values[0] || !slices.Equal(w.gathered, targets) {
		w.from, w.gathered = &in.Values[0], append(w.gathered[:0], targets...)
		w.raw.zero(in.Dims, w.padded)
		w.raw.gather(in, 0, targets)
	}
	c := &w.columns
	c.shape(in.Dims+2+len(seen), (w.padded+len(candidates)+len(seen)+15)&^15)
	for d := range in.Dims {
		clear(c.row(d)[copy(c.row(d), w.raw.row(d)):])
	}
	c.gather(in, w.padded, candidates)
	c.gather(in, w.padded+len(candidates), seen)
	squares := c.row(in.Dims)
	clear(squares)
	for d := range in.Dims {
		z, length := c.row(d), k.LookLength
		if d < 2 {
			length = k.PlaceLength
		}
		vec.Affine(z, z, 1, -z[w.padded])
		vec.Affine(z, z, float32(1/length), 0)
		vec.MulAdd(squares, z, z)
	}
	vec.Affine(squares, squares, -0.5, 0)
	return slices.Min(squares[w.padded:][:len(candidates)]) > -widest
}

// gather copies the inputs of points into m's columns, from the first given.
func (m *matrix) gather(in Inputs, first int, points []int) {
	for i, point := range points {
		for d, v := range in.Values[point*in.Dims:][:in.Dims] {
			m.data[d*m.cols+first+i] = v
		}
	}
}

// explain fills the rows after z, given the observations' whitening.
func (w *gainer) explain(k *Product, white *matrix, noise float32) {
	c, d, signal := &w.columns, w.dims, float32(k.Signal*k.Signal)
	w.left.shape(w.seen, d+1)
	w.kernel.shape(w.seen, c.cols)
	for i := range w.seen {
		column, row := w.padded+w.candidates+i, w.left.row(i)
		for j := range d {
			row[j] = c.data[j*c.cols+column]
		}
		row[d] = 1
		vec.Affine(w.kernel.row(i), c.row(0), 0, c.row(d)[column])
	}
	w.kernel.add(&w.left, c)
	vec.Exp(w.kernel.data, w.kernel.data)
	vec.Affine(w.kernel.data, w.kernel.data, signal, signal*faintest)
	v := matrix{data: c.data[(d+1)*c.cols:]}
	v.lowerProduct(white, &w.kernel)

	weights := c.row(c.rows - 1)
	clear(weights)
	v.addSquares(weights)
	for j, explained := range weights {
		if explained > signal {
			explained = signal
		}
		weights[j] = 1 / (signal - explained + noise)
	}
	clear(weights[w.targets:w.padded])
}

// multiply takes the product of 1 − ρ² over the targets. A candidate's row has
// its own deviation divided out, and its exponent in base 2.
func (w *gainer) multiply(k *Product, gains []float64) {
	c, d := &w.columns, w.dims
	w.left.shape(w.candidates, c.rows)
	for i := range w.candidates {
		row, column := w.left.row(i), c.data[w.padded+i:]
		scale := vec.Root(column[(c.rows-1)*c.cols])
		for j := range d {
			row[1+j] = math.Log2E * column[j*c.cols]
		}
		row[0] = math.Log2E * (float32(math.Log(k.Signal*k.Signal*float64(scale))) + column[d*c.cols])
		row[1+d] = math.Log2E
		for j := d + 1; j < c.rows-1; j++ {
			row[1+j] = -scale * column[j*c.cols]
		}
	}
	w.products, w.totals = slices.Grow(w.products[:0], w.candidates)[:w.candidates], w.totals[:0]
	for range w.candidates {
		w.totals = append(w.totals, 1)
	}
	for first := 0; first < w.padded; first += vec.BellColumns {
		vec.BellProducts(w.products, w.left.data, d+1, w.seen, c.data[first:], c.cols)
		for i, product := range w.products {
			// Rounding can explain more than all of a variance.
			if product = math.Abs(product); !(product > 1e-280) {
				product = 1e-280
			}
			if w.totals[i] *= product; w.totals[i] < 1e-20 {
				gains[i], w.totals[i] = gains[i]-math.Log(w.totals[i])/2, 1
			}
		}
	}
	for i, total := range w.totals {
		gains[i] -= math.Log(total) / 2
	}
}
