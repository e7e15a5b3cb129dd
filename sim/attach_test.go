package sim_test

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/bluenviron/gomavlib/v3/pkg/dialects/ardupilotmega"
	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"
	"github.com/bluenviron/gomavlib/v3/pkg/message"

	"reefnode/drivers/mavlink"
	"reefnode/sim"
	"reefnode/sim/demo"
)

func TestAttachedHILSensesFromTheBestPositionThatItHas(t *testing.T) {
	scene := must(demo.Generate(t.Context(), t.TempDir(), 4, 12))
	lat, lon := mavlink.ToE7(scene.Start)
	const astray = 500 // of the estimate: 5 m north
	for name, c := range map[string]struct {
		truth  message.Message
		lat    int32
		source string
	}{
		"SIMSTATE":  {&ardupilotmega.MessageSimstate{Lat: lat, Lng: lon}, lat, "simulator"},
		"SIM_STATE": {&common.MessageSimState{LatInt: lat, LonInt: lon}, lat, "simulator"},
		"hardware":  {&common.MessageAttitude{}, lat + astray, "own estimate"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
			defer cancel()
			vehicle, node := must(net.ListenPacket("udp", "127.0.0.1:0")), must(net.ListenPacket("udp", "127.0.0.1:0"))
			defer vehicle.Close()
			defer node.Close()
			go func() {
				e, buffer := mavlink.NewEncoder(1, 1), make([]byte, 4096)
				for ms := uint32(1000); ; {
					n, from, err := vehicle.ReadFrom(buffer)
					if err != nil {
						return
					}
					for _, p := range mavlink.NewDecoder().Decode(buffer[:n]) {
						if m, ok := p.Message.(*common.MessageCommandLong); !ok || m.Command != common.MAV_CMD_SET_MESSAGE_INTERVAL {
							t.Errorf("hil sent %+v", p.Message)
						}
						e.Encode(c.truth)
						e.Encode(&ardupilotmega.MessageEkfStatusReport{Flags: 831})
						e.Encode(&common.MessageGlobalPositionInt{TimeBootMs: ms, Lat: lat + astray, Lon: lon})
						ms += 1000
					}
					_, _ = vehicle.WriteTo(e.Drain(), from) // it will be asked again
				}
			}()
			go func() {
				_, _, _ = node.ReadFrom(make([]byte, 4096)) // the first spectrum
				cancel()
			}()
			flown := must(sim.HIL(ctx, sim.HILOptions{
				Scene: scene, Attach: true, Log: slog.New(slog.DiscardHandler),
				Autopilot: "udp:" + vehicle.LocalAddr().String(), Spectrometer: "udp:" + node.LocalAddr().String(),
			}))
			if !errors.Is(ctx.Err(), context.Canceled) || flown.At != mavlink.FromE7(c.lat, lon) || !strings.Contains(flown.Source, c.source) {
				t.Errorf("%v: %+v", ctx.Err(), flown)
			}
		})
	}
}
