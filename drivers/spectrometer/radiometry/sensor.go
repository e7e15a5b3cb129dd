package radiometry

import (
	"errors"
	"fmt"
	"slices"

	"reefnode/drivers/spectrometer/device"
)

// Rejection is why a spectrum cannot be used. Its text is stored and counted.
type Rejection string

func (r Rejection) Error() string { return string(r) }

// The reasons that counts themselves give.
const (
	Saturated Rejection = "saturated"
	Dark      Rejection = "dark"
	Noisy     Rejection = "too little light for the depth and altitude"
	Surfaced  Rejection = "at the surface"
)

const (
	maxPixels = 4096
	darkBelow = 0.01 // of full scale
)

// Sensor is the calibration of one spectrometer. Its slices have a value for
// each pixel.
type Sensor struct {
	Serial      string    `json:"serial"`
	FullScale   float64   `json:"full_scale"`
	Wavelengths []float64 `json:"wavelengths_nm"`
	Linearity   []float64 `json:"linearity,omitempty"` // as in [device.Identity]

	Dark     []float64 `json:"dark_counts"`
	DarkRate []float64 `json:"dark_counts_per_s"`
	Masked   [2]int    `json:"masked_pixels"` // [from, to), which show the dark's drift
	Noise    float64   `json:"noise_counts"`  // of one pixel in one frame

	// Sensitivity is the signal for a unit of light under water, by its maker.
	Sensitivity []float64 `json:"sensitivity,omitempty"`
	// White and Deep were taken over the panel, at the calibration's two depths.
	White *Reference `json:"white,omitempty"`
	Deep  *Reference `json:"deep,omitempty"`
}

// Reference is the mean of several frames' signals.
type Reference struct {
	Signal []float64 `json:"signal"`
	Noise  float64   `json:"noise"` // of one pixel of that mean
}

// Seconds is what a frame's counts are divided by. An exposure that is unknown
// is also fixed, so any value serves.
func Seconds(f device.Frame) float64 {
	if f.Exposure == 0 {
		return 1
	}
	return f.Exposure.Seconds()
}

// aboveDark returns c = counts − dark − darkRate·t, less the masked pixels' mean c.
func (s *Sensor) aboveDark(f device.Frame) []float64 {
	c, t, drift := make([]float64, len(f.Counts)), Seconds(f), 0.0
	for i, count := range f.Counts {
		c[i] = float64(count) - s.Dark[i] - s.DarkRate[i]*t
	}
	masked := c[s.Masked[0]:s.Masked[1]]
	for _, v := range masked {
		drift += v / float64(len(masked))
	}
	for i := range c {
		c[i] -= drift
	}
	return c
}

// Signal returns c / linearity(c) / t for each pixel, where c is its count
// above dark and t the exposure.
func (s *Sensor) Signal(f device.Frame) []float64 {
	c, t := s.aboveDark(f), Seconds(f)
	for i := range c {
		if len(s.Linearity) > 0 {
			c[i] /= device.Polynomial(s.Linearity, min(max(c[i], 0), s.FullScale))
		}
		c[i] /= t
	}
	return c
}

// Level returns a frame's peak above dark, as a share of full scale.
func (s *Sensor) Level(f device.Frame) float64 {
	return device.Peak(narrow(s.aboveDark(f))) / s.FullScale
}

// Exposed returns [Saturated], [Dark] or nil.
func (s *Sensor) Exposed(f device.Frame) error {
	if device.Saturated(f.Counts, s.FullScale) {
		return Saturated
	} else if s.Level(f) < darkBelow {
		return Dark
	}
	return nil
}

func narrow(values []float64) []float32 {
	out := make([]float32, len(values))
	for i, v := range values {
		out[i] = float32(v)
	}
	return out
}

// Matches fails if a device is not the one that was calibrated.
func (s *Sensor) Matches(id device.Identity) error {
	if id.Serial != s.Serial {
		return fmt.Errorf("it is device %q, and the calibration is for %q", id.Serial, s.Serial)
	} else if id.Pixels != len(s.Wavelengths) {
		return fmt.Errorf("it sends %d values, and the calibration has %d wavelengths", id.Pixels, len(s.Wavelengths))
	}
	return nil
}

// Linear reports whether the nonlinearity correction is believable: no count
// is more than doubled or halved.
func (s *Sensor) Linear() bool {
	for i := 0.0; i <= 100 && len(s.Linearity) > 0; i++ {
		if p := device.Polynomial(s.Linearity, s.FullScale*i/100); !(p >= 0.5 && p <= 2) {
			return false
		}
	}
	return true
}

// CheckWavelengths refuses what cannot be a spectrometer's wavelengths in nm.
func CheckWavelengths(nm []float64) error {
	if len(nm) < 2 || len(nm) > maxPixels {
		return fmt.Errorf("there are %d wavelengths, and must be from 2 to %d", len(nm), maxPixels)
	}
	for i, v := range nm {
		if !(v >= 100 && v <= 3000) || i > 0 && v <= nm[i-1] {
			return fmt.Errorf("wavelength %d is %.6g: they must rise, from 100 to 3000 nm", i+1, v)
		}
	}
	return nil
}

func (s *Sensor) validate() error {
	if s == nil {
		return errors.New("a sensor is empty")
	}
	n := len(s.Wavelengths)
	lengths := []int{len(s.Dark), len(s.DarkRate)}
	if s.Sensitivity != nil {
		lengths = append(lengths, len(s.Sensitivity))
	}
	for _, r := range []*Reference{s.White, s.Deep} {
		if r != nil {
			lengths = append(lengths, len(r.Signal))
		}
	}
	switch {
	case slices.Min(lengths) != n || slices.Max(lengths) != n:
		return fmt.Errorf("a reference does not have a value for each of the %d wavelengths", n)
	case s.Masked[0] < 0 || s.Masked[0] > s.Masked[1] || s.Masked[1] > n:
		return errors.New("masked_pixels is out of range")
	case !(s.FullScale > 0 && s.Noise >= 0) || !s.Linear():
		return errors.New("full_scale, noise_counts or linearity is out of range")
	}
	return CheckWavelengths(s.Wavelengths)
}
