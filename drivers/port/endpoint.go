package port

import (
	"context"
	"errors"
	"io"
)

// An endpoint yields connections, one after another.
type endpoint interface {
	// connect returns the next connection. Closing that must end a waiting Read.
	connect(ctx context.Context) (io.ReadWriteCloser, error)
	// Close ends a waiting connect, where its context does not.
	Close() error
}

// errReplaced ends a connection to a listener because a newer peer has come.
var errReplaced = errors.New("replaced by a newer peer")

// start returns the endpoint at a. Unless that is a listener, it also makes the
// first connection, so that what is sent straight after Open has somewhere to
// go.
func (a address) start(ctx context.Context) (e endpoint, first io.ReadWriteCloser, err error) {
	switch a.scheme {
	case "tcp-listen":
		e, err = listenTCP(ctx, a.target)
		return e, nil, err
	case "udp-listen":
		e, err = listenUDP(a.target)
		return e, nil, err
	case "tcp", "udp":
		e = client(a)
		first, _ = e.connect(ctx) // the peer may start later; the next try is logged
		return e, first, nil
	case "udp-broadcast":
		e = broadcast(a.target)
	case "serial":
		e = &serialDevice{name: a.target, baud: a.baud}
	case "pty":
		e = terminalPath(a.target)
	}
	first, err = e.connect(ctx)
	return e, first, err
}
