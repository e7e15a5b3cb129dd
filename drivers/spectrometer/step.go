package spectrometer

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"reefnode/drivers/spectrometer/device"
	"reefnode/drivers/spectrometer/radiometry"
	"reefnode/drivers/spectrometer/ramses"
	"reefnode/internal/whole"
)

// The references that can be recorded. Dark, or Factory for a RAMSES, comes first.
const (
	Dark    = "dark"
	Factory = "factory"
	White   = "white"
	Water   = "water"
)

// Step says which reference to record. Of its Options, the ports and the
// calibration file are used.
type Step struct {
	Options
	Reference string

	// For Dark. With no Device, these are as in the file.
	Device         string
	Board          radiometry.Board
	Polynomial     []float64 // of a line-format board's wavelengths, from pixel 1
	WavelengthFile string    // or a list of them

	TriOS []string // for Factory: each sensor's .ini file

	// For White and Water: the sensor's depth in metres, and the panel's reflectance.
	Depth, Panel float64
}

// Validate names the first setting that is wrong, by its flag.
func (s Step) Validate() error {
	describesBoard := s.Board != radiometry.Board{} || s.Polynomial != nil || s.WavelengthFile != ""
	switch overPanel := s.Reference == White || s.Reference == Water; {
	case !overPanel && s.Reference != Dark && s.Reference != Factory:
		return fmt.Errorf("%q is not a reference: choose from dark, factory, white, water", s.Reference)
	case overPanel && !(s.Depth >= 0.1 && s.Depth <= 100):
		return errors.New("--depth must be the sensor's, from 0.1 to 100 m: a reference taken in air does not hold under water")
	case s.Reference == White && !(s.Panel >= 0.05 && s.Panel <= 1):
		return errors.New("--panel must be from 0.05 to 1")
	case s.Reference == Factory && len(s.TriOS) != len(s.URLs()):
		return errors.New("give --trios once for --spectrometer, then once for --downwelling if there is one")
	case s.Reference == Dark && s.Device == radiometry.RAMSES:
		return errors.New("a RAMSES takes its dark from its maker's files: use calibrate factory")
	case s.Reference == Dark && s.Device != radiometry.Line && describesBoard:
		return errors.New("a board's wavelengths, full scale and commands go with --device line")
	case s.Reference == Dark && s.Device == radiometry.Line:
		if (s.Polynomial == nil) == (s.WavelengthFile == "") {
			return errors.New("a line-format board needs either --wavelength-polynomial or --wavelengths")
		} else if s.Downwelling != "" {
			return errors.New("--downwelling needs a pair of STS or RAMSES: line-format boards have no serial numbers to tell them apart")
		} else if err := s.Board.Validate(); err != nil {
			return err
		}
	}
	return s.Options.Validate()
}

// ParseNumbers reads a list, divided by commas, semicolons or white space.
func ParseNumbers(text string) ([]float64, error) {
	var numbers []float64
	for field := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' || r == ';' || unicode.IsSpace(r) }) {
		v, err := strconv.ParseFloat(field, 64)
		if err != nil {
			return nil, fmt.Errorf("value %d, %.20q, is not a number", len(numbers)+1, field)
		}
		numbers = append(numbers, v)
	}
	if numbers == nil {
		return nil, errors.New("it holds no numbers")
	}
	return numbers, nil
}

func readWavelengths(path string) ([]float64, error) {
	text, err := ramses.ReadText(path)
	if err != nil {
		return nil, err
	}
	nm, err := ParseNumbers(text)
	if err == nil {
		err = radiometry.CheckWavelengths(nm)
	}
	if err != nil {
		return nil, whole.Blame(path, fmt.Errorf("%w; want only a wavelength for each pixel, with decimal points", err))
	}
	return nm, nil
}

// fromFactory reads the maker's calibration of the RAMSES on a port.
func fromFactory(ini string, port int) (*radiometry.Sensor, error) {
	f, err := ramses.ReadFactory(ini)
	if err != nil {
		return nil, err
	}
	if f.Irradiance != (port == Downwelling) {
		return nil, fmt.Errorf("%s: the first --trios must be a radiance sensor (ARC), and the second an irradiance sensor (ACC)", ini)
	}
	return &radiometry.Sensor{
		FullScale: ramses.FullScale, Wavelengths: f.Wavelengths,
		Dark: f.Dark, DarkRate: f.DarkRate, Masked: f.Masked, Sensitivity: f.InWater,
	}, nil
}

// describe returns the calibration, so far, of a device that is not a RAMSES.
func (r *Recording) describe(id device.Identity) *radiometry.Sensor {
	s := &radiometry.Sensor{FullScale: id.FullScale, Wavelengths: id.Wavelengths, Linearity: id.Linearity}
	if r.step.Polynomial != nil {
		s.Wavelengths = device.Wavelengths(r.step.Polynomial, 1, id.Pixels)
	} else if s.Wavelengths == nil {
		s.Wavelengths = r.wavelengths
	}
	if !s.Linear() {
		s.Linearity = nil
		r.Notes = append(r.Notes, "device "+id.Serial+" holds no usable nonlinearity coefficients, and is taken as linear")
	}
	return s
}
