package sim

import (
	"log/slog"

	"reefnode/drivers/port"
	"reefnode/sim/instrument"
)

// payload is the sensors of a world, on real ports.
type payload struct {
	world   *World
	sensors []sensor
	feed    *feed // nil without a camera
	log     *slog.Logger
}

type sensor struct {
	port   *port.Port
	device *instrument.Instrument // nil for lines of reflectance
}

func openPayload(w *World, o HILOptions) (*payload, error) {
	p := &payload{world: w, log: o.Log}
	if o.Feed != "" {
		var err error
		if p.feed, err = openFeed(o.Feed); err != nil {
			return nil, err
		}
	}
	for i, url := range []string{o.Spectrometer, o.Downwelling} {
		if url == "" {
			break
		}
		opened, err := port.Open(url, o.Log)
		if err != nil {
			p.close()
			return nil, err
		}
		s := sensor{port: opened}
		if o.Instrument.Device != "" {
			s.device = instrument.New(o.Instrument, w.Site.Spectral.Wavelengths, o.Seed, i == 1)
		}
		p.sensors = append(p.sensors, s)
	}
	return p, nil
}

// step follows a step of the world, which gave line.
func (p *payload) step(line []byte) {
	w := p.world
	if frame := w.Frame(); frame != nil {
		if err := p.feed.show(frame); err != nil {
			p.log.Warn("a frame was lost", "cause", err)
		}
	}
	for _, s := range p.sensors {
		var requests []byte
		for range len(s.port.Received()) {
			requests = append(requests, (<-s.port.Received()).Data...)
		}
		switch {
		case s.device == nil:
			s.port.Send(line)
		case w.scene.failing(deadSensor, w.Now):
			s.device.PowerCut()
		default:
			s.device.Receive(requests)
			seabed := w.Truth.SpectrumAt(w.Site.Grid.Project(w.truth.At))
			s.port.Send(s.device.Step(w.Now, instrument.Scene{Reflectance: seabed, Altitude: w.truth.Altitude, Depth: w.truth.Depth}))
		}
	}
}

func (p *payload) close() {
	if p.feed != nil {
		p.feed.close()
	}
	for _, s := range p.sensors {
		s.port.Close()
	}
}
