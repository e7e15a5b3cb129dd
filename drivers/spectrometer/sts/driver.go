package sts

import (
	"fmt"
	"time"

	"reefnode/drivers/spectrometer/device"
)

// What every STS has in common.
const (
	Pixels    = 1024
	FullScale = 16383
	WakeBaud  = 9600
)

const (
	bareSize = headerSize + trailerSize
	deferred = 255                    // the error number of "the answer will follow"
	settle   = 500 * time.Millisecond // after a change of speed, or a refusal
)

// Driver implements [device.Driver].
type Driver struct {
	device.Link
	device.Exposure

	wanted  int // baud
	decoder Decoder
	now     time.Duration

	request  Message // the one in flight, or the next
	inFlight bool
	sent     time.Duration
	due      time.Duration // when to send it, or to give up on it

	found    device.Identity // so far
	terms    []float64       // of the polynomial being read, with room for all
	exposure time.Duration   // the device's
	missed   int             // spectra in a row
}

// New returns a driver for a port of the given speed. With 0, for a network
// port, the device's speed is left alone.
func New(baud int) *Driver {
	return &Driver{Link: device.Link{Baud: baud}, wanted: baud, request: Message{Type: GetSerial}}
}

// Reset implements [device.Driver].
func (d *Driver) Reset() {
	d.Report.Skipped += d.decoder.Drop()
	// A connection's first bytes are usually the answer to this very request.
	if d.request.Type != GetSerial {
		d.next(0, GetSerial)
	}
}

// Tick implements [device.Driver].
func (d *Driver) Tick(now time.Duration) {
	if d.now = now; d.inFlight && now >= d.due {
		d.giveUp()
	}
	if d.inFlight || now < d.due {
		return
	}
	d.request.Tag++
	d.inFlight, d.sent, d.due = true, now, now+d.Allow(2*bareSize)
	if d.request.Type == GetSpectrum {
		d.due = now + 2*d.exposure + d.Allow(2*bareSize+2*Pixels)
	}
	d.Send(d.request.Bytes())
}

// next makes a request the one to send, after a pause.
func (d *Driver) next(pause time.Duration, t Type, data ...byte) {
	d.request = Message{Type: t, Tag: d.request.Tag, Data: data}
	if t == SetBaud || t == SetExposure || t == Restart {
		d.request.Flags = WantAck
	}
	d.inFlight, d.due = false, d.now+pause
}

func (d *Driver) giveUp() {
	d.Report.Timeouts++
	d.Report.Skipped += d.decoder.Drop()
	switch d.request.Type {
	case GetSerial:
		if d.Baud != d.wanted {
			d.SetBaud(d.wanted)
		} else if d.wanted != 0 {
			d.SetBaud(WakeBaud)
		}
	case SetBaud: // it may have answered at the new speed
		d.SetBaud(d.wanted)
	case GetSpectrum:
		// It has twice answered everything but this.
		if d.missed++; d.missed%2 == 0 {
			d.next(0, Restart)
			return
		}
	}
	d.next(0, GetSerial)
}

// Receive implements [device.Driver].
func (d *Driver) Receive(now time.Duration, data []byte) (frames []device.Frame) {
	d.now = now
	messages, skipped := d.decoder.Receive(data)
	d.Report.Skipped += skipped
	for _, m := range messages {
		var err error
		switch {
		case !d.inFlight || m.Type != d.request.Type || m.Tag != d.request.Tag || m.Flags&(Reply|Ack|Nack|Fault) == 0:
			d.Report.Skipped += len(m.Bytes())
		case m.Error == deferred:
		case m.Flags&(Nack|Fault) != 0 && m.Type == SetBaud:
			d.next(0, CountWavelength) // slow spectra are better than none
		case m.Flags&(Nack|Fault) != 0:
			err = fmt.Errorf("it refused message %#08x with error %d", uint32(m.Type), m.Error)
		case m.Type == GetSpectrum:
			frames, err = d.onSpectrum(frames, m.Data)
		default:
			err = d.onSetUp(m)
		}
		if err != nil {
			d.Report.Problem = err.Error()
			d.next(settle, GetSerial)
		}
	}
	d.Tick(now)
	return frames
}

func (d *Driver) onSpectrum(frames []device.Frame, data []byte) ([]device.Frame, error) {
	if len(data) != 2*Pixels {
		return frames, fmt.Errorf("it sent %d pixels, not %d: turn its pixel binning off", len(data)/2, Pixels)
	}
	counts := make([]float32, Pixels)
	for i := range counts {
		counts[i] = float32(little.Uint16(data[2*i:]))
	}
	if d.Judge(counts, FullScale) {
		// Timing from the request leaves out however long the answer took to come.
		middle := d.sent + device.Transfer(bareSize, d.Baud) + d.exposure/2
		frames = append(frames, device.Frame{Counts: counts, Exposure: d.exposure, Age: max(d.now-middle, 0)})
		d.Report.Frames++
	}
	d.missed, d.Report.Problem = 0, ""
	if d.Time() != d.exposure {
		d.expose()
	} else {
		d.next(d.sent+device.Period-d.now, GetSpectrum)
	}
	return frames, nil
}

func (d *Driver) expose() {
	d.exposure = d.Time()
	d.Changed()
	d.next(0, SetExposure, little.AppendUint32(nil, uint32(d.exposure.Microseconds()))...)
}
