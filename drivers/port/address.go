package port

import (
	"errors"
	"fmt"
	"net"
	"strconv"
	"strings"
)

// address is a parsed URL.
type address struct {
	scheme string
	target string // a device, a path, or HOST:PORT
	baud   int
}

// Check says what is wrong with the form of a URL, without opening anything.
func Check(url string) error {
	_, err := parse(url)
	return err
}

func parse(url string) (address, error) {
	var a address
	a.scheme, a.target, _ = strings.Cut(url, ":")
	want := "serial:DEVICE:BAUD, tcp:HOST:PORT, tcp-listen:HOST:PORT, udp:HOST:PORT, udp-listen:HOST:PORT or pty:PATH"
	ok := false
	switch a.scheme {
	case "serial":
		want = "serial:DEVICE:BAUD, such as serial:/dev/ttyUSB0:115200 or serial:COM3:115200"
		// The last colon, as names under /dev/serial/by-path hold several.
		if i := strings.LastIndexByte(a.target, ':'); i > 0 {
			baud, err := strconv.ParseUint(a.target[i+1:], 10, 31)
			a.target, a.baud, ok = a.target[:i], int(baud), err == nil && baud > 0
		}
	case "tcp", "tcp-listen", "udp", "udp-listen", "udp-broadcast":
		want = fmt.Sprintf("%[1]s:HOST:PORT with a port from 1 to 65535, such as %[1]s:127.0.0.1:14550", a.scheme)
		if host, port, err := net.SplitHostPort(a.target); err == nil {
			number, err := strconv.ParseUint(port, 10, 16)
			ok = err == nil && number > 0 && host != "" && !strings.Contains(host, "/")
		}
	case "pty":
		want, ok = "pty:PATH, such as pty:/tmp/spectrometer", a.target != ""
	}
	if !ok {
		return address{}, errors.New(strconv.Quote(url) + " is not a port: want " + want)
	}
	return a, nil
}
