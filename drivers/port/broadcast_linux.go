package port

import (
	"errors"
	"net"
	"syscall"
)

// listenToBroadcasts hears only what is sent to that address, and lets other
// processes on this computer hear it too.
func listenToBroadcasts(all net.UDPAddr) (net.ListenConfig, *net.UDPAddr) {
	return net.ListenConfig{Control: func(_, _ string, c syscall.RawConn) (err error) {
		failed := c.Control(func(fd uintptr) { err = syscall.SetsockoptInt(int(fd), syscall.SOL_SOCKET, syscall.SO_REUSEADDR, 1) })
		return errors.Join(failed, err)
	}}, &all
}
