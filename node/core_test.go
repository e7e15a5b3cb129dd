package node

import (
	"encoding/binary"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"

	"reefnode/drivers/autopilot"
	"reefnode/drivers/mavlink"
	"reefnode/drivers/spectrometer"
	"reefnode/internal/need"
	"reefnode/node/loop"
	"reefnode/node/survey"
	"reefnode/site"
	"reefnode/site/geo"
)

// bench is a Core over a flat seabed at the recordings' home. Its planner never
// answers, as a recorded vehicle would not obey.
type bench struct {
	*Core
	sent  *mavlink.Decoder
	story []string
	texts []*common.MessageStatustext
	acks  []common.MAV_RESULT
}

func newBench(o loop.Options) *bench {
	home := geo.LatLon{Lat: 21.43, Lon: -157.79}
	g := geo.Grid{EPSG: geo.UTMZone(home), Cell: 50, Width: 20, Height: 20}
	p := g.Project(home)
	g.West, g.North = p.X-500, p.Y+500
	all := slices.Repeat([]bool{true}, g.Cells())
	chart := &site.Chart{Grid: g, MinDepth: 1.5, Margin: 4, Depth: slices.Repeat([]float32{50}, g.Cells()), Inside: all}
	mission := survey.DefaultMission()
	mission.Distance = 2000
	b := &bench{sent: mavlink.NewDecoder()}
	lines, _ := spectrometer.New(spectrometer.Options{}, nil)
	b.Core = NewCore(loop.New(&site.Site{Grid: g, Chart: chart, Mapped: all}, mission, loop.Memory{}, o), autopilot.Options{}, lines, b)
	return b
}

// note adds to the story, by the autopilot's clock, unless it is a repeat.
func (b *bench) note(what string) {
	if n := len(b.story); n == 0 || !strings.HasSuffix(b.story[n-1], what) {
		b.story = append(b.story, fmt.Sprint(b.boot.Round(time.Second).Seconds(), " ", what))
	}
}

func (b *bench) Queue(loop.Job) {}
func (b *bench) Say(loop.Say)   {}

func (b *bench) Keep(r survey.Record) {
	switch r := r.Body.(type) {
	case *survey.PhaseChange:
		if !r.Obeyed {
			b.note(r.String() + ": " + r.Reason)
		}
	case *survey.Alert:
		b.note(r.Event + ": " + r.Action)
	}
}

func (b *bench) Send(data []byte) {
	for _, p := range b.sent.Decode(data) {
		switch m := p.Message.(type) {
		case *common.MessageCommandLong:
			if m.Command != common.MAV_CMD_SET_MESSAGE_INTERVAL {
				b.note("sent " + autopilot.Sub.Mode(uint32(m.Param2)).String())
			}
		case *common.MessageSetPositionTargetGlobalInt:
			b.note("sent a depth")
		case *common.MessageMissionItemInt:
			b.note("sent a target")
		case *common.MessageStatustext:
			b.texts = append(b.texts, m)
		case *common.MessageCommandAck:
			b.acks = append(b.acks, m.Result)
		}
	}
}

func startOrder() []byte {
	station := mavlink.NewEncoder(255, 190)
	station.Encode(&common.MessageCommandLong{TargetSystem: 1, TargetComponent: 192, Command: autopilot.OrderCommand, Param1: 1})
	return station.Drain()
}

// replay feeds in a recording at its own pace, and start orders at some seconds.
func (b *bench) replay(t *testing.T, name string, orders ...time.Duration) {
	t.Helper()
	log, err := os.ReadFile(need.Data(t, "ardusub-logs", name))
	if err != nil {
		t.Fatal(err)
	}
	for last := binary.BigEndian.Uint64(log); len(log) > 0; {
		stamp, size := max(last, binary.BigEndian.Uint64(log)), 8+12+int(log[9])
		b.Advance(time.Duration(stamp-last) * time.Microsecond)
		b.FromAutopilot(log[8:size])
		if len(orders) > 0 && b.boot >= orders[0]*time.Second {
			b.FromAutopilot(startOrder())
			orders = orders[1:]
		}
		b.Tick()
		last, log = stamp, log[size:]
	}
}

