package port

import (
	"context"
	"io"
	"net"
	"time"
)

// udpListener treats each run of datagrams from one source as a connection.
type udpListener struct {
	net.PacketConn
	buffer []byte

	// A datagram taken from the socket and not yet read; from is nil if none.
	held []byte
	from net.Addr
}

func listenUDP(hostPort string) (endpoint, error) {
	socket, err := net.ListenPacket("udp", hostPort)
	if err != nil {
		return nil, err
	}
	return &udpListener{PacketConn: socket, buffer: make([]byte, readSize)}, nil
}

// hold waits until a datagram is held.
func (l *udpListener) hold() error {
	if l.from != nil {
		return nil
	}
	n, from, err := l.ReadFrom(l.buffer)
	if err == nil {
		l.held, l.from = l.buffer[:n], from
	}
	return err
}

func (l *udpListener) connect(context.Context) (io.ReadWriteCloser, error) {
	if err := l.SetReadDeadline(time.Time{}); err != nil {
		return nil, err
	}
	if err := l.hold(); err != nil {
		return nil, err
	}
	return udpPeer{l, l.from}, nil
}

type udpPeer struct {
	listener *udpListener
	addr     net.Addr
}

func (p udpPeer) Read(b []byte) (int, error) {
	l := p.listener
	if err := l.hold(); err != nil {
		return 0, err
	}
	if l.from.String() != p.addr.String() {
		return 0, errReplaced
	}
	l.from = nil
	return copy(b, l.held), nil
}

func (p udpPeer) Write(b []byte) (int, error) { return p.listener.WriteTo(b, p.addr) }

// Close ends a waiting Read, and leaves the socket to the next peer.
func (p udpPeer) Close() error { return p.listener.SetReadDeadline(time.Unix(1, 0)) }
