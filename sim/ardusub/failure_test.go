package ardusub

import (
	"math"
	"testing"
	"time"

	"gonum.org/v1/gonum/spatial/r3"

	"reefnode/drivers/autopilot"
	"reefnode/site/geo"
)

func rigWith(t *testing.T, o Options) *rig {
	o.Start = start
	r := &rig{TB: t, vehicle: New(o), driver: autopilot.New(autopilot.Options{})}
	r.run(1)
	return r
}

// pace is the velocity over the next ten seconds.
func (r *rig) pace() vector {
	from := r.place()
	r.run(10)
	return r3.Scale(0.1, r3.Sub(r.place(), from))
}

func (r *rig) wantPace(want vector) {
	r.Helper()
	if got := r.pace(); !(r3.Norm(r3.Sub(got, want)) < 0.01) {
		r.Errorf("moving at %.2f, want %.2f", got, want)
	}
}

func TestCurrent(t *testing.T) {
	for way, speed := range map[vector]float64{{X: -1}: 0.4, {Y: 1}: 0.8, {X: 1}: 1} {
		r := rigWith(t, Options{Current: geo.XY{X: 0.6}})
		r.wantStill()
		r.send(r3.Scale(100, way), true)
		r.run(5)
		r.wantPace(r3.Scale(speed, way))
		r.setMode(autopilot.AltHold)
		r.wantPace(vector{X: 0.6})
	}
	r := rigWith(t, Options{Current: geo.XY{X: 1.5}})
	r.send(vector{X: -100}, true)
	r.wantPace(vector{X: 0.5})
}

func TestDriftGrowsAndTheGPSShowsItAtTheSurface(t *testing.T) {
	r := rigWith(t, Options{Model: DVLSub, Drift: geo.XY{X: 0.05}})
	gps := func() autopilot.GPS { all := only[autopilot.GPS](r.reports); return all[len(all)-1] }
	r.send(vector{Y: 200, Z: 5}, true)
	r.run(220)
	if off := r.place().X; math.Abs(off+10) > 0.1 || apart(r.position.At, r.latLon(vector{Y: 200})) > 0.05 || gps().Fixed {
		t.Errorf("%.1f m to the east; %+v, %+v", off, r.position, gps())
	}
	r.setMode(autopilot.Surface)
	r.run(10)
	if off := apart(gps().At, r.vehicle.Truth().At); !gps().Fixed || off > 0.05 {
		t.Errorf("afloat, the GPS is %.1f m off: %+v", off, gps())
	}
}

func TestItCannotPassThroughTheSeabed(t *testing.T) {
	r := rigWith(t, Options{Seabed: func(geo.LatLon, time.Duration) float64 { return 4 }})
	r.dive(10)
	ranges := only[autopilot.Range](r.reports)
	if truth := r.vehicle.Truth(); truth.Depth != 4 || truth.Altitude != 0 || !ranges[0].Valid || ranges[len(ranges)-1].Valid {
		t.Errorf("%+v, %+v", truth, ranges)
	}
}

func TestASnagBlocksOnlyTheWayAhead(t *testing.T) {
	r := newRig(t)
	r.send(vector{X: 50}, true)
	r.run(10)
	r.vehicle.Fail(Snag)
	r.wantPace(vector{})
	r.send(vector{X: 5, Y: 30}, true)
	r.run(40)
	r.wantAt(vector{X: 5, Y: 30, Z: 0.05})
}

func TestAHeavyVehicleRisesOnlyOutsideGuided(t *testing.T) {
	r := newRig(t)
	r.dive(15)
	r.vehicle.Fail(Sink)
	r.send(vector{Z: 1}, true)
	r.wantPace(vector{Z: sinkSpeed})
	r.setMode(autopilot.Surface)
	r.wantPace(vector{Z: -surfaceSpeed})
}

func TestAFrozenPositionLooksGood(t *testing.T) {
	r := newRig(t)
	r.send(vector{X: 50}, true)
	r.run(10)
	r.vehicle.Fail(Freeze)
	r.run(1)
	stuck := r.position.At
	r.wantPace(vector{X: runawaySpeed})
	if p := r.position; p.At != stuck || !p.Valid || p.Coasting > 0 || p.Velocity.East < 1 {
		t.Errorf("%+v", p)
	}
}

func TestSilenceAndReboot(t *testing.T) {
	r := newRig(t)
	r.vehicle.Fail(Silence)
	r.driver.SetMode(autopilot.AltHold)
	if r.run(20); len(r.reports) > 0 {
		t.Errorf("heard %v", r.reports)
	}
	r.vehicle.Mend(Silence)
	r.run(1)
	r.wantMode(autopilot.Guided)
	r.vehicle.Fail(Reboot)
	r.run(10)
	if r.wantMode(autopilot.Manual); len(only[autopilot.Reboot](r.reports)) != 1 || r.heartbeat.Armed || r.position.Valid {
		t.Errorf("%+v, %+v", r.heartbeat, r.position)
	}
}

func TestTheBatteryLastsItsEndurance(t *testing.T) {
	r := rigWith(t, Options{Endurance: 200 * time.Second})
	r.run(149)
	all := only[autopilot.Battery](r.reports)
	if left := all[len(all)-1].Remaining; math.Abs(left-0.25) > 0.011 {
		t.Errorf("%v left", left)
	}
}

func TestFailsafeParameters(t *testing.T) {
	type params = map[string]float64
	die := func(r *rig) { r.silent = true }
	for name, c := range map[string]struct {
		params params
		then   func(*rig)
		mode   autopilot.Mode
		armed  bool
	}{
		"no joystick":         {params{onNoPilot: 2}, die, autopilot.Guided, false},
		"station never heard": {params{onGCSLoss: 2}, die, autopilot.Guided, true},
		"station lost":        {params{onGCSLoss: 2, myGCS: 1}, die, autopilot.Guided, false},
		"no way to surface":   {params{onGCSLoss: 4, myGCS: 1}, func(r *rig) { r.vehicle.CutPosition(); r.run(9); die(r) }, autopilot.Guided, false},
		"leak":                {params{onLeak: 2}, func(r *rig) { r.vehicle.Fail(Leak) }, autopilot.AltHold, true},
		"low voltage":         {params{lowVolts: 14, onLow: 3}, func(r *rig) { r.vehicle.Fail(Battery) }, autopilot.AltHold, true},
	} {
		r := rigWith(t, Options{Params: c.params})
		r.dive(3)
		c.then(r)
		if r.run(20); r.heartbeat.Mode != c.mode || r.heartbeat.Armed != c.armed {
			t.Errorf("%s: %+v", name, r.heartbeat)
		}
	}
}

func TestABoatStaysAfloatAndHoldsWithoutAPosition(t *testing.T) {
	r := rigWith(t, Options{Model: Boat})
	r.send(vector{X: 20, Z: 5}, true)
	r.run(30)
	r.wantAt(vector{X: 20})
	attitudes := only[autopilot.Attitude](r.reports)
	if yaw := attitudes[len(attitudes)-1].Yaw; r.heartbeat.Kind != autopilot.Boat || math.Abs(yaw-math.Pi/2) > 0.01 {
		t.Errorf("%+v, facing %v", r.heartbeat, yaw)
	}
	r.vehicle.CutPosition()
	r.run(30)
	r.wantMode(autopilot.Hold)
	r.wantAt(vector{X: 20})
}