func TestRecordingsOfArduSubGiveTheRightDecisions(t *testing.T) {
	for name, c := range map[string]struct {
		orders []time.Duration
		want   string
	}{
		// GUIDED before arming starts nothing, and this SURFACE is not the node's.
		"01_boot_guided.tlog": {nil, "45 steering: auto-start; 128 released: mode changed by the pilot"},
		// The GPS is cut at 74 s, and the EKF admits it at 82 s. The recorded
		// vehicle leaves GUIDED only at 134 s.
		"02_position_loss.tlog": {nil, "41 steering: auto-start; 75 recovering (holding): position lost; 75 position lost: holding; 75 sent ALT_HOLD; " +
			"91 recovering (ascending): position lost; 91 sent ALT_HOLD; 121 not coming up: reported; 121 sent ALT_HOLD; 134 sent a depth"},
		"03_auto_mission.tlog": {[]time.Duration{100}, ""},
		// The first order comes in the pilot's mode, and the last during a leak.
		// The recorded vehicle does not surface when asked, so the other way up is tried.
		"04_failsafes.tlog": {[]time.Duration{120, 135, 160, 195, 210}, "42 steering: auto-start; 112 released: mode changed by the pilot; " +
			"135 steering: start order; 143 released: disarmed; 160 steering: start order; 183 released: mode changed by the autopilot's failsafe; " +
			"195 steering: start order; 203 recovering (surfacing): leak; 203 leak: surfacing; 203 sent SURFACE; " +
			"206 recovering (ascending): leak; 206 sent ALT_HOLD; 225 battery down to its reserve: reported"},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(loop.Options{AutoStart: true})
			if b.replay(t, name, c.orders...); strings.Join(b.story, "; ") != c.want {
				t.Errorf("got  %s\nwant %s", strings.Join(b.story, "; "), c.want)
			}
		})
	}
}

func TestOrdersAreAnsweredAndALeakIsCritical(t *testing.T) {
	const refused, obeyed = common.MAV_RESULT_TEMPORARILY_REJECTED, common.MAV_RESULT_ACCEPTED
	for passive, want := range map[bool][]common.MAV_RESULT{false: {refused, obeyed}, true: {refused, refused}} {
		b := newBench(loop.Options{Passive: passive})
		b.replay(t, "04_failsafes.tlog", 120, 195)
		told := slices.ContainsFunc(b.texts, func(m *common.MessageStatustext) bool {
			return strings.HasPrefix(m.Text, "reefnode leak") && m.Severity == common.MAV_SEVERITY_CRITICAL
		})
		if moved := strings.Contains(fmt.Sprint(b.story), "sent"); !slices.Equal(b.acks, want) || !told || moved == passive {
			t.Errorf("passive %v: answers %v, and %v", passive, b.acks, b.story)
		}
	}
}

func TestGarbageAndOtherVehiclesAreCountedAndChangeNothing(t *testing.T) {
	b := newBench(loop.Options{AutoStart: true})
	other := mavlink.NewEncoder(2, 1)
	for range 3 {
		other.Encode(&common.MessageStatustext{Text: autopilot.LeakText})
	}
	b.FromAutopilot(slices.Concat([]byte("line noise"), other.Drain(), startOrder()[:20], startOrder()))
	b.FromSpectrometer(spectrometer.Seabed, []byte("0.1,\x00\xff\n"), false)
	b.Advance(tallyEvery)
	b.Tick()
	b.Tally()
	m := b.Loop.Memory()
	if m.Skipped["autopilot: garbage bytes"] != 30 || m.Skipped["autopilot: damaged frames"] != 1 || m.Skipped["autopilot: other vehicles' messages"] != 3 ||
		m.Rejected["unreadable line"] != 1 || b.story != nil || len(b.acks) != 1 {
		t.Errorf("skipped %v, rejected %v, and did %v", m.Skipped, m.Rejected, b.story)
	}
}
