package gp

import (
	"slices"

	"reefnode/internal/vec"
)

// Watch keeps the posterior at a list of points up to date, at the price of
// holding one float32 per inducing point for each. After a new observation it
// redoes only the neighbourhoods that changed. Elsewhere just the weights have
// moved, and their covariance by a change of low rank, which one pass applies.
type Watch struct {
	p       *Process
	points  []int
	patches []patch
	out     *Prediction
	chain   *chain // does the work instead, while the process is exact and has no inducing points

	// The weights' covariance that the strips' variances stand on.
	applied matrix
	// A row for each output, of the weights' mean, then one for each term
	// ±u·uᵀ of the change in their covariance.
	change matrix
	signs  []float32
}

// Watch starts watching points.
func (p *Process) Watch(points []int) *Watch {
	w := &Watch{p: p, points: points, patches: p.patches(&p.root, points, everySlot(len(points))), out: p.newPrediction(len(points))}
	if len(p.inducing) == 0 {
		w.chain = newChain(p, points)
	}
	w.applied.zero(len(p.inducing), len(p.inducing))
	return w
}

// Predict returns what [Process.Predict] would, to within rounding, in storage
// that the next call reuses.
func (w *Watch) Predict() *Prediction {
	p := w.p
	if w.chain != nil && len(p.points) <= p.capacity {
		w.chain.predict(p, w.points, w.out)
		return w.out
	}
	w.chain = nil
	p.weights.solve()
	l := p.local(0)
	w.factorChange(l)
	for i := 0; i < len(w.patches); i++ {
		if old := w.patches[i]; old.leaf.halves != nil {
			parts := p.patches(old.leaf, w.points, old.slots)
			w.patches[i] = parts[0]
			w.patches = append(w.patches, parts[1:]...)
		}
		pa := &w.patches[i]
		if pa.strips == nil {
			pa.strips, pa.version = make([]strip, (len(pa.slots)+stripWidth-1)/stripWidth), -1
		}
		strips := pa.strips
		if pa.version == pa.leaf.version {
			for slots := range slices.Chunk(pa.slots, stripWidth) {
				w.shift(l, &strips[0], slots)
				strips = strips[1:]
			}
			continue
		}
		pa.version = pa.leaf.version
		l.survey(pa, w.points, func(slots []int32, points []int) {
			l.evaluate(&strips[0], points)
			l.complete(&strips[0], slots, w.out)
			strips = strips[1:]
		})
	}
	return w.out
}

// factorChange writes what has happened to the weights' covariance as a short
// sum of terms ±u·uᵀ. What is too small to matter is left to a later call.
func (w *Watch) factorChange(l *local) {
	const negligible = 1e-5
	weights := &w.p.weights
	m := weights.root.rows
	rest := &l.k
	rest.scaled(&w.applied, -1)
	l.t.transposed(&weights.root, 1)
	rest.add(&l.t, &weights.root)
	w.change.scaled(&weights.mean, 1)
	w.signs = w.signs[:0]
	// Each term clears the row and column of the largest diagonal entry. An
	// observation only ever shrinks the covariance, or replaces one that did.
	for range m {
		pivot, size := 0, float32(0)
		for i := range m {
			if v := rest.row(i)[i]; max(v, -v) > max(size, -size) {
				pivot, size = i, v
			}
		}
		if max(size, -size) < negligible {
			return
		}
		sign := size / max(size, -size)
		w.change.data = append(w.change.data, rest.row(pivot)...)
		w.change.rows++
		u := w.change.row(w.change.rows - 1)
		vec.Affine(u, u, 1/vec.Root(sign*size), 0)
		w.signs = append(w.signs, sign)
		for i, v := range u {
			vec.Axpy(-sign*v, u, rest.row(i))
			vec.Axpy(sign*v, u, w.applied.row(i))
		}
	}
}

// shift brings a strip whose neighbourhood is unchanged up to date.
func (w *Watch) shift(l *local, s *strip, slots []int32) {
	l.y.zero(w.change.rows, len(slots))
	copy(l.y.data, s.mean.data)
	l.y.add(&w.change, &s.reduced)
	l.t.shape(1, len(slots))
	for i, sign := range w.signs {
		term := l.y.row(s.mean.rows + i)
		vec.Affine(l.t.data, term, sign, 0)
		vec.MulAdd(s.variance, l.t.data, term)
	}
	w.out.store(slots, l.y.data, s.variance)
}
