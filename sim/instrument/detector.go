package instrument

import (
	"math"
	"math/rand/v2"
	"time"

	"reefnode/drivers/spectrometer/device"
	"reefnode/drivers/spectrometer/radiometry"
	"reefnode/drivers/spectrometer/ramses"
	"reefnode/drivers/spectrometer/sts"
)

// detector turns light into counts.
type detector struct {
	Serial    string
	FullScale float64
	// Polynomial gives each pixel's wavelength, as the device's maker numbers them.
	Polynomial []float64

	first, count int     // the pixels' numbers
	gain         float64 // counts a second for a unit of radiance, at the best wavelength
	dark         float64 // counts
	darkRate     float64 // counts a second
	readNoise    float64 // counts
	electrons    float64 // in a count
	droop        float64 // of the response at full scale, as a share
	pixels       []pixel
}

// ramsesMasked is the index of a RAMSES's first blackened pixel.
const ramsesMasked = 236

func newDetector(o Options, up bool) detector {
	d := detector{
		Serial: "SIM-LINE", FullScale: 1023, Polynomial: []float64{312, 2.7, -1.2e-3, -7e-6}, first: 1, count: 288,
		gain: 250, dark: 120, darkRate: 15, readNoise: 1, electrons: 150,
	}
	switch o.Device {
	case radiometry.STS:
		d = detector{
			Serial: "SIM-STS", FullScale: sts.FullScale, Polynomial: []float64{337, 0.45, 2.2e-5, -1e-9}, count: sts.Pixels,
			gain: 2500, dark: 1500, darkRate: 100, readNoise: 3, electrons: 50, droop: 0.08,
		}
	case radiometry.RAMSES:
		d = detector{
			Serial: "SIM-RAM", FullScale: ramses.FullScale, Polynomial: []float64{299, 3.33, 3e-4, -1.8e-6}, first: 2, count: ramses.Pixels,
			gain: 15000, dark: 1130, darkRate: 220, readNoise: 6, electrons: 400,
		}
	}
	unit := uint64(0)
	if up { // another unit, behind a diffuser
		unit, d.gain, d.Polynomial[0] = 1, d.gain/8, d.Polynomial[0]+1.5
	}
	d.Serial += string(rune('0' + unit))
	made := rand.New(rand.NewPCG(unit, 0))
	for j, nm := range device.Wavelengths(d.Polynomial, d.first, d.count) {
		p := pixel{
			nm: nm, daylight: daylight(nm), water: waterAt(nm, o.Water),
			sensitivity: d.gain * hump((nm-580)/220) * (1 + 0.01*made.NormFloat64()),
			dark:        d.dark * (1 + 0.005*made.NormFloat64()),
			darkRate:    d.darkRate * (1 + 0.1*made.NormFloat64()),
		}
		if o.Device == radiometry.RAMSES && j >= ramsesMasked {
			p.sensitivity = 0
		}
		d.pixels = append(d.pixels, p)
	}
	return d
}

// expose returns noisy counts. A signal x reads as c = x·(1 − droop·c/FullScale),
// which is how an STS's nonlinearity coefficients describe it.
func (i *Instrument) expose(s Scene, length time.Duration) []float32 {
	counts, t := make([]float32, len(i.pixels)), length.Seconds()
	for j, p := range i.pixels {
		x := p.sensitivity * i.light(p, s) * t
		noise := math.Sqrt(i.readNoise*i.readNoise+(x+p.darkRate*t)/i.electrons) * i.random.NormFloat64()
		c := x/(1+i.droop*x/i.FullScale) + p.dark + p.darkRate*t + noise
		counts[j] = float32(math.Round(min(max(c, 0), i.FullScale)))
	}
	return counts
}
