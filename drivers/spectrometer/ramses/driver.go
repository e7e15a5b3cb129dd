package ramses

import (
	"fmt"
	"strings"
	"time"

	"reefnode/drivers/spectrometer/device"
)

// What every RAMSES G2 has in common.
const (
	Pixels    = 250
	FullScale = 65535
)

// Registers, and the value that starts a measurement.
const (
	RegisterBusy     = 1
	RegisterSerial   = 10   // five, of text
	RegisterSetting  = 107  // exposure; 0 is automatic
	RegisterExposure = 2005 // ms, as used
	RegisterCounts   = 3124
	Measure          = 0x0400
)

var (
	identify     = request{Read, RegisterSerial, 5}
	readSetting  = request{Read, RegisterSetting, 1}
	automate     = request{Write, RegisterSetting, 0}
	trigger      = request{Write, RegisterBusy, Measure}
	poll         = request{Read, RegisterBusy, 1}
	readExposure = request{Read, RegisterExposure, 1}
	readFirst    = request{Read, RegisterCounts, Pixels / 2}
	readSecond   = request{Read, RegisterCounts + Pixels/2, Pixels / 2}
)

const (
	gap          = 5 * time.Millisecond // Modbus wants 3.5 characters of silence between frames
	firstPoll    = 250 * time.Millisecond
	measureLimit = 30 * time.Second // ranging, then an exposure of up to 8.192 s
)

// Driver implements [device.Driver].
type Driver struct {
	device.Link

	held []byte
	now  time.Duration

	request  request // the one in flight, or the next
	inFlight bool
	sent     time.Duration
	due      time.Duration // when to send it, or to give up on it

	// The measurement began at triggered, and ended between busy and idle.
	triggered, busy, idle time.Duration
	frame                 device.Frame
}

// New returns a driver for a port of the given speed, or 0 for a network port.
func New(baud int) *Driver { return &Driver{Link: device.Link{Baud: baud}, request: identify} }

// Hold does nothing: the device's own ranging is always used.
func (*Driver) Hold(time.Duration) {}

// Reset implements [device.Driver].
func (d *Driver) Reset() {
	d.drop(len(d.held))
	// A connection's first bytes are usually the answer to this very request.
	if d.request != identify {
		d.next(gap, identify)
	}
}

func (d *Driver) drop(n int) {
	d.held = d.held[n:]
	d.Report.Skipped += n
}

func (d *Driver) next(pause time.Duration, r request) {
	d.request, d.inFlight, d.due = r, false, d.now+pause
}

// Tick implements [device.Driver].
func (d *Driver) Tick(now time.Duration) {
	if d.now = now; d.inFlight && now >= d.due {
		d.Report.Timeouts++
		d.retry(0)
	}
	if !d.inFlight && now >= d.due {
		d.drop(len(d.held))
		d.inFlight, d.sent, d.due = true, now, now+d.Allow(8+d.request.answerSize())
		d.Send(d.request.bytes())
	}
}

// retry follows silence or a refusal. While it measures, the device may be too
// busy to answer a poll.
func (d *Driver) retry(pause time.Duration) {
	if d.request == poll && d.now-d.triggered < measureLimit {
		d.next(pause, poll)
	} else {
		d.next(pause, identify)
	}
}

// Receive implements [device.Driver].
func (d *Driver) Receive(now time.Duration, data []byte) []device.Frame {
	d.now, d.held = now, append(d.held, data...)
	var answer []byte
	if d.inFlight {
		answer = d.request.find(d.held)
	}
	if answer == nil {
		d.drop(max(len(d.held)-d.request.answerSize(), 0))
		return nil
	}
	d.Report.Skipped += len(d.held) - len(answer)
	d.held = nil
	if answer[1]&exception != 0 {
		d.Report.Problem = fmt.Sprintf("it refused register %d with Modbus exception %d", d.request.register, answer[2])
		d.retry(firstPoll)
		return nil
	}
	return d.onAnswer(answer[3 : len(answer)-2])
}

func (d *Driver) onAnswer(words []byte) []device.Frame {
	switch first := big.Uint16(words); d.request {
	case identify:
		d.Report.Identity = device.Identity{Serial: strings.Trim(string(words), "\x00 "), Pixels: Pixels, FullScale: FullScale}
		d.next(gap, readSetting)
	case readSetting:
		// The setting outlives a power cut, so it is not written without need.
		if d.next(gap, trigger); first != 0 {
			d.next(gap, automate)
		}
	case automate:
		d.next(gap, trigger)
	case trigger:
		d.triggered, d.busy = d.sent, d.sent
		d.next(firstPoll, poll)
	case poll:
		if first == 0 {
			d.idle = d.sent
			d.next(gap, readExposure)
			break
		}
		d.busy = d.sent
		if d.retry(gap); d.request != poll {
			d.Report.Problem = "it never finishes a measurement"
		}
	case readExposure:
		d.frame = device.Frame{Exposure: time.Duration(first) * time.Millisecond}
		if d.next(gap, readFirst); first == 0 {
			d.Report.Problem = "it reports an exposure of 0"
			d.next(firstPoll, identify)
		}
	case readFirst, readSecond:
		for ; len(words) > 0; words = words[2:] {
			d.frame.Counts = append(d.frame.Counts, float32(big.Uint16(words)))
		}
		if d.request == readFirst {
			d.next(gap, readSecond)
			break
		}
		// Ranging comes first, so the exposure that counts ends with the measurement.
		end := (max(d.busy, min(d.triggered+d.frame.Exposure, d.idle))+d.idle)/2 + device.Transfer(8, d.Baud)
		d.frame.Age = max(d.now-end, 0) + d.frame.Exposure/2
		d.Report.Frames++
		d.Report.Problem = ""
		d.next(gap, trigger)
		return []device.Frame{d.frame}
	}
	return nil
}
