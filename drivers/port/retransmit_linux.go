package port

import (
	"syscall"

	"golang.org/x/sys/unix"
)

// limitRetransmission gives up on a TCP connection after silenceLimit. Linux
// would otherwise go on for a quarter of an hour, and deliver an old waypoint
// when the cable came back.
func limitRetransmission(_, _ string, c syscall.RawConn) error {
	return c.Control(func(fd uintptr) {
		// Emulators may lack the option, and the connection works without it.
		_ = unix.SetsockoptInt(int(fd), unix.IPPROTO_TCP, unix.TCP_USER_TIMEOUT, int(silenceLimit.Milliseconds()))
	})
}
