package gp

import (
	"slices"

	"reefnode/internal/vec"
)

// Joint is the posterior covariance between two lists of points.
type Joint struct {
	Covariance []float32 // a row for each point of the first list
	// The variances of the first list and of the second.
	VarianceA, VarianceB []float32
}

// described holds, a column for each point, what its covariances are made of.
type described struct {
	phi, v, global matrix    // global is root·φ̃
	kept           []float32 // the residual's posterior deviation over its prior one
	variance       []float32
}

// Joint returns the covariance between each point of a and each of b.
//
// Once the observations outgrow one neighbourhood, none speaks for every pair,
// so the residuals keep their prior correlation, scaled to the deviations left.
// That is a true covariance, as a patchwork of neighbourhoods would not be, and
// a search for the best set of samples would find where the patchwork fails.
func (p *Process) Joint(a, b []int) Joint {
	p.weights.solve()
	da := p.describe(a)
	db := da
	if !slices.Equal(a, b) {
		db = p.describe(b)
	}
	l := p.local(0)
	all := make([]float32, len(a)*len(b))
	// A strip of rows at a time stays in the cache, and needs little scratch space.
	for top := 0; top < len(a); top += stripWidth {
		rows := min(stripWidth, len(a)-top)
		out := matrix{data: all[top*len(b):][:rows*len(b)]}
		l.pairs.cross(&out, p.kernel, a[top:top+rows], b)
		l.t.transposedColumns(&da.phi, top, rows, -1)
		out.add(&l.t, &db.phi)
		if len(p.index) <= p.capacity {
			l.t.transposedColumns(&da.v, top, rows, -1)
			out.add(&l.t, &db.v)
		} else {
			for i, kept := range da.kept[top : top+rows] {
				row := out.row(i)
				for j, other := range db.kept {
					row[j] *= kept * other
				}
			}
		}
		l.t.transposedColumns(&da.global, top, rows, 1)
		out.add(&l.t, &db.global)
	}
	return Joint{all, da.variance, db.variance}
}

func (p *Process) describe(points []int) *described {
	n := len(points)
	d := &described{kept: make([]float32, n), variance: make([]float32, n)}
	d.phi.zero(len(p.inducing), n)
	d.global.zero(len(p.inducing), n)
	d.v.zero(min(p.capacity, len(p.index)), n)
	l := p.local(0)
	var s strip
	for _, pa := range p.patches(&p.root, points, everySlot(n)) {
		l.survey(&pa, points, func(slots []int32, points []int) {
			l.evaluate(&s, points)
			l.t.lowerProduct(&p.weights.root, &s.reduced)
			d.phi.scatter(&l.phi, slots)
			d.v.scatter(&l.v, slots)
			d.global.scatter(&l.t, slots)
			var explained [stripWidth]float32
			l.v.addSquares(explained[:len(slots)])
			for i, slot := range slots {
				d.variance[slot] = s.variance[i]
				d.kept[slot] = vec.Root(s.variance[i] / (s.variance[i] + explained[i] + 1e-12))
			}
		})
	}
	d.global.addSquares(d.variance)
	return d
}

// scatter copies the columns of a to m's columns at slots.
func (m *matrix) scatter(a *matrix, slots []int32) {
	for i := range a.rows {
		row := m.row(i)
		for j, v := range a.row(i) {
			row[slots[j]] = v
		}
	}
}
