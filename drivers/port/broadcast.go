package port

import (
	"context"
	"io"
	"net"
)

// broadcast is a network's broadcast address, and a port that every member listens on.
type broadcast string

func (b broadcast) connect(ctx context.Context) (io.ReadWriteCloser, error) {
	all, err := net.ResolveUDPAddr("udp4", string(b))
	if err != nil {
		return nil, err
	}
	config, local := listenToBroadcasts(*all)
	socket, err := config.ListenPacket(ctx, "udp4", local.String())
	if err != nil {
		return nil, err
	}
	return broadcaster{socket.(*net.UDPConn), all}, nil
}

func (broadcast) Close() error { return nil }

type broadcaster struct {
	*net.UDPConn
	all *net.UDPAddr
}

func (b broadcaster) Write(data []byte) (int, error) { return b.WriteToUDP(data, b.all) }
