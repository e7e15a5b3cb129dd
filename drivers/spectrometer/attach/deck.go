package attach

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"reefnode/drivers/spectrometer"
	"reefnode/drivers/spectrometer/device"
	"reefnode/site"
)

const (
	tick          = 20 * time.Millisecond
	answerLimit   = 10 * time.Second // for a device to be heard at all
	spectrumLimit = 40 * time.Second // for a spectrum, even from a RAMSES in the dark
)

type conversation interface {
	Talker
	Tick(now time.Duration)
	Status() []device.Status
}

// converse runs c until receive is done, fails, or has had its time.
func (p *Ports) converse(ctx context.Context, c conversation, limit time.Duration, receive func(time.Duration, Chunk) (bool, error)) error {
	ticker, start := time.NewTicker(tick), time.Now()
	defer ticker.Stop()
	for {
		now := time.Since(start)
		for i, status := range c.Status() {
			if now > answerLimit && status.Pixels == 0 || now > spectrumLimit && status.Frames == 0 {
				return fmt.Errorf("%s: %s", p.lines[i].url, diagnose(status))
			}
		}
		if now > limit {
			return fmt.Errorf("%s: too few usable spectra in %v: check its power and cable", p.lines[0].url, limit)
		}
		c.Tick(now)
		p.Flush(c)
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-ticker.C:
		case chunk := <-p.received:
			if done, err := receive(time.Since(start), chunk); done || err != nil {
				return err
			}
		}
	}
}

func diagnose(s device.Status) string {
	switch {
	case s.Problem != "":
		return s.Problem + ": check the baud rate and the kind of device"
	case s.Pixels > 0:
		return "it answers, but sends no spectrum: cut its power and try again"
	case s.Skipped > 0:
		return fmt.Sprintf("it sent %d bytes that are not its protocol: check the baud rate and the kind of device", s.Skipped)
	}
	return "it is silent: check its power, cable and baud rate, the kind of device, and whether a board needs --spectrometer-request"
}

// Probe waits for a spectrum from each device, and describes them in one line.
// Darkness and saturation are no fault, as the vehicle is on deck.
func Probe(ctx context.Context, o spectrometer.Options, library *site.Spectral) (string, error) {
	if library == nil {
		return "", errors.New("the site has no spectral library: prepare it with --library")
	}
	s, err := spectrometer.New(o, library)
	if err != nil {
		return "", err
	}
	p, err := open(o.URLs(), false, 0, nil)
	if err != nil {
		return "", err
	}
	defer p.Close()
	err = p.converse(ctx, s, spectrumLimit, func(now time.Duration, c Chunk) (bool, error) {
		s.Receive(now, c.Port, c.Data, c.Fresh)
		all := s.Status()
		_, err := s.Identified()
		return all[0].Frames > 0 && all[len(all)-1].Frames > 0, err
	})
	if err != nil {
		return "", err
	}
	if sent, bands := s.Status()[0].Pixels, len(library.Wavelengths); o.Calibration == "" && sent != bands {
		return "", fmt.Errorf("%s: it sends %d values, and the library has %d wavelengths: if they are counts, record a --calibration with reefnode calibrate", o.URL, sent, bands)
	} else if o.Calibration == "" {
		return fmt.Sprintf("lines of %d values, one for each of the library's wavelengths", sent), nil
	}
	var parts []string
	for _, status := range s.Status() {
		parts = append(parts, strings.TrimSpace(fmt.Sprintf("%s sends %d pixels", status.Serial, status.Pixels)))
	}
	return strings.Join(parts, ", and downwelling ") + ", as calibrated in " + o.Calibration, nil
}
