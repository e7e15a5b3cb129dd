package spectrometer

import (
	"bytes"
	"fmt"
	"time"

	"reefnode/drivers/spectrometer/device"
	"reefnode/drivers/spectrometer/radiometry"
)

// A board's fixed exposure is unknown, and opening its port may restart it.
const boardPatience = 3 * time.Second

// board is the [device.Driver] of the line format.
type board struct {
	device.Link
	device.Exposure

	radiometry.Board
	line   Line
	length int // bytes of the line so far, or of the last one
	ended  bool

	inFlight bool
	sent     time.Duration
	due      time.Duration // when to ask, or to give up on the answer
	exposure time.Duration // the board's; 0 if it is not ours to set
}

func newBoard(settings radiometry.Board, baud int) *board {
	b := &board{Link: device.Link{Baud: baud}, Board: settings}
	if b.FullScale > 0 { // the first line of counts usually saturates
		b.Reset()
	}
	return b
}

func (b *board) Reset() {
	b.line.Reset()
	b.Changed()
	b.length = 0
}

func (b *board) Tick(now time.Duration) {
	if b.Request == "" || now < b.due {
		return
	}
	if b.inFlight {
		// The answer may yet come, and be taken for that of the next request.
		b.Report.Timeouts++
		b.Reset()
	}
	// Nothing acknowledges an exposure, and a board that restarts forgets it. So
	// it goes with every request.
	if b.ExposureCommand != "" {
		if b.Time() != b.exposure {
			b.exposure = b.Time()
			b.Changed()
		}
		b.Send(fmt.Appendf(nil, "%s %.6f\n", b.ExposureCommand, b.exposure.Seconds()))
	}
	b.Send([]byte(b.Request + "\n"))
	b.inFlight, b.sent, b.due = true, now, now+boardPatience+2*b.exposure
}

func (b *board) Receive(now time.Duration, data []byte) (frames []device.Frame) {
	left := len(data)
	for piece := range bytes.Lines(data) {
		if b.ended {
			b.length = 0
		}
		left, b.length, b.ended = left-len(piece), b.length+len(piece), piece[len(piece)-1] == '\n'
		skipping := b.line.skipping
		readings := b.line.Receive(piece)
		if b.inFlight { // a long line on a slow port is not silence
			b.due = max(b.due, min(now+device.Patience, b.sent+b.Allow(maxLine)))
		}
		if skipping && b.ended {
			b.Report.Skipped += b.length
			b.answered()
		}
		for _, r := range readings {
			if f, ok := b.frame(now, r, left); ok {
				frames = append(frames, f)
			}
		}
	}
	return frames
}

func (b *board) answered() { b.inFlight, b.due = false, b.sent+device.Period }

// frame takes a line, after which so many more bytes have come.
func (b *board) frame(now time.Duration, r Reading, after int) (device.Frame, bool) {
	f := device.Frame{Counts: r.Values, Exposure: b.exposure, Age: device.Transfer(b.length+after, b.Baud)}
	if r.Err != nil {
		b.Report.Skipped += b.length
		b.Report.Problem = r.Err.Error()
		return f, true
	}
	b.Report.Pixels, b.Report.FullScale, b.Report.Problem = len(r.Values), b.FullScale, ""
	asked := b.inFlight
	b.answered()
	if b.ExposureCommand != "" {
		if !asked || !b.Judge(r.Values, b.FullScale) {
			return f, false
		}
		f.Age = max(now-b.sent-b.exposure/2, 0)
	} else if asked { // the exposure lies somewhere between the request and the line
		f.Age = (f.Age + now - b.sent) / 2
	}
	b.Report.Frames++
	return f, true
}
