package ardusub

import (
	"bytes"
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/bluenviron/gomavlib/v3/pkg/dialect"
	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"
	"github.com/bluenviron/gomavlib/v3/pkg/frame"
	"github.com/bluenviron/gomavlib/v3/pkg/streamwriter"

	"reefnode/drivers/autopilot"
	"reefnode/drivers/mavlink"
	"reefnode/internal/sitl"
)

var key = &mavlink.Key{1, 2, 3}

// onlyTheKeyIsObeyed starts with a clock that was never set.
func onlyTheKeyIsObeyed(p *peer) {
	p.driver = autopilot.New(autopilot.Options{Key: key})
	p.wait(8)
	p.enter(autopilot.AltHold)
	manual := &common.MessageSetMode{TargetSystem: 1, BaseMode: 1, CustomMode: 19}
	p.station.Encode(manual)
	p.station.Signer = mavlink.NewSigner(&mavlink.Key{9}, time.Now)
	p.station.Encode(manual)
	p.wait(3)
	if c := p.driver.Counts(); p.heartbeat.Mode != autopilot.AltHold || c.WrongKey+c.Replayed+c.Unsigned > 0 {
		p.Errorf("%+v, %+v", p.heartbeat, c)
	}
}

func TestSigning(t *testing.T) {
	v := New(Options{Start: home, Key: key, Clock: time.Now})
	onlyTheKeyIsObeyed(newPeer(t, stepping(v)))
}

// The firmware takes anything on its first port, so the node has the second, and
// what passes between them is the firmware's own routing.
func TestFirmwareSignsAndPassesOrdersOn(t *testing.T) {
	sitl.Run(t, sitl.Options{Speedup: 5}, func(t *testing.T) {
		ground := newPeer(t, dial(t, sitl.Address))
		ground.silent = true
		next[autopilot.Heartbeat](ground, 30)
		ground.exchange(setupSigning(t))
		ground.wait(3)

		second := dial(t, sitl.SecondAddress)
		node := newPeer(t, func(data []byte) []byte { ground.step(); return second(data) })
		onlyTheKeyIsObeyed(node)

		ground.station.Signer = mavlink.NewSigner(key, time.Now)
		ground.station.Encode(&common.MessageCommandLong{TargetSystem: 1, TargetComponent: 192, Command: autopilot.OrderCommand, Param1: 1})
		order := next[autopilot.Order](node, 10)
		node.driver.Answer(order, true)
		node.until("answered", 10, func() bool {
			return slices.ContainsFunc(only[*common.MessageCommandAck](ground.messages), func(m *common.MessageCommandAck) bool {
				return order.Start && m.Command == autopilot.OrderCommand && m.Result == common.MAV_RESULT_ACCEPTED
			})
		})
	})
}

// setupSigning is a ground station's message, which the node never sends.
func setupSigning(t *testing.T) []byte {
	var out bytes.Buffer
	rw := &dialect.ReadWriter{Dialect: common.Dialect}
	w := streamwriter.Writer{FrameWriter: &frame.Writer{ByteWriter: &out, DialectRW: rw}, Version: streamwriter.V2, SystemID: 255}
	m := &common.MessageSetupSigning{TargetSystem: 1, TargetComponent: 1, SecretKey: *key, InitialTimestamp: 1e12}
	if err := errors.Join(rw.Initialize(), w.FrameWriter.Initialize(), w.Initialize(), w.Write(m)); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}
