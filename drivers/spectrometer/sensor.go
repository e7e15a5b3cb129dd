package spectrometer

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"reefnode/drivers/spectrometer/device"
	"reefnode/drivers/spectrometer/radiometry"
	"reefnode/internal/whole"
	"reefnode/site"
)

// Why a spectrum is rejected, besides the reasons of package radiometry.
const (
	Unreadable    radiometry.Rejection = "unreadable line"
	WrongDevice   radiometry.Rejection = "not the calibrated device"
	Stuck         radiometry.Rejection = "sensor stuck"
	Tilted        radiometry.Rejection = "tilted"
	TooHigh       radiometry.Rejection = "too high above the seabed"
	NoAltitude    radiometry.Rejection = "altitude unknown"
	NoDownwelling radiometry.Rejection = "no downwelling light reading"
)

// lightLasts is how far apart a spectrum and its downwelling one may be taken.
const lightLasts = 3 * time.Second

// View is where the sensor was in the middle of an exposure.
type View = radiometry.View

// Spectrum is a reading of the seabed, not yet turned into reflectance.
type Spectrum struct {
	// Age is how long before its receipt the middle of the exposure was.
	Age time.Duration
	// The raw frames. Light has no counts without a recent downwelling reading.
	Seabed, Light device.Frame

	fault error
}

// Fault returns [Unreadable], [WrongDevice] or [Stuck] for a spectrum that is of
// no use wherever it was taken, and otherwise nil.
func (s Spectrum) Fault() error { return s.fault }

// Sensor turns the bytes of a spectrometer, and of a downwelling sensor if
// there is one, into the seabed's reflectance.
type Sensor struct {
	rig
	options     Options
	calibration *radiometry.Calibration
	converter   *radiometry.Converter // nil for lines of reflectance

	last    [2]device.Frame // on each port
	light   device.Frame
	lightAt time.Duration
}

// New reads the calibration, if o names one, and refuses one that cannot give
// reflectance at the library's wavelengths.
func New(o Options, library *site.Spectral) (*Sensor, error) {
	s := &Sensor{options: o, calibration: &radiometry.Calibration{Board: radiometry.Board{Request: o.Request}}}
	if o.Calibration != "" {
		var err error
		if s.calibration, err = radiometry.Read(o.Calibration); err != nil {
			return nil, err
		}
		if library == nil {
			return nil, errors.New("the site has no spectral library to calibrate to: prepare it with --library")
		}
		if err = fitsPorts(s.calibration, o); err == nil {
			s.converter, err = radiometry.NewConverter(s.calibration, library, o.Attenuation)
		}
		// A guess at the water can put the map outside its own intervals.
		if err == nil && o.Attenuation == 0 && s.calibration.Sensors[Seabed].Deep == nil {
			err = errors.New("it has no measure of the water: record one with reefnode calibrate water, or give --attenuation")
		}
		if err != nil {
			return nil, whole.Blame(o.Calibration, err)
		}
		s.options.MaxTilt, s.options.MaxAltitude = cmp.Or(o.MaxTilt, DefaultMaxTilt), cmp.Or(o.MaxAltitude, DefaultMaxAltitude)
	}
	s.rig = newRig(s.calibration, o.URLs())
	return s, nil
}

func fitsPorts(c *radiometry.Calibration, o Options) error {
	if len(c.Sensors) > len(o.URLs()) {
		return errors.New("it is for a pair of sensors: give --downwelling too")
	}
	if len(c.Sensors) < len(o.URLs()) {
		return errors.New("it has no downwelling sensor: calibrate both sensors together, into a new file")
	}
	return nil
}

// Identified reports whether every device has been heard, and fails if one is
// not the device that was calibrated.
func (s *Sensor) Identified() (bool, error) {
	all := true
	for i, status := range s.Status() {
		if status.Pixels == 0 {
			all = false
		} else if s.converter != nil {
			if err := s.calibration.Sensors[i].Matches(status.Identity); err != nil {
				return false, fmt.Errorf("%s: %w: check the ports, or calibrate this device", s.options.URLs()[i], err)
			}
		}
	}
	return all, nil
}

// Receive takes bytes from a port, cut anywhere; fresh marks the first of a
// connection. It returns the spectra of the seabed that they complete.
func (s *Sensor) Receive(now time.Duration, port int, data []byte, fresh bool) (spectra []Spectrum) {
	for _, f := range s.frames(now, port, data, fresh) {
		fault, at := s.inspect(port, f), now-f.Age
		if port == Downwelling {
			if fault == nil && s.calibration.Sensors[port].Exposed(f) == nil {
				s.light, s.lightAt = f, at
			}
			continue
		}
		spectrum := Spectrum{Age: f.Age, Seabed: f, fault: fault}
		if (at - s.lightAt).Abs() <= lightLasts+f.Exposure+s.light.Exposure {
			spectrum.Light = s.light
		}
		spectra = append(spectra, spectrum)
	}
	return spectra
}

func (s *Sensor) inspect(port int, f device.Frame) error {
	if f.Counts == nil {
		return Unreadable
	} else if s.converter == nil {
		return nil
	}
	c, id, last := s.calibration.Sensors[port], s.rig[port].Status().Identity, s.last[port]
	s.last[port] = f
	switch {
	case id.Serial != c.Serial:
		return WrongDevice
	case len(f.Counts) != len(c.Wavelengths): // a line has no checksum to show lost bytes
		return Unreadable
	case slices.Equal(f.Counts, last.Counts) && c.Exposed(f) == nil: // real counts are noisy
		return Stuck
	}
	return nil
}

// Reflectance returns the seabed's at the library's wavelengths, or a
// [radiometry.Rejection]. It changes nothing, so it may wait for the pose.
func (s *Sensor) Reflectance(spectrum Spectrum, v View) ([]float32, error) {
	o := s.options
	if math.IsNaN(v.Altitude) && o.AssumeAltitude > 0 {
		v.Altitude = o.AssumeAltitude
	}
	switch {
	case spectrum.fault != nil:
		return nil, spectrum.fault
	case o.MaxTilt > 0 && v.Tilt > o.MaxTilt:
		return nil, Tilted
	case o.MaxAltitude > 0 && v.Altitude > o.MaxAltitude:
		return nil, TooHigh
	case s.converter == nil:
		return spectrum.Seabed.Counts, nil
	case math.IsNaN(v.Altitude):
		return nil, NoAltitude
	case o.Downwelling != "" && spectrum.Light.Counts == nil:
		return nil, NoDownwelling
	}
	return s.converter.Reflectance(spectrum.Seabed, spectrum.Light, v)
}
