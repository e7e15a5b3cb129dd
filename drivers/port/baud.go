package port

import "go.bug.st/serial"

// Baud returns the speed that a serial URL names, or 0 for any other.
func Baud(url string) int {
	a, _ := parse(url)
	return a.baud
}

// SetBaud changes a serial port's speed, now and for later connections. Bytes
// that are on their way are garbled. On any other port it does nothing.
func (p *Port) SetBaud(baud int) {
	d, ok := p.endpoint.(*serialDevice)
	if !ok {
		return
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.baud = baud
	if d.line != nil {
		_ = d.line.SetMode(&serial.Mode{BaudRate: baud}) // a broken line also fails its reader
	}
}
