package autopilot

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"reefnode/internal/need"
)

// replay feeds a recording of real ArduSub to a driver, in chunks that ignore
// its framing. The 8-byte timestamp before each frame serves as line noise.
func replay(t *testing.T, name string) (reports []Report) {
	t.Helper()
	data, err := os.ReadFile(need.Data(t, "ardusub-logs", name))
	if err != nil {
		t.Fatal(err)
	}
	d := New(Options{Component: 191})
	for chunk := range slices.Chunk(data, 61) {
		reports = append(reports, d.Receive(chunk)...)
	}

	// Bytes 5 to 9 of a frame: system 1, component 1, message 33.
	if got, want := len(positions(reports)), bytes.Count(data, []byte{1, 1, 33, 0, 0}); got != want {
		t.Errorf("%d positions of %d", got, want)
	}
	return reports
}

func positions(reports []Report) (list []Position) {
	for _, r := range reports {
		if p, ok := r.(Position); ok {
			list = append(list, p)
		}
	}
	return list
}

// story lists each change of mode, arming and validity, by the second.
func story(reports []Report) string {
	var events []string
	var position Position
	var low bool
	last := Heartbeat{Kind: Sub, Mode: Manual}
	note := func(changed bool, what any) {
		if changed {
			events = append(events, fmt.Sprint(position.Boot.Round(time.Second).Seconds(), " ", what))
		}
	}
	for _, r := range reports {
		switch r := r.(type) {
		case Heartbeat:
			note(r.Mode != last.Mode, r.Mode)
			note(r.Armed && !last.Armed, "armed")
			note(!r.Armed && last.Armed, "disarmed")
			last = r
		case Position:
			was, coasted := position.Valid, position.Coasting > 0
			position = r
			note(r.Coasting > 0 && !coasted, "coasting")
			note(r.Valid && !was, "valid")
			note(!r.Valid && was, "invalid")
		case Leak:
			note(true, "leak")
		case Battery:
			note(r.Low && !low, "low battery")
			low = r.Low
		case Reboot:
			note(true, "reboot")
		}
	}
	return strings.Join(events, ", ")
}

func TestRecordings(t *testing.T) {
	for name, want := range map[string]string{
		"01_boot_guided.tlog":   "42 valid, 43 GUIDED, 45 armed, 128 SURFACE, 152 ALT_HOLD, 158 disarmed",
		"02_position_loss.tlog": "41 GUIDED, 41 armed, 41 valid, 75 coasting, 82 invalid, 134 ALT_HOLD",
		"04_failsafes.tlog": "42 GUIDED, 42 armed, 42 valid, 112 ALT_HOLD, 128 GUIDED, 143 disarmed, 153 armed, " +
			"183 SURFACE, 190 ALT_HOLD, 193 GUIDED, 203 leak, 224 SURFACE, 225 low battery",
	} {
		t.Run(name, func(t *testing.T) {
			if got := story(replay(t, name)); got != want {
				t.Errorf("got  %s\nwant %s", got, want)
			}
		})
	}
}

func TestRecordedPositionsLookGoodBeforeTheyAre(t *testing.T) {
	list := positions(replay(t, "01_boot_guided.tlog"))
	at := func(boot time.Duration) Position {
		return list[slices.IndexFunc(list, func(p Position) bool { return p.Boot >= boot })]
	}
	if p := at(20 * time.Second); p.Valid || p.At.String() != "21.430000,-157.790000" {
		t.Errorf("before the EKF was ready: %+v", p)
	}
	if p := at(124 * time.Second); !p.Valid || p.Depth != 29.995 {
		t.Errorf("at the 30 m target: %+v", p)
	}
}
