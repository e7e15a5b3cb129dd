package spectrometer

import (
	"errors"
	"fmt"
	"strings"
)

// Defaults of the gates, for a calibrated device.
const (
	DefaultMaxTilt     = 20 // degrees
	DefaultMaxAltitude = 5  // m
)

// Options say what is plugged in. The zero value takes lines of reflectance at
// the library's wavelengths, and passes them on unchanged.
type Options struct {
	URL, Downwelling string // ports; the second is a sensor that looks up
	// Calibration is the file that describes a device that sends counts.
	Calibration string
	// Request is the line that asks for a line of reflectance; empty if they stream.
	Request string
	// Attenuation is the water's diffuse attenuation at 490 nm, in 1/m. With 0 it
	// is as the calibration measured it.
	Attenuation float64
	// With 0 these have their defaults, and no limit for lines of reflectance.
	MaxTilt, MaxAltitude float64
	// AssumeAltitude stands in for an unknown altitude; with 0 nothing does.
	AssumeAltitude float64
}

// URLs lists the ports in use, by their number.
func (o Options) URLs() []string {
	if o.Downwelling == "" {
		return []string{o.URL}
	}
	return []string{o.URL, o.Downwelling}
}

// Validate names the first setting that is wrong, by its flag.
func (o Options) Validate() error {
	for _, v := range []struct {
		flag               string
		value, least, most float64
	}{
		{"attenuation", o.Attenuation, 0.02, 1},
		{"max-tilt", o.MaxTilt, 1, 60},
		{"max-altitude", o.MaxAltitude, 0.1, 30},
		{"assume-altitude", o.AssumeAltitude, 0.1, 30},
	} {
		if v.value != 0 && !(v.value >= v.least && v.value <= v.most) {
			return fmt.Errorf("--%s must be from %g to %g", v.flag, v.least, v.most)
		}
	}
	switch {
	case o.URL == "" && o != Options{}:
		return errors.New("the spectrometer's settings need --spectrometer")
	case o.Calibration == "" && (o.Downwelling != "" || o.Attenuation != 0 || o.AssumeAltitude != 0):
		return errors.New("--downwelling, --attenuation and --assume-altitude need --calibration: lines of reflectance are not corrected")
	case o.Calibration != "" && o.Request != "":
		return errors.New("--calibration holds the device's request: give --spectrometer-request to calibrate")
	case o.Downwelling != "" && o.Downwelling == o.URL:
		return errors.New("--downwelling needs a port of its own")
	case strings.ContainsAny(o.Request, "\r\n"):
		return errors.New("--spectrometer-request must be one line")
	}
	return nil
}
