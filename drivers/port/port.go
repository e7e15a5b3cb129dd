package port

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"sync"
	"time"
)

const (
	readSize   = 64 << 10 // bytes: the largest datagram
	inboxSize  = 256      // chunks
	retryPause = 250 * time.Millisecond
	flushLimit = 500 * time.Millisecond
)

// Chunk is some bytes as they arrived, cut anywhere.
type Chunk struct {
	Data  []byte // the receiver owns it
	Fresh bool   // the first bytes of a new connection
}

// Port is an open URL.
type Port struct {
	endpoint endpoint
	log      *slog.Logger
	received chan Chunk
	logged   linkState // only run touches it

	cancel  context.CancelFunc
	stopped chan struct{}
	closed  sync.Once

	mu     sync.Mutex
	outbox *outbox // nil while disconnected
}

type linkState int

const (
	untried linkState = iota
	up
	down
)

// Open starts a port. It fails on a bad URL, an address that cannot be listened
// on, or a device that cannot be opened; a network peer may come later. A serial
// port takes from 0.1 to 1 s, to discard its backlog. log may be nil.
func Open(url string, log *slog.Logger) (*Port, error) { return begin(url, log, false) }

// Await is Open, except that a device too may come later.
func Await(url string, log *slog.Logger) (*Port, error) { return begin(url, log, true) }

func begin(url string, log *slog.Logger, patient bool) (*Port, error) {
	a, err := parse(url)
	if err != nil {
		return nil, err
	}
	if log == nil {
		log = slog.New(slog.DiscardHandler)
	}
	ctx, cancel := context.WithCancel(context.Background())
	e, conn, err := a.start(ctx)
	if err != nil && patient && (a.scheme == "serial" || a.scheme == "udp-broadcast") {
		conn = nil
	} else if err != nil {
		cancel()
		return nil, fmt.Errorf("%s: %w", url, err)
	}
	p := &Port{
		endpoint: e,
		log:      log.With("port", url),
		received: make(chan Chunk, inboxSize),
		cancel:   cancel,
		stopped:  make(chan struct{}),
	}
	if conn != nil {
		p.attach(conn)
	}
	go p.run(ctx, conn)
	return p, nil
}

// Received delivers what arrives, in order, and is closed by Close. Reading
// from the device pauses while it is full.
func (p *Port) Received() <-chan Chunk { return p.received }

// Send queues a copy of data and never blocks. It is dropped, whole, if nothing
// is connected or if it cannot leave soon. Over UDP it is one datagram.
func (p *Port) Send(data []byte) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.outbox != nil && len(data) > 0 {
		p.outbox.put(parcel{data: bytes.Clone(data), queued: time.Now()})
	}
}

// Close waits up to half a second for queued data to leave, then releases
// everything. Later calls do nothing.
func (p *Port) Close() (err error) {
	p.closed.Do(func() {
		p.detach(flushLimit)
		p.cancel()
		err = p.endpoint.Close()
		<-p.stopped
	})
	return err
}

func (p *Port) attach(conn io.Writer) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.outbox = newOutbox(conn)
}

func (p *Port) detach(patience time.Duration) {
	p.mu.Lock()
	o := p.outbox
	p.outbox = nil
	p.mu.Unlock()
	if o != nil {
		o.finish(patience)
	}
}

// run serves conn, if there is one, and then each connection after it.
func (p *Port) run(ctx context.Context, conn io.ReadWriteCloser) {
	defer close(p.stopped)
	defer close(p.received)
	buffer := make([]byte, readSize)
	for ; ; conn = nil {
		var err error
		if conn == nil {
			if conn, err = p.endpoint.connect(ctx); err == nil {
				p.attach(conn)
			}
		}
		if err == nil {
			err = p.serve(ctx, conn, buffer)
		}
		if ctx.Err() != nil {
			return
		}
		if errors.Is(err, errReplaced) {
			continue
		}
		if p.enter(down) {
			p.log.Warn("no connection; will keep trying", "cause", err)
		}
		select {
		case <-time.After(retryPause):
		case <-ctx.Done():
			return
		}
	}
}

// serve reads conn until it fails or the port closes, then closes it.
func (p *Port) serve(ctx context.Context, conn io.ReadWriteCloser, buffer []byte) error {
	hangUp := sync.OnceFunc(func() { conn.Close() })
	stop := context.AfterFunc(ctx, hangUp)
	defer func() {
		stop()
		p.detach(0)
		hangUp()
	}()
	for fresh := true; ; {
		n, err := conn.Read(buffer)
		if n > 0 {
			// Only data shows that a peer is there: dialling over UDP always succeeds.
			if p.enter(up) {
				p.log.Info("connected")
			}
			select {
			case p.received <- Chunk{Data: bytes.Clone(buffer[:n]), Fresh: fresh}:
			case <-ctx.Done():
				return ctx.Err()
			}
			fresh = false
		}
		if err != nil {
			return err
		}
	}
}

// enter notes the state of the link, and says whether that is a change.
func (p *Port) enter(s linkState) bool {
	changed := p.logged != s
	p.logged = s
	return changed
}
