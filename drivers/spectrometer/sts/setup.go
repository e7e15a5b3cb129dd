package sts

import (
	"fmt"
	"math"
	"strings"

	"reefnode/drivers/spectrometer/device"
)

const maxTerms = 16

// onSetUp takes the answer to anything but a request for a spectrum.
func (d *Driver) onSetUp(m Message) error {
	switch m.Type {
	case Restart:
		d.next(settle, GetSerial)
	case GetSerial:
		d.found = device.Identity{Serial: strings.Trim(string(m.Data), "\x00 "), Pixels: Pixels, FullScale: FullScale}
		if d.Baud != d.wanted {
			d.next(0, SetBaud, little.AppendUint32(nil, uint32(d.wanted))...)
		} else {
			d.next(0, CountWavelength)
		}
	case SetBaud:
		d.SetBaud(d.wanted)
		d.next(settle, GetSerial)
	case CountWavelength, CountLinearity:
		if len(m.Data) != 1 || m.Data[0] > maxTerms {
			return fmt.Errorf("it gave % .8x as a number of coefficients", m.Data)
		}
		d.terms = make([]float64, 0, m.Data[0])
		d.nextTerm(m.Type + 1)
	case GetWavelength, GetLinearity:
		if len(m.Data) != 4 {
			return fmt.Errorf("it gave a coefficient of %d bytes", len(m.Data))
		}
		d.terms = append(d.terms, float64(math.Float32frombits(little.Uint32(m.Data))))
		d.nextTerm(m.Type)
	case SetExposure:
		d.next(0, GetSpectrum)
	}
	return nil
}

// nextTerm asks for a polynomial's next coefficient, or moves on after its last.
func (d *Driver) nextTerm(get Type) {
	switch {
	case len(d.terms) < cap(d.terms):
		d.next(0, get, byte(len(d.terms)))
	case get == GetWavelength:
		d.found.Wavelengths = device.Wavelengths(d.terms, 0, Pixels)
		d.next(0, CountLinearity)
	default:
		d.found.Linearity = d.terms
		d.Report.Identity = d.found
		d.expose()
	}
}
