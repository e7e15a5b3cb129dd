package sim

import (
	"context"
	"log/slog"
	"time"

	"github.com/bluenviron/gomavlib/v3/pkg/dialects/ardupilotmega"
	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"
	"github.com/bluenviron/gomavlib/v3/pkg/message"

	"reefnode/drivers/autopilot"
	"reefnode/drivers/mavlink"
	"reefnode/drivers/port"
	"reefnode/sim/ardusub"
	"reefnode/site/geo"
)

const (
	// hilComponent is ours when attached. It sends no heartbeat, which could hide
	// a dead node from the autopilot's failsafe.
	hilComponent = 193
	// truthLife is how long a simulator's word on its position outlasts the
	// autopilot's estimate.
	truthLife = 3 * time.Second

	fromNowhere   = "nowhere: the autopilot has given no position"
	fromSimulator = "the autopilot's simulator"
	fromEstimate  = "the autopilot's own estimate, so its navigation error does not show"
)

// attachment moves a world as a real autopilot, or its simulator, moves.
type attachment struct {
	world   *World
	sensors *payload
	seabed  func(geo.LatLon, time.Duration) float64
	log     *slog.Logger

	mode        autopilot.Mode
	boot        time.Duration // of the last position; 0 before the first
	simulated   geo.LatLon
	simulatedAt time.Duration // on the world's clock
	source      string
	outside     bool
}

func follow(ctx context.Context, w *World, link *port.Port, sensors *payload, o HILOptions) *Flown {
	ids := o.Link.WithDefaults()
	ids.Observer = true
	driver := autopilot.New(ids)
	in, out := mavlink.NewDecoder(), mavlink.NewEncoder(ids.System, hilComponent)
	in.Signer = mavlink.NewSigner(ids.Key, ids.Clock)
	out.Signer = in.Signer
	w.Track, w.truth = nil, ardusub.Truth{Mode: autopilot.Unknown}
	a := &attachment{world: w, sensors: sensors, seabed: o.seabed(w.Site), log: o.Log, mode: autopilot.Unknown, source: fromNowhere}
	o.Log.Info("attached; waiting for the autopilot's position")

	ticker := time.NewTicker(time.Second)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return w.flown(a.source)
		case <-ticker.C:
			for _, m := range []message.Message{&ardupilotmega.MessageSimstate{}, &common.MessageGlobalPositionInt{}, &ardupilotmega.MessageEkfStatusReport{}} {
				out.Encode(&common.MessageCommandLong{
					TargetSystem: ids.System, TargetComponent: autopilot.Component,
					Command: common.MAV_CMD_SET_MESSAGE_INTERVAL, Param1: float32(m.GetID()), Param2: float32(Step.Microseconds()),
				})
			}
			link.Send(out.Drain())
		case chunk := <-link.Received():
			for _, p := range in.Decode(chunk.Data) {
				if at, ok := SimulatedPosition(p.Message); ok && p.System == ids.System {
					a.simulated, a.simulatedAt = at, w.Now
				}
			}
			for _, r := range driver.Receive(chunk.Data) {
				switch r := r.(type) {
				case autopilot.Heartbeat:
					a.mode = r.Mode
				case autopilot.Position:
					a.onPosition(r)
				}
			}
		}
	}
}

// SimulatedPosition returns the true position, if m is a simulator's word on it.
func SimulatedPosition(m message.Message) (at geo.LatLon, ok bool) {
	switch m := m.(type) {
	case *ardupilotmega.MessageSimstate:
		at = mavlink.FromE7(m.Lat, m.Lng)
	case *common.MessageSimState:
		at = mavlink.FromE7(m.LatInt, m.LonInt) // its floats are good only to a metre or two
	}
	return at, at != geo.LatLon{} && at.Check() == nil
}

// onPosition runs the world on the autopilot's clock, at whatever speed that goes.
func (a *attachment) onPosition(p autopilot.Position) {
	w := a.world
	elapsed := max(p.Boot-a.boot, 0)
	if a.boot == 0 {
		elapsed = 0
	}
	a.boot, w.Now = p.Boot, w.Now+elapsed

	at, source := p.At, fromEstimate
	if a.simulated != (geo.LatLon{}) && w.Now-a.simulatedAt < truthLife {
		at, source = a.simulated, fromSimulator
	} else if !p.Valid {
		a.sensors.step(nil)
		return
	}
	if source != a.source {
		a.source = source
		a.log.Info("the true position comes from "+source, "at", at)
	}
	if _, inside := w.Site.Grid.Index(w.Site.Grid.Project(at)); inside == a.outside {
		if a.outside = !inside; a.outside {
			a.log.Warn("the vehicle is outside the site, where the sensors have nothing to see", "at", at)
		}
	}
	a.sensors.step(w.moveTo(ardusub.Truth{At: at, Depth: p.Depth, Altitude: a.seabed(at, w.Now) - p.Depth, Mode: a.mode}, elapsed))
}
