//go:build !linux

package port

import "net"

// listenToBroadcasts takes the whole port, as not every system can bind a broadcast address.
func listenToBroadcasts(all net.UDPAddr) (net.ListenConfig, *net.UDPAddr) {
	return net.ListenConfig{}, &net.UDPAddr{Port: all.Port}
}
