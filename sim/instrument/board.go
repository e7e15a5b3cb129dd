package instrument

import (
	"bytes"
	"strconv"
	"strings"
	"time"

	"reefnode/drivers/spectrometer"
)

const (
	boardExposure = 8 * time.Millisecond // a panel at noon nearly fills the scale
	streamPeriod  = 500 * time.Millisecond
)

// board is a C12880MA on a microcontroller.
type board struct {
	*Instrument
	held       []byte
	set, inUse time.Duration // exposures
	next       time.Duration // when to stream
}

func newBoard(i *Instrument) *board {
	i.baud = 115200
	// Charge has gathered since the power came on, so the first spectrum saturates.
	return &board{Instrument: i, set: boardExposure, inUse: 50 * boardExposure}
}

func (b *board) step() {
	if b.Device == Streaming && b.now >= b.next && b.taking == nil {
		b.next = b.now + streamPeriod
		b.read()
	}
}

func (b *board) read() {
	b.take(0, b.inUse, func(counts []float32) { b.send(spectrometer.AppendLine(nil, counts)) })
	b.inUse = b.set
}

func (b *board) receive(data []byte) {
	if b.Device == Streaming {
		return
	}
	b.held = append(b.held, data...)
	end := bytes.LastIndexByte(b.held, '\n') + 1
	for line := range strings.Lines(string(b.held[:end])) {
		command, argument, _ := strings.Cut(strings.TrimSpace(line), " ")
		if seconds, err := strconv.ParseFloat(argument, 64); command == "SPEC.INTEG" && err == nil && seconds > 0 && seconds <= 10 {
			b.set = time.Duration(seconds * float64(time.Second))
		} else if command == "SPEC.READ?" {
			b.read()
		} else {
			b.send([]byte("unknown command\n"))
		}
	}
	b.held = b.held[max(end, len(b.held)-64):]
}
