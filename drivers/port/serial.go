package port

import (
	"context"
	"errors"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"go.bug.st/serial"
)

const (
	backlogWindow = 100 * time.Millisecond
	backlogLimit  = time.Second // a sped-up simulator outruns the baud rate for good
)

// serialDevice opens a serial port by its name, each time afresh, as a device
// that is plugged in again is a new file.
type serialDevice struct {
	name string

	mu   sync.Mutex
	baud int
	line serial.Port // nil while closed
}

func (d *serialDevice) connect(context.Context) (io.ReadWriteCloser, error) {
	d.mu.Lock()
	baud := d.baud
	d.mu.Unlock()
	line, err := serial.Open(d.name, &serial.Mode{BaudRate: baud})
	if err != nil {
		return nil, err
	}
	err = discardBacklog(line, baud)
	d.mu.Lock()
	defer d.mu.Unlock()
	if err == nil && d.baud != baud { // it was changed meanwhile
		err = line.SetMode(&serial.Mode{BaudRate: d.baud})
	}
	if err != nil {
		line.Close()
		return nil, err
	}
	d.line = line
	return &serialLine{Port: line, device: d}, nil
}

func (*serialDevice) Close() error { return nil }

// discardBacklog empties the system's buffer, then reads and drops whatever a
// bridge was holding behind it. That comes faster than the wire could carry it,
// so the backlog is over after a window in which no more than that arrived.
func discardBacklog(line serial.Port, baud int) error {
	if err := errors.Join(line.ResetInputBuffer(), line.SetReadTimeout(backlogWindow/5)); err != nil {
		return err
	}
	wire := int(float64(baud) / 10 * backlogWindow.Seconds()) // 8N1 is 10 bits a byte
	buffer := make([]byte, readSize)
	for range backlogLimit / backlogWindow {
		arrived := 0
		for start := time.Now(); time.Since(start) < backlogWindow; {
			n, err := line.Read(buffer)
			if err != nil {
				return err
			}
			arrived += n
		}
		if arrived <= wire+wire/4 {
			break
		}
	}
	return line.SetReadTimeout(serial.NoTimeout)
}

// serialLine does two things that the library leaves to its caller. It finishes
// a write that a signal cut short, and refuses to write after Close, when the
// descriptor's number may belong to another file.
type serialLine struct {
	serial.Port
	device *serialDevice
	closed atomic.Bool
}

func (l *serialLine) Close() error {
	l.closed.Store(true)
	l.device.mu.Lock()
	l.device.line = nil
	l.device.mu.Unlock()
	return l.Port.Close()
}

func (l *serialLine) Write(b []byte) (written int, err error) {
	for written < len(b) {
		if l.closed.Load() {
			return written, os.ErrClosed
		}
		n, err := l.Port.Write(b[written:])
		written += n
		if err != nil && !errors.Is(err, syscall.EINTR) {
			return written, err
		}
	}
	return written, nil
}
