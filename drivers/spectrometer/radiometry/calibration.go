package radiometry

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"reefnode/internal/whole"
)

// The kinds of device.
const (
	Line   = "line"
	STS    = "sts"
	RAMSES = "ramses"
)

// Devices lists them.
var Devices = []string{Line, STS, RAMSES}

const (
	format  = "reefnode calibration 1"
	maxFile = 8 << 20
)

// Board is what a line-format device cannot say of itself.
type Board struct {
	// Request is the line that asks for a spectrum; empty if they stream.
	Request string `json:"request,omitempty"`
	// ExposureCommand, then a space and seconds, sets the exposure; empty if it is fixed.
	ExposureCommand string  `json:"exposure_command,omitempty"`
	FullScale       float64 `json:"full_scale,omitempty"` // the count at which it saturates
}

// Validate names the first setting that is wrong, by its flag.
func (b Board) Validate() error {
	switch {
	case !(b.FullScale >= 1 && b.FullScale <= 1<<24):
		return errors.New("a line-format board needs --full-scale, the count at which it saturates, from 1 to 16777216")
	case b.ExposureCommand != "" && b.Request == "":
		return errors.New("--exposure-command needs --spectrometer-request")
	case strings.ContainsAny(b.Request+b.ExposureCommand, "\r\n"):
		return errors.New("--spectrometer-request and --exposure-command must each be one line")
	}
	return nil
}

// Calibration is the content of a calibration file.
type Calibration struct {
	Format string `json:"format"`
	Device string `json:"device"`
	Board  Board  `json:"board,omitzero"`
	// Panel is the reflectance of the white reference, taken at WhiteDepth. A
	// second, at DeepDepth, measures the water. Depths are the sensor's, in metres.
	Panel      float64 `json:"panel_reflectance,omitempty"`
	WhiteDepth float64 `json:"white_depth_m,omitempty"`
	DeepDepth  float64 `json:"deep_depth_m,omitempty"`
	// Sensors holds the one that looks down, then the downwelling one, if any.
	Sensors []*Sensor `json:"sensors"`
}

// Read opens a calibration file.
func Read(path string) (*Calibration, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, whole.Blame(path, err)
	}
	defer f.Close()
	c, err := Decode(f)
	if err != nil {
		return nil, whole.Blame(path, err)
	}
	return c, nil
}

// Decode reads a calibration, and checks that it is whole.
func Decode(r io.Reader) (*Calibration, error) {
	c, decoder := &Calibration{}, json.NewDecoder(io.LimitReader(r, maxFile))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(c); err != nil {
		if e, ok := errors.AsType[*json.UnmarshalTypeError](err); ok { // its text names Go's types
			err = fmt.Errorf("a misplaced %s at byte %d", e.Value, e.Offset)
		}
		return nil, fmt.Errorf("it is not a file from reefnode calibrate: %w", err)
	}
	if c.Format != format {
		return nil, fmt.Errorf("its format is %.40q, not %q", c.Format, format)
	}
	return c, c.validate()
}

// Write replaces the file at path, whole or not at all.
func (c *Calibration) Write(path string) error {
	c.Format = format
	if err := c.validate(); err != nil {
		return err
	}
	return whole.File(path, func(w io.Writer) error { return json.NewEncoder(w).Encode(c) })
}

// Ready reports whether c holds enough to give reflectance: a white reference,
// or the maker's sensitivities for a pair of sensors.
func (c *Calibration) Ready() bool {
	return c.Sensors[0].White != nil || len(c.Sensors) == 2 && c.Sensors[0].Sensitivity != nil && c.Sensors[1].Sensitivity != nil
}

func (c *Calibration) validate() error {
	if !slices.Contains(Devices, c.Device) || len(c.Sensors) < 1 || len(c.Sensors) > 2 {
		return fmt.Errorf("it must hold one or two sensors of a device among %s", strings.Join(Devices, ", "))
	}
	for _, s := range c.Sensors {
		if err := s.validate(); err != nil {
			return err
		}
	}
	first, last := c.Sensors[0], c.Sensors[len(c.Sensors)-1]
	switch {
	case (first.White == nil) != (last.White == nil):
		return errors.New("only one of its sensors has a white reference")
	case first.White != nil && !(c.Panel > 0 && c.Panel <= 1 && c.WhiteDepth > 0):
		return errors.New("panel_reflectance or white_depth_m is out of range")
	case first.Deep != nil && (first.White == nil || c.DeepDepth <= c.WhiteDepth):
		return errors.New("its deep reference has no white one above it")
	case c.Device == Line:
		return c.Board.Validate()
	}
	return nil
}
