package ardusub

import (
	"math"

	"gonum.org/v1/gonum/spatial/r3"

	"reefnode/drivers/autopilot"
	"reefnode/site/geo"
)

// move takes the step that the controller wants, as far as the water and the
// seabed allow.
func (v *Vehicle) move(dt float64) {
	carried := r3.Scale(dt, v.current())
	step, steered := v.intent(dt)
	if steered {
		step = r3.Add(carried, toward(vector{}, r3.Sub(step, carried), v.reach(step, dt)))
	} else {
		step.X, step.Y = carried.X, carried.Y
	}
	if v.failing[Sink] && v.kind == autopilot.Sub && (v.mode == autopilot.Guided || step.Z >= 0) {
		step.Z = sinkSpeed * dt
	}
	next := r3.Add(v.place, step)
	if gap := level(r3.Sub(next, v.snag)); v.failing[Snag] && gap < min(snagRadius, level(r3.Sub(v.place, v.snag))) {
		// It bumps and rebounds. A position that stood to the centimetre would be a frozen one.
		rebound := 0.05 * math.Sin(math.Pi*v.now.Seconds()) * dt * math.Pi
		away := r3.Unit(vector{X: v.place.X - v.snag.X, Y: v.place.Y - v.snag.Y})
		next.X, next.Y = v.place.X+rebound*away.X, v.place.Y+rebound*away.Y
	}

	if way := (vector{X: next.X - v.place.X, Y: next.Y - v.place.Y}); way != (vector{}) {
		v.heading = r3.Unit(way)
		v.arriveAt(v.utm.Inverse(geo.XY{X: next.X, Y: next.Y}))
		if drift := v.options.Drift; v.options.Model == DVLSub {
			v.fix.bias = r3.Add(v.fix.bias, r3.Scale(level(way), vector{X: drift.X, Y: drift.Y}))
		}
	}
	if next.Z > v.seabed { // it scrapes over whatever it hits
		next.Z = v.seabed
	}
	if next.Z < 0 || v.kind == autopilot.Boat {
		next.Z = 0
	}
	v.place, v.velocity = next, r3.Scale(1/dt, r3.Sub(next, v.place))
}

// intent is the step over the ground that the controller wants. Unless it is
// steered, only the depth is held, and the current takes the vehicle.
func (v *Vehicle) intent(dt float64) (step vector, steered bool) {
	switch {
	case !v.armed:
		return vector{}, false
	case v.mode == autopilot.Surface:
		return vector{Z: -surfaceSpeed * dt}, false
	case v.running():
		return r3.Scale(runawaySpeed*dt, v.heading), true
	case v.motion != nil:
		here := v.believed()
		step = r3.Sub(v.motion.advance(here, dt), here)
	}
	return step, needsPosition[v.mode]
}

// running says that the controller is pushing ever harder at a position that
// never changes.
func (v *Vehicle) running() bool { return v.mode == autopilot.Guided && v.frozen() }

// reach is how far the thrusters can move the vehicle through the water in dt.
func (v *Vehicle) reach(step vector, dt float64) float64 {
	if v.running() {
		return max(r3.Norm(step), v.options.Speed*dt)
	}
	return v.options.Speed * dt
}

// legSpeed is the speed over the ground along the unit vector u. Crabbing at V
// through a current c makes good c·u + √(V² − |c×u|²). The firmware never goes
// faster than it was asked to, so a following current gives nothing back.
func (v *Vehicle) legSpeed(u vector) float64 {
	c, most := v.current(), v.options.Speed
	best := r3.Dot(c, u) + math.Sqrt(most*most-r3.Norm2(r3.Cross(c, u)))
	if !(best > 0) { // it cannot be done, and the vehicle is set back as it tries
		return v.speed
	}
	return min(v.speed, best)
}

func level(p vector) float64 { return math.Hypot(p.X, p.Y) }
