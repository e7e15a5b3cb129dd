package ardusub

import (
	"math"
	"testing"
	"time"

	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"
	"github.com/bluenviron/gomavlib/v3/pkg/message"

	"reefnode/drivers/autopilot"
	"reefnode/drivers/mavlink"
	"reefnode/drivers/port"
	"reefnode/internal/sitl"
	"reefnode/site/geo"
)

var home = geo.LatLon{Lat: sitl.Lat, Lon: sitl.Lon}

// peer joins the driver and a ground station to either our vehicle or the real
// firmware, so that one test holds both to the same facts.
type peer struct {
	*testing.T
	// exchange sends bytes, and returns what has come a moment later.
	exchange func([]byte) []byte
	driver   *autopilot.Driver
	silent   bool // the driver does not tick
	station  *mavlink.Encoder
	decoder  *mavlink.Decoder

	now       time.Duration // the vehicle's clock
	reports   []autopilot.Report
	messages  []message.Message
	heartbeat autopilot.Heartbeat
	position  autopilot.Position
}

func newPeer(t *testing.T, exchange func([]byte) []byte) *peer {
	return &peer{T: t, exchange: exchange, driver: autopilot.New(autopilot.Options{}), station: mavlink.NewEncoder(255, 190), decoder: mavlink.NewDecoder()}
}

func onBoth(t *testing.T, model Model, test func(*peer)) {
	t.Run("ours", func(t *testing.T) {
		v := New(Options{Start: home, Model: model, Seabed: func(geo.LatLon, time.Duration) float64 { return sitl.Seabed }})
		v.Fail(Reboot)
		test(newPeer(t, stepping(v)))
	})
	t.Run("SITL", func(t *testing.T) {
		sitl.Run(t, sitl.Options{Speedup: 10, DVL: model == DVLSub}, func(t *testing.T) { test(newPeer(t, dial(t, sitl.Address))) })
	})
}

func stepping(v *Vehicle) func([]byte) []byte {
	return func(data []byte) []byte {
		v.Receive(data)
		v.Step(step)
		return v.Outgoing()
	}
}

func dial(t *testing.T, address string) func([]byte) []byte {
	link, err := port.Open("tcp:"+address, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { link.Close() })
	return func(data []byte) []byte {
		link.Send(data)
		select {
		case chunk := <-link.Received():
			return chunk.Data
		case <-time.After(20 * time.Millisecond):
			return nil
		}
	}
}

func (p *peer) step() {
	if !p.silent {
		p.driver.Tick(p.now)
	}
	data := p.exchange(append(p.driver.Outgoing(), p.station.Drain()...))
	for _, packet := range p.decoder.Decode(data) {
		p.messages = append(p.messages, packet.Message)
		if m, ok := packet.Message.(*common.MessageGlobalPositionInt); ok {
			p.now = time.Duration(m.TimeBootMs) * time.Millisecond
		}
	}
	for _, r := range p.driver.Receive(data) {
		p.reports = append(p.reports, r)
		switch r := r.(type) {
		case autopilot.Heartbeat:
			p.heartbeat = r
		case autopilot.Position:
			p.position = r
		}
	}
}

// until forgets what was heard, and waits up to limit seconds of the vehicle's
// time. It returns how many it took.
func (p *peer) until(what string, limit float64, done func() bool) float64 {
	p.Helper()
	p.reports, p.messages = nil, nil
	from, deadline := p.now, time.Now().Add(2*time.Minute)
	for !done() {
		if p.step(); (p.now-from).Seconds() > limit || time.Now().After(deadline) {
			p.Fatalf("not %s within %v s: %+v, %+v, %v", what, limit, p.heartbeat, p.position, only[autopilot.Text](p.reports))
		}
	}
	return (p.now - from).Seconds()
}

func (p *peer) wait(seconds float64) {
	p.until("heard", math.Inf(1), func() bool { return p.now > 0 })
	from := p.now
	p.until("done waiting", seconds+60, func() bool { return (p.now - from).Seconds() >= seconds })
}

// next waits for a report.
func next[R autopilot.Report](p *peer, limit float64) R {
	p.Helper()
	p.until("reported", limit, func() bool { return len(only[R](p.reports)) > 0 })
	return only[R](p.reports)[0]
}

func (p *peer) set(name string, value float32) {
	p.station.Encode(&common.MessageParamSet{TargetSystem: 1, TargetComponent: 1, ParamId: name, ParamValue: value, ParamType: common.MAV_PARAM_TYPE_REAL32})
}

func (p *peer) enter(m autopilot.Mode) {
	p.Helper()
	p.driver.SetMode(m)
	p.until("in "+m.String(), 10, func() bool { return p.heartbeat.Mode == m })
}

// launch arms in GUIDED, and dives.
func (p *peer) launch(depth float64) {
	p.Helper()
	p.until("placed", 90, func() bool { return p.position.Valid })
	p.enter(autopilot.Guided)
	p.station.Encode(&common.MessageCommandLong{TargetSystem: 1, TargetComponent: 1, Command: common.MAV_CMD_COMPONENT_ARM_DISARM, Param1: 1})
	p.until("armed", 10, func() bool { return p.heartbeat.Armed })
	p.wait(2)
	p.driver.Goto(p.position.At, depth)
	p.until("down", 20+2*depth, func() bool { return p.position.Depth > depth-0.2 })
}

// north returns the place some metres north of another.
func north(of geo.LatLon, metres float64) geo.LatLon {
	return geo.LatLon{Lat: of.Lat + metres/110_720, Lon: of.Lon}
}

func apart(a, b geo.LatLon) float64 {
	utm, _ := geo.ByEPSG(geo.UTMZone(a))
	return utm.Forward(a).Distance(utm.Forward(b))
}
