package attach

import (
	"context"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"reefnode/drivers/port"
	"reefnode/drivers/spectrometer"
	"reefnode/site"
)

// reopenAfter is the silence after which a serial port is closed and opened.
// That restarts most Arduino boards, and frees a stuck USB adapter.
const reopenAfter = 20 * time.Second

// Chunk is some bytes from one of the ports.
type Chunk struct {
	Port  int // spectrometer.Seabed or spectrometer.Downwelling
	Data  []byte
	Fresh bool // the first of a connection
}

// Talker is a [spectrometer.Sensor] or a [spectrometer.Recording].
type Talker interface {
	Outgoing(port int) (data []byte, baud int)
}

// Ports are those of a spectrometer and its downwelling sensor.
type Ports struct {
	lines    []*line
	received chan Chunk
	stop     context.CancelFunc
	running  sync.WaitGroup
}

type line struct {
	url  string
	port atomic.Pointer[port.Port]
	baud atomic.Int64 // as last asked for
}

func (l *line) setBaud(baud int) {
	l.baud.Store(int64(baud))
	l.port.Load().SetBaud(baud)
}

// Open opens the ports that o names. Unless patient, as in mid-dive, it fails on
// a missing port, and waits to hear that calibrated devices are the right ones.
// log may be nil.
func Open(ctx context.Context, o spectrometer.Options, library *site.Spectral, patient bool, log *slog.Logger) (*Ports, error) {
	s, err := spectrometer.New(o, library)
	if err != nil {
		return nil, err
	}
	silence := reopenAfter
	if o.Calibration == "" && o.Request == "" {
		silence = 0 // a logger that streams reflectance may take as long as it likes
	}
	p, err := open(o.URLs(), patient, silence, log)
	if err != nil || patient || o.Calibration == "" {
		return p, err
	}
	err = p.converse(ctx, s, spectrumLimit, func(now time.Duration, c Chunk) (bool, error) {
		s.Receive(now, c.Port, c.Data, c.Fresh)
		return s.Identified()
	})
	if err != nil {
		p.Close()
		return nil, err
	}
	for _, l := range p.lines { // as the caller's new Sensor expects
		l.setBaud(port.Baud(l.url))
	}
	return p, nil
}

// open reopens a serial port after so much silence, unless that is 0.
func open(urls []string, patient bool, silence time.Duration, log *slog.Logger) (*Ports, error) {
	ctx, stop := context.WithCancel(context.Background())
	p := &Ports{received: make(chan Chunk), stop: stop}
	begin := port.Open
	if patient {
		begin = port.Await
	}
	for i, url := range urls {
		opened, err := begin(url, log)
		if err != nil {
			p.Close()
			return nil, err
		}
		l := &line{url: url}
		l.port.Store(opened)
		l.baud.Store(int64(port.Baud(url)))
		p.lines = append(p.lines, l)
		p.running.Go(func() { p.forward(ctx, i, l, silence, log) })
	}
	return p, nil
}

func (p *Ports) forward(ctx context.Context, number int, l *line, silence time.Duration, log *slog.Logger) {
	defer func() { l.port.Load().Close() }()
	for {
		var silent <-chan time.Time
		if silence > 0 && l.baud.Load() != 0 {
			silent = time.After(silence)
		}
		select {
		case <-ctx.Done():
			return
		case c := <-l.port.Load().Received():
			select {
			case p.received <- Chunk{number, c.Data, c.Fresh}:
			case <-ctx.Done():
			}
		case <-silent:
			l.port.Load().Close()
			again, err := port.Await(l.url, log)
			if err != nil { // only a malformed URL fails, and this one has been opened
				return
			}
			l.port.Store(again)
			again.SetBaud(int(l.baud.Load()))
		}
	}
}

// Received delivers what arrives on any of the ports.
func (p *Ports) Received() <-chan Chunk { return p.received }

// Flush sends what t has to send. Call it after each Tick and Receive.
func (p *Ports) Flush(t Talker) {
	for i, l := range p.lines {
		data, baud := t.Outgoing(i)
		if baud != 0 {
			l.setBaud(baud)
		}
		l.port.Load().Send(data)
	}
}

// Close releases the ports.
func (p *Ports) Close() {
	p.stop()
	p.running.Wait()
}
