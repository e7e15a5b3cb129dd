package loop

import (
	"math"
	"slices"
	"time"

	"reefnode/node/survey"
	"reefnode/site"
	"reefnode/site/geo"
)

const (
	// shoalLasts is how far, in metres, a seabed found shallower than its chart
	// is taken to stay so.
	shoalLasts = 30.0
	// legLasts is the time over which a leg must clear a falling tide.
	legLasts = 10 * time.Minute
)

// seabed is what is known of the bottom.
type seabed struct {
	base  *site.Chart // at low water, less the marks
	marks int         // that are in it
	chart *site.Chart // and with the clearance
	extra float64

	heard  moment    // the rangefinder, with an echo or without
	echoes []float64 // the last few depths of water that it gave
	echoed moment
	// shoal is how much shallower than the chart they have lately been, and
	// shoalAt the odometer then.
	shoal, shoalAt float64
}

// ChartAtLowWater returns a chart at the lowest of a mission's tide. Routes use
// that throughout, so that the way home cannot dry.
func ChartAtLowWater(c *site.Chart, m survey.Mission) *site.Chart { return c.AtTide(lowWater(m)) }

func lowWater(m survey.Mission) float64 { return m.Tide.Lowest(0, math.MaxInt64) }

// chart returns the chart in force, which is the same pointer until it changes.
func (l *Loop) chart() *site.Chart {
	s := &l.seabed
	for _, mark := range l.memory.Marks[s.marks:] {
		s.base, s.chart = s.base.Without(l.site.Grid.Project(mark.At), mark.Half), nil
		s.marks++
	}
	if extra := l.clearance(); s.chart == nil || extra != s.extra {
		if s.chart, s.extra = s.base, extra; extra > 0 {
			s.chart = s.base.Widened(extra)
		}
	}
	return s.chart
}

// flood is how far the tide will stay above low water over some time from now.
func (l *Loop) flood(span time.Duration) float64 {
	var t time.Duration
	if l.memory.Started {
		t = l.elapsed()
	}
	return l.mission.Tide.Lowest(t, t+span) - lowWater(l.mission)
}

// charted returns the depth of water here by chart and tide, or NaN.
func (l *Loop) charted() float64 {
	if c := l.seabed.base; c != nil {
		if i, ok := c.Grid.Index(l.vehicle.xy); ok {
			return float64(c.Depth[i]) + l.flood(0)
		}
	}
	return math.NaN()
}

// sounding returns the depth of water here by the rangefinder, or NaN. The
// middle of three echoes passes over a fish.
func (l *Loop) sounding() float64 {
	s := &l.seabed
	if len(s.echoes) < 3 || !s.echoed.within(l.now, fresh) {
		return math.NaN()
	}
	a, b, c := s.echoes[0], s.echoes[1], s.echoes[2]
	return max(min(a, b), min(max(a, b), c))
}

func (l *Loop) onRange(r Range) {
	s, v := &l.seabed, &l.vehicle
	if s.heard.set(l.now); !r.Valid || !v.sounded.within(l.now, fresh) {
		return
	}
	if !s.echoed.within(l.now, fresh) {
		s.echoes = s.echoes[:0]
	}
	s.echoed.set(l.now)
	s.echoes = slices.Delete(s.echoes, 0, max(0, len(s.echoes)-2))
	s.echoes = append(s.echoes, v.depth+r.Metres*math.Cos(l.sensor.attitudes.latest().tilt()))
	l.sensor.echoes.add(l.instantOf(r.Boot), echo{water: s.echoes[len(s.echoes)-1]})
	if s.base == nil || !v.fixed(l.now) {
		return
	}
	// An echo is a little old and its place a little out, so beside a step in the
	// seabed it may be of either side.
	shoal := s.base.Shallowest(v.xy, v.xy, max(2, s.base.Margin-1)) + l.flood(0) - l.sounding()
	if shoal >= s.shoal || !math.IsNaN(shoal) && v.odometer-s.shoalAt > shoalLasts {
		s.shoal, s.shoalAt = max(0, shoal), v.odometer
	}
}

func (l *Loop) shoal() float64 {
	if s := &l.seabed; l.vehicle.odometer-s.shoalAt <= shoalLasts || s.echoed.within(l.now, fresh) {
		return s.shoal
	}
	return 0
}

// sounded returns a leg that was checked against the chart as it must be flown
// now. Where the rangefinder has found less water than the chart has, there is
// taken to be as much less all along the leg.
func (l *Loop) sounded(leg Leg) Leg {
	water := leg.seabed + l.flood(legLasts) - l.shoal()
	if here := l.sounding(); here < water {
		water = here
	}
	flown := leg.over(max(water, l.site.Chart.MinDepth), l.mission)
	if flown.seabed = leg.seabed; l.vehicle.Kind == Boat {
		flown.Depth = 0
	}
	return flown
}

// spot is the leg of no length, where the vehicle is.
func (l *Loop) spot() Leg {
	c, p := l.chart(), l.vehicle.xy
	return l.sounded(Leg{To: p, WayBack: true, seabed: c.Shallowest(p, p, 0)})
}

// water returns the lesser of the depths that chart and rangefinder give, or NaN.
func (l *Loop) water() float64 {
	charted, sounding := l.charted(), l.sounding()
	if math.IsNaN(charted) || sounding < charted {
		return sounding
	}
	return charted
}

// nearBottom reports that the vehicle has under half the height that it should,
// or that the rangefinder finds shallows where the chart has none.
func (l *Loop) nearBottom() bool {
	if !l.guided() {
		return false
	}
	water, depth := l.water(), l.vehicle.depth
	return depth > afloat && water-depth < min(l.mission.Altitude, water-afloat)/2 || l.uncharted() || l.shoalAhead()
}

func (l *Loop) uncharted() bool {
	return !l.flight.detour && l.sounding() < l.site.Chart.MinDepth && l.inside(l.chart())
}

// ahead returns the place a few seconds on along the leg.
func (l *Loop) ahead() geo.XY {
	from, to := l.vehicle.xy, l.flight.leg.To
	return between(from, to, min(1, (2+3*l.mission.Cruise())/from.Distance(to)))
}

// shoalAhead reports that, with as much less water than charted as there is
// here, the leg is about to have far too little.
func (l *Loop) shoalAhead() bool {
	f, c := &l.flight, l.seabed.base
	if !f.underway || f.climbing || f.leg.WayBack || l.shoal() == 0 {
		return false
	}
	ahead := l.ahead()
	return c.Shallowest(ahead, ahead, 0)+l.flood(0)-l.shoal() < c.MinDepth/2
}

// riseClear climbs on the spot, and then goes on with the route.
func (l *Loop) riseClear(reason string) string {
	f, v, spot := &l.flight, &l.vehicle, l.spot()
	switch {
	case v.depth > max(spot.Floor, afloat):
		if f.underway && f.climbing && f.leg.Depth <= spot.Floor {
			return ""
		}
		l.send(spot, true)
		return "climbing"
	case l.uncharted():
		l.keep(&survey.Mark{At: v.at})
		f.blocked = reason
		return l.retreat(times(f.heading, -1), reason)
	case l.shoalAhead():
		return l.avoid(l.ahead(), 0, reason)
	}
	return ""
}
