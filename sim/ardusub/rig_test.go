package ardusub

import (
	"math"
	"testing"
	"time"

	"github.com/bluenviron/gomavlib/v3/pkg/message"
	"gonum.org/v1/gonum/spatial/r3"

	"reefnode/drivers/autopilot"
	"reefnode/drivers/mavlink"
	"reefnode/site/geo"
)

const step = 100 * time.Millisecond

var start = geo.LatLon{Lat: -14.68, Lon: 145.45}

// rig joins a vehicle to the real driver, and to a ground station that sends
// what the driver never would. Places are in metres from the start.
type rig struct {
	testing.TB
	vehicle *Vehicle
	driver  *autopilot.Driver
	silent  bool // the driver does not tick
	now     time.Duration

	// What the vehicle has sent since forget, and the last of two kinds.
	reports   []autopilot.Report
	messages  []message.Message
	heartbeat autopilot.Heartbeat
	position  autopilot.Position
}

func newRig(tb testing.TB) *rig {
	r := &rig{TB: tb, vehicle: New(Options{Start: start}), driver: autopilot.New(autopilot.Options{})}
	r.run(1)
	r.forget()
	return r
}

func (r *rig) forget() { r.reports, r.messages = nil, nil }

func (r *rig) run(seconds float64) {
	for range int(math.Round(seconds / step.Seconds())) {
		if !r.silent {
			r.driver.Tick(r.now)
		}
		r.vehicle.Receive(r.driver.Outgoing())
		r.vehicle.Step(step)
		r.now += step
		r.listen()
	}
}

func (r *rig) listen() {
	data := r.vehicle.Outgoing()
	for _, p := range mavlink.NewDecoder().Decode(data) {
		r.messages = append(r.messages, p.Message)
	}
	for _, report := range r.driver.Receive(data) {
		r.reports = append(r.reports, report)
		switch report := report.(type) {
		case autopilot.Heartbeat:
			r.heartbeat = report
		case autopilot.Position:
			r.position = report
		}
	}
}

// ground sends m from the ground station and returns the answers.
func (r *rig) ground(m message.Message) []message.Message {
	e := mavlink.NewEncoder(255, 190)
	e.Encode(m)
	r.vehicle.Receive(e.Drain())
	r.forget()
	r.listen()
	return r.messages
}

// send gives the driver's goto a step to be answered, and wants that answer.
func (r *rig) send(p vector, accepted bool) {
	r.Helper()
	r.forget()
	r.driver.Goto(r.latLon(p), p.Z)
	r.run(step.Seconds())
	if got := only[autopilot.GotoResult](r.reports); len(got) != 1 || got[0].Accepted != accepted {
		r.Fatalf("goto %v: answers %v, want one, %v", p, got, accepted)
	}
}

func (r *rig) dive(depth float64) {
	r.send(vector{Z: depth}, true)
	r.run(depth + 3)
}

func (r *rig) setMode(m autopilot.Mode) {
	r.driver.SetMode(m)
	r.run(step.Seconds())
}

func (r *rig) latLon(p vector) geo.LatLon {
	p = r3.Add(p, r.vehicle.project(start, 0))
	return r.vehicle.utm.Inverse(geo.XY{X: p.X, Y: p.Y})
}

func (r *rig) place() vector {
	truth := r.vehicle.Truth()
	return r3.Sub(r.vehicle.project(truth.At, truth.Depth), r.vehicle.project(start, 0))
}

func (r *rig) distance(p vector) float64 { return r3.Norm(r3.Sub(r.place(), p)) }

// wantAt allows for the wire's centimetre.
func (r *rig) wantAt(p vector) {
	r.Helper()
	if !(r.distance(p) < 0.02) {
		r.Fatalf("at %.2f, want %.2f", r.place(), p)
	}
}

func (r *rig) wantStill() {
	r.Helper()
	here := r.place()
	r.run(10)
	r.wantAt(here)
}

func (r *rig) wantMode(m autopilot.Mode) {
	r.Helper()
	if truth := r.vehicle.Truth().Mode; r.heartbeat.Mode != m || truth != m {
		r.Fatalf("in %v and reporting %v, want %v", truth, r.heartbeat.Mode, m)
	}
}

func only[T, E any](list []E) (matches []T) {
	for _, e := range list {
		if match, ok := any(e).(T); ok {
			matches = append(matches, match)
		}
	}
	return matches
}
