package spectrometer

import (
	"time"

	"reefnode/drivers/port"
	"reefnode/drivers/spectrometer/device"
	"reefnode/drivers/spectrometer/radiometry"
	"reefnode/drivers/spectrometer/ramses"
	"reefnode/drivers/spectrometer/sts"
)

// The numbers of the ports.
const (
	Seabed = iota
	Downwelling
)

// rig is a driver for each port.
type rig []device.Driver

func newRig(c *radiometry.Calibration, urls []string) rig {
	r := make(rig, len(urls))
	for i, url := range urls {
		switch baud := port.Baud(url); c.Device {
		case radiometry.STS:
			r[i] = sts.New(baud)
		case radiometry.RAMSES:
			r[i] = ramses.New(baud)
		default:
			r[i] = newBoard(c.Board, baud)
		}
	}
	return r
}

// Tick does what has fallen due. It should be called ten times a second or more.
func (r rig) Tick(now time.Duration) {
	for _, d := range r {
		d.Tick(now)
	}
}

// Outgoing returns the bytes to send on a port, once. If baud is not 0, the
// port must change to it first.
func (r rig) Outgoing(port int) (data []byte, baud int) { return r[port].Outgoing() }

// Status describes the device on each port.
func (r rig) Status() []device.Status {
	all := make([]device.Status, len(r))
	for i, d := range r {
		all[i] = d.Status()
	}
	return all
}

func (r rig) frames(now time.Duration, port int, data []byte, fresh bool) []device.Frame {
	if fresh {
		r[port].Reset()
	}
	return r[port].Receive(now, data)
}
