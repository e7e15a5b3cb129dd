package device

import "time"

// Driver speaks one instrument's protocol. Times are on any monotonic clock.
type Driver interface {
	// Reset is for a new connection, before its first bytes are received.
	Reset()
	// Tick does what has fallen due. It should be called ten times a second or more.
	Tick(now time.Duration)
	// Receive takes bytes, cut anywhere, and returns the frames that they complete.
	Receive(now time.Duration, data []byte) []Frame
	// Outgoing returns the bytes to send, once. If baud is not 0, the port must
	// change to it first.
	Outgoing() (data []byte, baud int)
	// Hold fixes the exposure, on a device that allows it; 0 is automatic.
	Hold(exposure time.Duration)
	Status() Status
}

// Frame is one spectrum as the device sent it.
type Frame struct {
	Counts   []float32     // nil for a line that could not be read
	Exposure time.Duration // 0 where the device does not tell
	Age      time.Duration // from the middle of the exposure to its receipt
}

// Identity is what a device says of itself. Protocols differ in what they tell.
type Identity struct {
	Serial      string
	Pixels      int // 0 until the device has been heard
	FullScale   float64
	Wavelengths []float64 // nm
	Linearity   []float64 // a polynomial in counts above dark, to divide them by
}

// Status is how a conversation has gone.
type Status struct {
	Identity
	Frames   int
	Skipped  int    // bytes that were no part of an awaited answer
	Timeouts int    // requests that went unanswered
	Problem  string // the last refusal or nonsense, until the next good frame
}

// Period is the least time between requests for a spectrum.
const Period = 200 * time.Millisecond

// Patience is how long an answer may take, beyond its exposure and transfer.
const Patience = time.Second

// Link is the part of a driver that faces the port.
type Link struct {
	Report Status
	Baud   int // the port's; 0 if it is not a serial port

	out     []byte
	changed bool
}

// Status implements [Driver].
func (l *Link) Status() Status { return l.Report }

// Send queues bytes for Outgoing.
func (l *Link) Send(data []byte) { l.out = append(l.out, data...) }

// SetBaud has Outgoing ask for another speed.
func (l *Link) SetBaud(baud int) { l.Baud, l.changed = baud, l.changed || baud != l.Baud }

// Outgoing implements [Driver].
func (l *Link) Outgoing() (data []byte, baud int) {
	if l.changed {
		baud = l.Baud
	}
	data, l.out, l.changed = l.out, nil, false
	return data, baud
}

// Allow returns how long to wait for so many bytes. A network port may hide a
// serial bridge, so it is given the time of a slow one.
func (l *Link) Allow(bytes int) time.Duration {
	if l.Baud == 0 {
		return Patience + Transfer(bytes, 9600)
	}
	return Patience + Transfer(bytes, l.Baud)
}

// Transfer returns the time that bytes take on an 8N1 line, or 0 if baud is 0.
func Transfer(bytes, baud int) time.Duration {
	if baud == 0 {
		return 0
	}
	return time.Duration(bytes) * 10 * time.Second / time.Duration(baud)
}

// Polynomial returns c[0] + c[1]·x + c[2]·x² + ….
func Polynomial(c []float64, x float64) float64 {
	sum := 0.0
	for i := len(c) - 1; i >= 0; i-- {
		sum = sum*x + c[i]
	}
	return sum
}

// Wavelengths evaluates a polynomial at n pixels, numbered from first.
func Wavelengths(c []float64, first, n int) []float64 {
	nm := make([]float64, n)
	for i := range nm {
		nm[i] = Polynomial(c, float64(first+i))
	}
	return nm
}
