package planner

import (
	"math"

	"reefnode/estimator"
	"reefnode/site/geo"
)

const (
	mostWaves  = 20   // cosines along a side of the box
	probeCount = 1000 // stations that stand for the entropy map
	// The map is entropy to this power, which brings out its small contrasts.
	sharpness = 3
	// Mathew and Mezić have 3/2. Fine scales matter more here, as a sample tells
	// of little beyond its own surroundings.
	smoothness = 0.5
	// With a recovery point, the map leaves out stations that take over this share
	// of the spare budget to visit: a survey could only go there and back.
	slackShare = 0.6
)

// spectrum is a distribution over the box, as its coefficients on the basis
// cos(iπx/width)·cos(jπy/height).
type spectrum [mostWaves][mostWaves]float64

// ergodic measures how far the time that a path spends in each place is from
// the entropy map (Mathew and Mezić, 2011). For their spectra c and φ,
//
//	E = Σ Λ·(c − φ)²,  Λ = (1 + |k|²)^−smoothness / (mean square of the basis function)
//
// The map covers the stations that the survey could reach.
type ergodic struct {
	harmonics int // cosines along each side of the box

	stops   []stop
	probes  []int
	corner  geo.XY // south-west
	size    geo.XY
	weights spectrum // Λ
}

// newErgodic takes the stations up to out metres from the start.
func newErgodic(p *Planner, start int, out float64, harmonics int) *ergodic {
	budget := p.reach(p.options.Budget)
	if p.home != nil {
		budget = slackShare*budget + (1-slackShare)*p.home.to(start)
	}
	g, e := p.site.Grid, &ergodic{harmonics: harmonics, stops: p.inReach(start, out, budget)}
	e.probes = estimator.Thin(stationsOf(e.stops), probeCount)
	lo, hi := p.options.Start, p.options.Start
	for _, c := range e.stops {
		at := g.Centre(c.station)
		lo, hi = geo.XY{X: min(lo.X, at.X), Y: min(lo.Y, at.Y)}, geo.XY{X: max(hi.X, at.X), Y: max(hi.Y, at.Y)}
	}
	e.frame(geo.XY{X: lo.X - g.Cell/2, Y: lo.Y - g.Cell/2}, geo.XY{X: hi.X - lo.X + g.Cell, Y: hi.Y - lo.Y + g.Cell})
	return e
}

// frame sets the box. Wavenumbers count half-waves along its longer side.
func (e *ergodic) frame(corner, size geo.XY) {
	e.corner, e.size = corner, size
	side := max(size.X, size.Y)
	for i := range e.harmonics {
		for j := range e.harmonics {
			kx, ky := float64(i)*side/size.X, float64(j)*side/size.Y
			e.weights[i][j] = math.Pow(1+kx*kx+ky*ky, -smoothness) * float64((1+min(i, 1))*(1+min(j, 1)))
		}
	}
}

// waves returns cos(kπt/length) for each k, and its derivative by t.
func (e *ergodic) waves(t, length float64) (values, slopes [mostWaves]float64) {
	sin1, cos1 := math.Sincos(math.Pi * t / length)
	sin, cos := 0.0, 1.0
	for k := range e.harmonics {
		values[k], slopes[k] = cos, -float64(k)*math.Pi/length*sin
		sin, cos = sin*cos1+cos*sin1, cos*cos1-sin*sin1
	}
	return values, slopes
}

// add puts a mass at a point.
func (e *ergodic) add(c *spectrum, at geo.XY, mass float64) {
	xs, _ := e.waves(at.X-e.corner.X, e.size.X)
	ys, _ := e.waves(at.Y-e.corner.Y, e.size.Y)
	for i := range e.harmonics {
		row, x := &c[i], mass*xs[i]
		for j := range row[:e.harmonics] {
			row[j] += x * ys[j]
		}
	}
}

// addLeg adds what is sensed on the way to a station: a unit of mass there, or
// with continuous sampling a unit for every metre.
func (e *ergodic) addLeg(s *search, c *spectrum, from, to geo.XY) {
	if s.options.Stops > 0 {
		e.add(c, to, 1)
		return
	}
	length := from.Distance(to)
	pieces := math.Ceil(length * 2 * float64(e.harmonics) / max(e.size.X, e.size.Y))
	for i := 0.5; i < pieces; i++ {
		e.add(c, along(from, Heading(from, to), length*i/pieces), length/pieces)
	}
}

// past returns the spectrum of the survey so far, taking its legs as straight.
// Its first coefficient is its mass.
func (e *ergodic) past(s *search) (c spectrum) {
	from := s.options.Start
	for _, station := range s.Visited {
		to := s.site.Grid.Centre(station)
		e.addLeg(s, &c, from, to)
		from = to
	}
	return c
}

// entropyMap returns φ, of unit mass.
func (e *ergodic) entropyMap(s *search) (phi spectrum) {
	if len(e.probes) == 0 {
		return phi
	}
	density, total := entropies(s.foresee(e.probes, nil)), 0.0
	for i, h := range density {
		density[i] = math.Pow(h, sharpness) + 1e-12
		total += density[i]
	}
	for i, cell := range e.probes {
		e.add(&phi, s.site.Grid.Centre(cell), density[i]/total)
	}
	return phi
}

// metric returns E for a path's spectrum of any mass, and leaves in c the
// derivative of E by each coefficient, with the mass held.
func (e *ergodic) metric(c, phi *spectrum) float64 {
	sum, scale := 0.0, 1/c[0][0]
	for i := range e.harmonics {
		for j := range e.harmonics {
			gap := c[i][j]*scale - phi[i][j]
			sum += e.weights[i][j] * gap * gap
			c[i][j] = 2 * e.weights[i][j] * gap * scale
		}
	}
	return sum
}

// slope returns the gradient of E by the position of a unit mass, given what
// metric left.
func (e *ergodic) slope(pull *spectrum, at geo.XY) (gradient geo.XY) {
	xs, dxs := e.waves(at.X-e.corner.X, e.size.X)
	ys, dys := e.waves(at.Y-e.corner.Y, e.size.Y)
	for i := range e.harmonics {
		var value, slope float64
		for j, w := range pull[i][:e.harmonics] {
			value, slope = value+w*ys[j], slope+w*dys[j]
		}
		gradient.X, gradient.Y = gradient.X+dxs[i]*value, gradient.Y+xs[i]*slope
	}
	return gradient
}
