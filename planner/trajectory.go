package planner

import (
	"math"
	"slices"

	"reefnode/site/geo"
)

const (
	ptoDescents = 40
	// ptoEffort is the least weight of the controls, with lengths in sides of the box.
	ptoEffort = 0.002
)

// trajectory is the problem that pto solves. For points x with controls
// u = xᵢ − xᵢ₋₁, it minimises
//
//	J = E(past and x) + effort·Σ|u|²
//
// raising the effort until the path is no longer than the budget.
type trajectory struct {
	*ergodic
	past, phi spectrum
	mass      float64 // of each point
	from      geo.XY
	end       *geo.XY // nil if it is free
	budget    float64 // metres
}

// guess returns a path that sets out on a bearing, and then takes whichever leg
// most lowers E, as smc would.
func (t *trajectory) guess(knots int, bearing float64) []geo.XY {
	path, from, c := make([]geo.XY, knots), t.from, t.past
	leg, ways := min(t.budget, t.size.X+t.size.Y)/float64(knots), 1
	for i := range path {
		least := 0.0
		for way := range ways {
			sin, cos := math.Sincos(bearing + 2*math.Pi*float64(way)/float64(ways))
			at, trial := t.confine(along(from, geo.XY{X: cos, Y: sin}, leg)), c
			t.add(&trial, at, t.mass)
			if e := t.metric(&trial, &t.phi); way == 0 || e < least {
				path[i], least = at, e
			}
		}
		from, ways = path[i], 12
		t.add(&c, from, t.mass)
	}
	return path
}

// confine keeps a point off the box's edges, where every slope vanishes.
func (t *trajectory) confine(p geo.XY) geo.XY {
	within := func(v, lo, size float64) float64 { return max(lo+0.01*size, min(v, lo+0.99*size)) }
	return geo.XY{X: within(p.X, t.corner.X, t.size.X), Y: within(p.Y, t.corner.Y, t.size.Y)}
}

// ergodicity returns E, and sets its gradient unless that is nil.
func (t *trajectory) ergodicity(path, gradient []geo.XY) float64 {
	c := t.past
	for _, at := range path {
		t.add(&c, at, t.mass)
	}
	e := t.metric(&c, &t.phi)
	for i := range gradient {
		gradient[i] = along(geo.XY{}, t.slope(&c, path[i]), t.mass)
	}
	return e
}

// legs calls visit with each control, and the index of the point it leads to.
func (t *trajectory) legs(path []geo.XY, visit func(to int, u geo.XY)) {
	from := t.from
	for i, to := range path {
		visit(i, along(to, from, -1))
		from = to
	}
	if t.end != nil {
		visit(len(path), along(*t.end, from, -1))
	}
}

func (t *trajectory) length(path []geo.XY) (metres float64) {
	t.legs(path, func(_ int, u geo.XY) { metres += math.Sqrt(dot(u, u)) })
	return metres
}

// objective returns J, and sets its gradient unless that is nil.
func (t *trajectory) objective(path, gradient []geo.XY, effort float64) float64 {
	j := t.ergodicity(path, gradient)
	t.legs(path, func(to int, u geo.XY) {
		j += effort * dot(u, u)
		if to < len(gradient) {
			gradient[to] = along(gradient[to], u, 2*effort)
		}
		if to > 0 && gradient != nil {
			gradient[to-1] = along(gradient[to-1], u, -2*effort)
		}
	})
	return j
}

// optimise improves a path: a direction from the linear-quadratic model of J, a
// line search, and a projection onto the paths that can be flown.
func (t *trajectory) optimise(path []geo.XY) []geo.XY {
	n, side := float64(len(path)), max(t.size.X, t.size.Y)
	share := t.mass / (t.past[0][0] + n*t.mass)
	least := ptoEffort * share / (side * side)
	effort, stiffness := 100*least, 4*share/(side*side)
	gradient, trial := make([]geo.XY, len(path)), make([]geo.XY, len(path))
	for range ptoDescents {
		before := t.objective(path, gradient, effort)
		for range 8 {
			t.descent(trial, gradient, stiffness, 2*effort)
			promised := 0.0
			for i, z := range trial {
				trial[i] = t.confine(along(path[i], z, 1))
				promised += dot(gradient[i], along(trial[i], path[i], -1))
			}
			if t.objective(trial, nil, effort) <= before+min(0, 0.1*promised) {
				path, trial, stiffness = trial, path, stiffness*0.7
				break
			}
			stiffness *= 3
		}
		effort = max(least, effort*max(0.7, min(math.Pow(t.length(path)/t.budget, 2), 2)))
	}
	return t.shorten(path)
}

// descent sets z to minimise Σ gradient·z + ½q·|z|² + ½r·|zᵢ − zᵢ₋₁|². For a
// vehicle that goes where it is told, the Riccati sweep is this tridiagonal solve.
func (t *trajectory) descent(z, gradient []geo.XY, q, r float64) {
	var ratios [ptoKnots]float64
	var previous geo.XY
	ratio := 0.0
	for i, g := range gradient {
		pivot := q + 2*r - r*ratio
		if i == len(z)-1 && t.end == nil {
			pivot -= r
		}
		ratio, previous = r/pivot, geo.XY{X: (r*previous.X - g.X) / pivot, Y: (r*previous.Y - g.Y) / pivot}
		ratios[i], z[i] = ratio, previous
	}
	for i := len(z) - 2; i >= 0; i-- {
		z[i] = along(z[i], z[i+1], ratios[i])
	}
}

// shorten draws a path toward the direct one until the budget covers it. Length
// is convex, so the blend is no longer than the blend of their lengths.
func (t *trajectory) shorten(path []geo.XY) []geo.XY {
	length, way := t.length(path), geo.XY{}
	if t.end != nil {
		way = along(*t.end, t.from, -1)
	}
	direct := math.Sqrt(dot(way, way))
	if length <= max(t.budget, direct) {
		return path
	}
	keep := max(0, (t.budget-direct)/(length-direct))
	path = slices.Clone(path)
	for i, at := range path {
		base := along(t.from, way, float64(i+1)/float64(len(path)+1))
		path[i] = along(base, along(at, base, -1), keep)
	}
	return path
}
