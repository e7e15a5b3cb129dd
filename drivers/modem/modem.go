// Package modem puts the link's frames through whatever is on a port: nothing,
// as with a cable, a radio or a network, or a Succorfish Delphis acoustic modem.
// It is a pure protocol, and package port carries its bytes.
package modem

import (
	"fmt"
	"strconv"
	"strings"

	"reefnode/drivers/port"
)

// Modem turns frames into a port's bytes, and back.
type Modem interface {
	// Wrap returns what to write to the port, in one write, to send a frame to everyone.
	Wrap(frame []byte) []byte
	// Unwrap takes the port's bytes, cut anywhere, and returns what others have sent.
	Unwrap(data []byte) []byte
	// Refused counts the frames that the modem would not send.
	Refused() int
}

// Line is what a link's URL names.
type Line struct {
	Modem
	Port string // a URL for package port
	// BitRate is the usual pace, and MostBitRate the fastest that can work, in bit/s.
	BitRate, MostBitRate int
}

// networkRate is as fast as the link has any use for.
const networkRate = 20000

// Parse reads a port's URL, delphis:DEVICE, or delphis: and a port's URL.
func Parse(url string) (Line, error) {
	if rest, ok := strings.CutPrefix(url, "delphis:"); ok {
		if scheme, _, _ := strings.Cut(rest, ":"); !strings.Contains(rest, ":") || strings.HasPrefix(scheme, "/") {
			rest = fmt.Sprintf("serial:%s:%d", strings.TrimSuffix(rest, ":9600"), delphisBaud)
		}
		return Line{new(Delphis), rest, delphisRate, 2 * delphisRate}, port.Check(rest)
	}
	line := Line{plain{}, url, networkRate, 1 << 30}
	if err := port.Check(url); err != nil {
		return line, fmt.Errorf("%w; a link may also be udp-broadcast:ADDRESS:PORT or delphis:DEVICE", err)
	}
	if strings.HasPrefix(url, "serial:") {
		// A byte takes ten bits on the wire, and a radio's air is slower than its port.
		baud, _ := strconv.Atoi(url[strings.LastIndexByte(url, ':')+1:]) // Check has read it
		line.MostBitRate = baud / 10 * 8
		line.BitRate = min(line.MostBitRate/2, networkRate)
	}
	return line, nil
}

type plain struct{}

func (plain) Wrap(frame []byte) []byte  { return frame }
func (plain) Unwrap(data []byte) []byte { return data }
func (plain) Refused() int              { return 0 }
