package faults

import (
	"math"
	"time"

	"reefnode/node/loop"
	"reefnode/sim/ardusub"
	"reefnode/site/geo"
)

// failures are the kinds that the simulated vehicle knows by itself.
var failures = map[Kind]ardusub.Failure{
	Reboot: ardusub.Reboot, PositionLoss: ardusub.Position, PositionFreeze: ardusub.Freeze, RangeHang: ardusub.Rangefinder,
	Snag: ardusub.Snag, Leak: ardusub.Leak, Sink: ardusub.Sink, FlatBattery: ardusub.Battery,
}

// water is what faults have done for good to the vehicle's surroundings.
type water struct {
	clock time.Duration // added to the autopilot's
	rises []func(geo.XY) float64
}

// strike begins a fault. Those that it passes over act by being active.
func (t *trial) strike(f *Fault) {
	if failure, ok := failures[f.Kind]; ok {
		t.world.Vehicle.Fail(failure)
	}
	switch f.Kind {
	case Kill:
		t.kill(seconds(f.For))
	case TornWrite:
		t.process.tear = seconds(f.For)
	case Stop:
		if t.process.alive {
			t.process.stop = seconds(f.For)
			t.flight.Core.Handle(loop.Shutdown{})
		}
	case ClockAhead:
		t.process.owed += seconds(f.Size)
	case Date:
		t.wire.date += seconds(f.Size)
	case AutopilotClock:
		t.water.clock += seconds(max(f.Size, -t.witness.boot.Seconds()/2))
	case Reboot:
		t.water.clock = 0
	case Takeover, HandBack, Order:
		t.pilot.act(t, f)
	case Label:
		t.tablet.label(t)
	case Shoal, Rock:
		t.water.rises = append(t.water.rises, t.rise(f))
	}
	t.upset()
}

func (t *trial) mend(f *Fault) {
	if failure, ok := failures[f.Kind]; ok {
		t.world.Vehicle.Mend(failure)
	}
	t.upset()
}

// rise shapes a seabed that the chart has wrong, and leaves it as it was under the
// vehicle: a shoal shelves up all round it, and a rock stands on its way.
func (t *trial) rise(f *Fault) func(geo.XY) float64 {
	const shelf, radius = 60.0, 15.0 // metres
	here := t.truePlace()
	if f.Kind == Shoal {
		return func(p geo.XY) float64 { return f.Size * min(1, p.Distance(here)/shelf) }
	}
	way := toward(360*t.rng.Float64(), radius)
	if to := t.legs.target; to.Distance(here) > 1 && to != (geo.XY{}) {
		way = toward(math.Atan2(to.X-here.X, to.Y-here.Y)*180/math.Pi, radius)
	}
	peak := geo.XY{X: here.X + way.X, Y: here.Y + way.Y}
	return func(p geo.XY) float64 { return f.Size * max(0, 1-p.Distance(peak)/radius) }
}

func (t *trial) truePlace() geo.XY { return t.world.Site.Grid.Project(t.world.Vehicle.Truth().At) }

func toward(bearing, length float64) geo.XY {
	east, north := math.Sincos(bearing * math.Pi / 180)
	return geo.XY{X: length * east, Y: length * north}
}

// upset tells the vehicle of the faults in force that have a size.
func (t *trial) upset() {
	of := func(k Kind) Fault {
		if f := t.active[k]; f != nil {
			return *f
		}
		return Fault{}
	}
	u := ardusub.Upset{
		Current: toward(of(Current).Bearing, of(Current).Size), Jump: toward(of(PositionJump).Bearing, of(PositionJump).Size),
		Clock: t.water.clock, Range: of(RangeLie).Size, Charge: of(GaugeLie).Size / 100, NoGauge: t.active[GaugeHang] != nil,
	}
	if t.water.rises != nil {
		u.Rise = func(at geo.LatLon) (rise float64) {
			p := t.world.Site.Grid.Project(at)
			for _, shape := range t.water.rises {
				rise = max(rise, shape(p))
			}
			return rise
		}
	}
	t.world.Vehicle.Upset(u)
}
