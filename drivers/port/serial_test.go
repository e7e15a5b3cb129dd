package port

import (
	"testing"
	"testing/synctest"
	"time"

	"go.bug.st/serial"
)

// bridge is a serial port that passes on a backlog at 1 MB/s, and after that
// an instrument at 10 kB/s.
type bridge struct {
	serial.Port
	backlog int // bytes
}

func (*bridge) ResetInputBuffer() error            { return nil }
func (*bridge) SetReadTimeout(time.Duration) error { return nil }

func (b *bridge) Read([]byte) (int, error) {
	time.Sleep(time.Millisecond)
	n := min(b.backlog, 1000)
	b.backlog -= n
	return max(n, 10), nil
}

// On a fake clock, so nothing here depends on how fast the machine is.
func TestDiscardingLastsAsLongAsTheBacklog(t *testing.T) {
	for backlog, want := range map[int]time.Duration{0: backlogWindow, 250_000: 4 * backlogWindow, 1 << 30: backlogLimit} {
		synctest.Test(t, func(t *testing.T) {
			start := time.Now()
			check(t, discardBacklog(&bridge{backlog: backlog}, 115200))
			if took := time.Since(start); took != want {
				t.Errorf("%d bytes: took %v, want %v", backlog, took, want)
			}
		})
	}
}
