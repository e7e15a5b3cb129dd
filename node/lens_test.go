package node

import (
	"testing"
	"time"
)

func TestShutterKeepsItsInterval(t *testing.T) {
	const every, dive = 2 * time.Second, 200 * time.Second
	for _, period := range []time.Duration{33 * time.Millisecond, time.Second, every} {
		s, taken := shutter{every: every}, 0
		for i := range dive / period {
			if jitter := i % 2 * period / 5; s.takes(i*period + jitter) {
				taken++
			}
		}
		if taken < 100 || taken > 101 {
			t.Errorf("it took %d of the frames %v apart", taken, period)
		}
	}
}
