package port

import (
	"context"
	"io"
	"net"
	"time"
)

const (
	dialTimeout = 2 * time.Second

	// silenceLimit is how long a TCP peer may acknowledge nothing. A cut tether
	// or a peer that lost power says no goodbye.
	silenceLimit = 5 * time.Second
)

var keepAlive = net.KeepAliveConfig{
	Enable: true, Idle: time.Second, Interval: time.Second, Count: int(silenceLimit / time.Second),
}

// client connects out, over TCP or UDP.
type client address

func (c client) connect(ctx context.Context) (io.ReadWriteCloser, error) {
	d := net.Dialer{Timeout: dialTimeout, KeepAliveConfig: keepAlive}
	if c.scheme == "tcp" {
		d.Control = limitRetransmission
	}
	return d.DialContext(ctx, c.scheme, c.target)
}

func (client) Close() error { return nil }
