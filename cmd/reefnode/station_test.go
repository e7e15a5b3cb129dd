//go:build linux

package main

import (
	"encoding/json"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/bluenviron/gomavlib/v3/pkg/dialects/ardupilotmega"
	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"
	"github.com/bluenviron/gomavlib/v3/pkg/message"

	"reefnode/drivers/autopilot"
	"reefnode/drivers/mavlink"
	"reefnode/drivers/port"
	"reefnode/report/inspect"
	"reefnode/sim"
	"reefnode/site/geo"
)

// station is a router between the node and an autopilot, as on a vehicle, and a
// ground station on it. Bytes move only during until. Times are the vehicle's.
type station struct {
	*testing.T
	address, survey string   // where the node finds it; the node's file
	flags           []string // of run and check
	node            *process

	vehicle, onboard *port.Port
	driver           *autopilot.Driver // as system 255
	out              *mavlink.Encoder
	down, up         *mavlink.Decoder

	heartbeat autopilot.Heartbeat
	position  autopilot.Position
	battery   autopilot.Battery
	params    map[string]float64
	truth     geo.LatLon
	fromNode  []message.Message
	legs      []flownLeg
}

// flownLeg is a target, however often it was sent.
type flownLeg struct {
	from, to   geo.LatLon
	depth      float64
	sent, took time.Duration // took is 0 until it is reached
}

func newStation(t *testing.T, vehicle string) *station {
	s := &station{
		T: t, address: freeAddress(), params: map[string]float64{},
		driver: autopilot.New(autopilot.Options{OwnSystem: 255, Component: 190}),
		out:    mavlink.NewEncoder(255, 190), down: mavlink.NewDecoder(), up: mavlink.NewDecoder(),
	}
	s.vehicle, s.onboard = must(port.Open(vehicle, nil)), must(port.Open("udp-listen:"+s.address, nil))
	t.Cleanup(func() { s.vehicle.Close(); s.onboard.Close() })
	return s
}

func (s *station) now() time.Duration { return s.position.Boot }

// until routes until done, which must be within limit seconds.
func (s *station) until(what string, limit float64, done func() bool) {
	s.Helper()
	from, deadline := s.now(), time.Now().Add(6*time.Minute)
	for !done() {
		if (s.now()-from).Seconds() > limit || time.Now().After(deadline) {
			s.Fatalf("not %s after %v: %+v, %+v", what, s.now()-from, s.heartbeat, s.position)
		}
		select {
		case chunk := <-s.vehicle.Received():
			s.onboard.Send(chunk.Data)
			s.hear(chunk.Data)
		case chunk := <-s.onboard.Received():
			s.vehicle.Send(chunk.Data)
			s.overhear(chunk.Data)
		case <-time.After(100 * time.Millisecond):
			if s.now() == 0 { // a listener says nothing until it is spoken to
				s.driver.ReadParam("SYSID_MYGCS")
			}
		}
		// While a node runs, only its heartbeats may pace hil.
		if s.now() > 0 && (s.node == nil || s.node.ended()) {
			s.driver.Tick(s.now())
		}
		s.vehicle.Send(append(s.driver.Outgoing(), s.out.Drain()...))
	}
}

func (s *station) wait(seconds float64) {
	from := s.now()
	s.until("done waiting", math.Inf(1), func() bool { return (s.now() - from).Seconds() >= seconds })
}

func (s *station) hear(data []byte) {
	for _, p := range s.down.Decode(data) {
		if at, ok := sim.SimulatedPosition(p.Message); ok {
			s.truth = at
		}
	}
	for _, r := range s.driver.Receive(data) {
		switch r := r.(type) {
		case autopilot.Heartbeat:
			s.heartbeat = r
		case autopilot.Battery:
			s.battery = r
		case autopilot.Param:
			s.params[r.Name] = r.Value
		case autopilot.Position:
			s.position = r
			if n := len(s.legs); n > 0 && s.legs[n-1].took == 0 && s.near(s.legs[n-1]) {
				s.legs[n-1].took = max(1, r.Boot-s.legs[n-1].sent)
			}
		}
	}
}

