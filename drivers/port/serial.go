package port

import (
	"context"
	"errors"
	"io"
	"os"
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
type serialDevice address

func (d serialDevice) connect(context.Context) (io.ReadWriteCloser, error) {
	line, err := serial.Open(d.target, &serial.Mode{BaudRate: d.baud})
	if err != nil {
		return nil, err
	}
	if err := discardBacklog(line, d.baud); err != nil {
		line.Close()
		return nil, err
	}
	return &serialLine{Port: line}, nil
}

func (serialDevice) Close() error { return nil }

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
	closed atomic.Bool
}

func (l *serialLine) Close() error {
	l.closed.Store(true)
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
