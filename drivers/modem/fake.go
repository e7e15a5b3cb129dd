package modem

import (
	"fmt"
	"strconv"
	"time"
)

// FakeDelphis answers as a Delphis is documented to, for tests.
type FakeDelphis struct {
	Address int

	command   []byte
	lastByte  time.Duration
	busyUntil time.Duration
}

// Write takes bytes from the host. It returns the modem's reply, and any packet
// that it now puts in the water. A pause within a command is an error, and so is
// a command while a packet is still leaving.
func (f *FakeDelphis) Write(now time.Duration, data []byte) (reply, packet []byte) {
	const refusal = "E\r\n"
	if len(f.command) > 0 && now-f.lastByte > 2*time.Millisecond {
		f.command, reply = nil, []byte(refusal)
	}
	f.lastByte = now
	for _, b := range data {
		if f.command = append(f.command, b); f.command[0] != '$' {
			f.command = nil
		}
		if len(f.command) < 4 {
			continue
		}
		switch n, err := strconv.Atoi(string(f.command[2:4])); {
		case f.command[1] != 'B' || err != nil || n < 2 || n > mostPayload || len(f.command) == 4+n && now < f.busyUntil:
			f.command, reply = nil, append(reply, refusal...)
		case len(f.command) == 4+n:
			f.busyUntil = now + 105*time.Millisecond + time.Duration(n+16)*time.Second/80
			f.command, reply, packet = nil, fmt.Appendf(reply, "$B%02d\r\n", n), f.command[4:]
		}
	}
	return reply, packet
}

// Hear returns what the modem tells its host of another's packet: nothing, if it
// was itself sending.
func (f *FakeDelphis) Hear(now time.Duration, from int, packet []byte) []byte {
	if now < f.busyUntil {
		return nil
	}
	return fmt.Appendf(nil, "#B%03d%02d%sQ56D+000\r\n", from, len(packet), packet)
}