// near is a little wider than what the node takes for arrival.
func (s *station) near(l flownLeg) bool { return metres(s.position.At, l.to) < 1.5 }

func (s *station) overhear(data []byte) {
	for _, p := range s.up.Decode(data) {
		s.fromNode = append(s.fromNode, p.Message)
		if m, ok := p.Message.(*common.MessageMissionItemInt); ok {
			if to := mavlink.FromE7(m.X, m.Y); len(s.legs) == 0 || s.legs[len(s.legs)-1].to != to {
				s.legs = append(s.legs, flownLeg{from: s.position.At, to: to, depth: -float64(m.Z), sent: s.now()})
			}
		}
	}
}

func (s *station) command(component byte, c common.MAV_CMD, param1, param2 float32) {
	s.out.Encode(&common.MessageCommandLong{TargetSystem: 1, TargetComponent: component, Command: c, Param1: param1, Param2: param2})
}

func (s *station) enter(m autopilot.Mode) {
	s.Helper()
	s.driver.SetMode(m)
	s.until("in "+m.String(), 30, func() bool { return s.heartbeat.Mode == m })
}

func (s *station) arm() {
	s.until("placed", math.Inf(1), func() bool { return s.position.Valid && s.heartbeat.Kind == autopilot.Sub })
	s.enter(autopilot.Guided)
	s.command(1, common.MAV_CMD_SET_MESSAGE_INTERVAL, float32((&ardupilotmega.MessageSimstate{}).GetID()), 200_000)
	s.command(1, common.MAV_CMD_COMPONENT_ARM_DISARM, 1, 0)
	s.until("armed", 30, func() bool { return s.heartbeat.Armed && s.truth != geo.LatLon{} })
}

func (s *station) set(name string, value float32) {
	s.Helper()
	delete(s.params, name)
	s.out.Encode(&common.MessageParamSet{TargetSystem: 1, TargetComponent: 1, ParamId: name, ParamValue: value, ParamType: common.MAV_PARAM_TYPE_REAL32})
	s.until("set: "+name, 30, func() bool { got, ok := s.params[name]; return ok && got == float64(value) })
}

// order returns the node's answer.
func (s *station) order(start float32) common.MAV_RESULT {
	s.Helper()
	s.fromNode = nil
	s.command(192, autopilot.OrderCommand, start, 0)
	s.onboard.Send(s.out.Drain())
	s.until("answered", 30, func() bool { return len(sent[*common.MessageCommandAck](s)) > 0 })
	return sent[*common.MessageCommandAck](s)[0].Result
}

func sent[M message.Message](s *station) (matches []M) {
	for _, m := range s.fromNode {
		if match, ok := m.(M); ok {
			matches = append(matches, match)
		}
	}
	return matches
}

func (s *station) start(command string, flags ...string) {
	s.node = spawn(s.T, slices.Concat([]string{command}, s.flags, flags)...)
}

// midLeg waits until the vehicle is down, under way, and far from its target.
func (s *station) midLeg() {
	s.Helper()
	s.until("in mid-leg", 3000, func() bool {
		n, v := len(s.legs), s.position.Velocity
		return n > 2 && s.position.Depth > 7 && math.Hypot(v.North, v.East) > 0.7 && metres(s.position.At, s.legs[n-1].to) > 25
	})
}

func (s *station) kill() {
	must(0, s.node.Process.Kill())
	<-s.node.done
}

// finish waits for the node to end by itself, with the vehicle safely afloat.
func (s *station) finish() (end inspect.Progress) {
	s.Helper()
	s.until("finished", 10000, s.node.ended)
	if !s.node.ProcessState.Success() || s.position.Depth > 1.5 || s.heartbeat.Mode != autopilot.AltHold {
		s.Fatalf("it ended %.1f m down in %v", s.position.Depth, s.heartbeat.Mode)
	}
	must(0, json.Unmarshal(s.node.stdout.Bytes(), &end))
	return end
}
