package loop

import "reefnode/site/geo"

// leastJump is in metres. Smaller ones are an ordinary receiver's.
const leastJump = 3.0

// jumps is how far the position has moved by more than the vehicle could.
type jumps struct {
	last Position
	came moment
	net  geo.XY
}

// jumped reports that the position has leapt by more than the chart's margin, and
// has not leapt back. One side of the leap is wrong by more than legs allow for,
// and nothing says which. It is given every position.
func (l *Loop) jumped(p Position) bool {
	v, j := &l.vehicle, &l.vehicle.jumps
	if !l.commanding() || l.site.Chart == nil {
		*j = jumps{} // an order to start accepts the position as it is
		return false
	}
	limit := max(leastJump, l.Margin())
	// A position is expected to leap as it is regained, or as it meets the satellites.
	expected := !v.sound.ever && j.net == (geo.XY{}) || l.reckons() && p.Depth <= handover
	if p.Valid && p.Boot > 0 && j.came.within(l.now, fresh) && !expected {
		moved := minus(l.site.Grid.Project(p.At), l.site.Grid.Project(j.last.At))
		speed := max(length(p.Velocity), length(j.last.Velocity), l.mission.Cruise())
		if length(moved) > limit+speed*max(l.now-j.came.at, (p.Boot-j.last.Boot).Abs()).Seconds() {
			j.net = plus(j.net, moved)
		}
	}
	if j.last, j.came = p, (moment{l.now, p.Valid}); length(j.net) <= limit {
		j.net = geo.XY{}
	}
	return j.net != geo.XY{}
}
