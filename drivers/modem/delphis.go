package modem

import (
	"bytes"
	"fmt"
	"regexp"
	"strconv"
)

const (
	delphisBaud = 9600
	// A packet of n bytes is in the water for 0.305 s + n/80 s. At up to twice this
	// rate, even the shortest frame has left before the next is due.
	delphisRate = 100
	mostPayload = 64
)

// Delphis speaks to a Succorfish Delphis (NM3).
type Delphis struct {
	held    []byte
	midLine bool // the rest of a line is to be passed over
	refused int
}

// Wrap makes a broadcast command. It has no terminator, and must be written without a pause.
func (*Delphis) Wrap(frame []byte) []byte { return fmt.Appendf(nil, "$B%02d%s", len(frame), frame) }

// Refused counts the modem's error replies.
func (d *Delphis) Refused() int { return d.refused }

// arrival begins a broadcast, which names its sender, or a packet for this unit alone.
var arrival = regexp.MustCompile(`^#(?:B\d{3}|U)(\d\d)`)

// Unwrap returns the payloads of arrivals. They are binary, so it goes by their lengths.
func (d *Delphis) Unwrap(data []byte) (payloads []byte) {
	const longestHead = len("#B00064")
	b := append(d.held, data...) //nolint:gocritic // held is replaced below
	for len(b) > 0 {
		step := 1
		if head := arrival.FindSubmatch(b[:min(len(b), longestHead)]); head != nil {
			if n, _ := strconv.Atoi(string(head[1])); n <= mostPayload {
				if step = len(head[0]) + n; len(b) < step {
					break
				}
				payloads = append(payloads, b[step-n:step]...)
			}
		} else if b[0] == '#' && len(b) < longestHead || !d.midLine && string(b) == "E" {
			break
		} else if !d.midLine && bytes.HasPrefix(b, []byte("E\r")) {
			d.refused++
		}
		d.midLine, b = step > 1 || b[0] != '\n', b[step:]
	}
	d.held = bytes.Clone(b)
	return payloads
}
