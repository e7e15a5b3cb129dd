package ardusub

import (
	"math"

	"gonum.org/v1/gonum/spatial/r3"

	"reefnode/site/geo"
)

const (
	// With this, a 30 m leg whose target is repeated each second takes the 93 s
	// that it takes the real firmware.
	acceleration = 0.65 // m/s²

	runawaySpeed = 1.9 // m/s
	surfaceSpeed = 1.3 // m/s, climbing in SURFACE
	holdSpeed    = 1.0 // m/s, changing depth in ALT_HOLD
	holdReach    = 1.1 // m, the most that one depth command achieves
	surfaceDepth = 0.1 // m; SURFACE ends here
	velocityLife = 3.0 // s for which a velocity target is obeyed
)

// vector is east and north in UTM, and down, in metres.
type vector = r3.Vec

// A motion is what the vehicle does about its last target.
type motion interface {
	// advance returns where a vehicle now at p is dt seconds later.
	advance(p vector, dt float64) vector
}

func (v *Vehicle) project(at geo.LatLon, depth float64) vector {
	p := v.utm.Forward(at)
	return vector{X: p.X, Y: p.Y, Z: depth}
}

// toward returns the point on the way from p to goal that is at most reach from p.
func toward(p, goal vector, reach float64) vector {
	way := r3.Sub(goal, p)
	if length := r3.Norm(way); length > reach {
		return r3.Add(p, r3.Scale(reach/length, way))
	}
	return goal
}

// leg is a straight run from rest to rest.
type leg struct {
	from, to vector
	speed    float64 // m/s
	elapsed  float64 // s
}

// advance follows a trapezoid of speed, in closed form so that the size of the
// steps does not matter. Over length L the peak speed is u = min(speed, √(aL)),
// each ramp lasts u/a, and the whole lasts L/u + u/a.
func (l *leg) advance(_ vector, dt float64) vector {
	l.elapsed += dt
	length := r3.Norm(r3.Sub(l.to, l.from))
	if length == 0 {
		return l.to
	}
	peak := min(l.speed, math.Sqrt(acceleration*length))
	ramp := peak / acceleration
	var run float64
	switch left := length/peak + ramp - l.elapsed; {
	case left <= 0:
		return l.to
	case left < ramp:
		run = length - acceleration*left*left/2
	case l.elapsed < ramp:
		run = acceleration * l.elapsed * l.elapsed / 2
	default:
		run = peak * (l.elapsed - ramp/2)
	}
	return toward(l.from, l.to, run)
}

// chase follows a goal that may itself be moving, without starting from rest.
type chase struct {
	goal, velocity vector
	speed          float64 // m/s, the vehicle's limit
	elapsed        float64 // s
}

func (c *chase) advance(p vector, dt float64) vector {
	c.elapsed += dt
	goal := r3.Add(c.goal, r3.Scale(min(c.elapsed, velocityLife), c.velocity))
	return toward(p, goal, c.speed*dt)
}

// climb changes depth alone.
type climb struct{ to float64 }

func (c *climb) advance(p vector, dt float64) vector {
	return toward(p, vector{X: p.X, Y: p.Y, Z: c.to}, holdSpeed*dt)
}
