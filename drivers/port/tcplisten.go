package port

import (
	"context"
	"errors"
	"io"
	"net"
	"time"
)

// tcpListener serves its newest connection. A peer that died without closing
// must not lock out its successor.
type tcpListener struct {
	net.Listener
	accepted chan net.Conn
}

func listenTCP(ctx context.Context, hostPort string) (endpoint, error) {
	config := net.ListenConfig{KeepAliveConfig: keepAlive, Control: limitRetransmission}
	listener, err := config.Listen(ctx, "tcp", hostPort)
	if err != nil {
		return nil, err
	}
	l := &tcpListener{Listener: listener, accepted: make(chan net.Conn)}
	go l.accept(ctx)
	return l, nil
}

func (l *tcpListener) accept(ctx context.Context) {
	var current net.Conn
	for {
		conn, err := l.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil { // such as running out of file descriptors
			time.Sleep(retryPause)
			continue
		}
		if current != nil {
			current.Close()
		}
		current = conn
		select {
		case l.accepted <- conn:
		case <-ctx.Done():
			conn.Close()
			return
		}
	}
}

func (l *tcpListener) connect(ctx context.Context) (io.ReadWriteCloser, error) {
	select {
	case conn := <-l.accepted:
		return tcpPeer{conn}, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

type tcpPeer struct{ net.Conn }

func (p tcpPeer) Read(b []byte) (int, error) {
	n, err := p.Conn.Read(b)
	if errors.Is(err, net.ErrClosed) {
		err = errReplaced
	}
	return n, err
}
