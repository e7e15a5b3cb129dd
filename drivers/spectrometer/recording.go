package spectrometer

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"reefnode/drivers/spectrometer/device"
	"reefnode/drivers/spectrometer/radiometry"
	"reefnode/internal/whole"
)

const (
	framesEach  = 10 // averaged into a reference
	shortDark   = 10 * time.Millisecond
	brightPanel = 0.1 // of full scale: the least for a white reference
)

// Recording takes one reference from the devices. Feed it as a [Sensor] until
// it is Done, and then Save.
type Recording struct {
	rig
	// Calibration is whole once saved.
	Calibration *radiometry.Calibration
	Notes       []string // for the user

	step        Step
	old         *radiometry.Calibration // the file's, or nil
	wavelengths []float64               // a board's
	taken       [2][]device.Frame
	refused     [2]error // why each port's last frame was of no use
}

// NewRecording begins a step, which must be valid.
func NewRecording(step Step) (*Recording, error) {
	r := &Recording{step: step}
	if _, err := os.Stat(step.Calibration); !errors.Is(err, fs.ErrNotExist) {
		if r.old, err = radiometry.Read(step.Calibration); err != nil {
			return nil, err
		}
		if err := fitsPorts(r.old, step.Options); err != nil {
			return nil, whole.Blame(step.Calibration, err)
		}
	}
	if err := r.begin(); err != nil {
		return nil, err
	}
	r.rig = newRig(r.Calibration, step.URLs())
	if step.Reference == Dark {
		for _, d := range r.rig {
			d.Hold(shortDark)
		}
	}
	return r, nil
}

func (r *Recording) begin() (err error) {
	s, old := r.step, r.old
	switch {
	case s.Reference == Factory:
		r.Calibration = &radiometry.Calibration{Device: radiometry.RAMSES}
		for port, ini := range s.TriOS {
			sensor, err := fromFactory(ini, port)
			if err != nil {
				return err
			}
			r.Calibration.Sensors = append(r.Calibration.Sensors, sensor)
		}
	case s.Reference == Dark && s.Device != "":
		r.Calibration = &radiometry.Calibration{Device: s.Device, Board: s.Board}
		if s.WavelengthFile != "" {
			r.wavelengths, err = readWavelengths(s.WavelengthFile)
		}
	case old == nil:
		return fmt.Errorf("%s does not exist: begin it with calibrate dark --device, or calibrate factory", s.Calibration)
	case s.Reference == Dark && old.Device == radiometry.RAMSES:
		return fmt.Errorf("%s is for a RAMSES, which needs no dark reference", s.Calibration)
	case s.Reference == Dark:
		r.Calibration, r.wavelengths = &radiometry.Calibration{Device: old.Device, Board: old.Board}, old.Sensors[0].Wavelengths
	case s.Reference == Water && old.Sensors[0].White == nil:
		return fmt.Errorf("%s has no white reference to compare with: take that first", s.Calibration)
	case s.Reference == Water && s.Depth < old.WhiteDepth+1:
		return fmt.Errorf("--depth must be at least 1 m below the white reference's, which is %g m", old.WhiteDepth)
	default:
		r.Calibration = old
	}
	if old != nil && old.Device != r.Calibration.Device {
		return fmt.Errorf("%s is for another kind of device (%s): choose a new file", s.Calibration, old.Device)
	}
	return err
}

// wanted is how many frames each port must give. A dark grows with the
// exposure, so it is taken at two where there is a choice.
func (r *Recording) wanted() int {
	if c := r.Calibration; r.step.Reference == Dark && (c.Device == radiometry.STS || c.Board.ExposureCommand != "") {
		return 2 * framesEach
	} else if r.step.Reference == Factory {
		return 2 // only to learn the serial number and the noise
	}
	return framesEach
}

// Receive takes bytes from a port. It fails on a device that the file is not for.
func (r *Recording) Receive(now time.Duration, port int, data []byte, fresh bool) error {
	for _, f := range r.frames(now, port, data, fresh) {
		taken := r.taken[port]
		if f.Counts == nil || len(taken) == r.wanted() {
			continue
		}
		if id := r.rig[port].Status().Identity; r.old != nil {
			// A line of another length may only have lost bytes, so it is waited out.
			if r.refused[port] = r.old.Sensors[port].Matches(id); id.Serial != r.old.Sensors[port].Serial {
				return fmt.Errorf("%s: %w: check the ports, or choose a new file", r.step.URLs()[port], r.refused[port])
			} else if r.refused[port] != nil {
				continue
			}
		}
		if r.refused[port] = r.judge(port, f); r.refused[port] != nil || len(taken) > 0 && len(taken[0].Counts) != len(f.Counts) {
			r.taken[port] = nil
			if r.step.Reference == Dark {
				r.rig[port].Hold(shortDark)
			}
			continue
		}
		if r.step.Reference == Dark && len(taken) == framesEach && f.Exposure != device.Longest {
			continue
		}
		if r.taken[port] = append(taken, f); r.step.Reference == Dark && len(r.taken[port]) == framesEach {
			r.rig[port].Hold(device.Longest)
		}
	}
	return nil
}

func (r *Recording) judge(port int, f device.Frame) error {
	if r.step.Reference != White && r.step.Reference != Water {
		return nil
	}
	if s := r.Calibration.Sensors[port]; device.Saturated(f.Counts, s.FullScale) {
		return errors.New("the panel saturates the sensor: use a greyer panel, go deeper, or shorten a fixed exposure")
	} else if s.Level(f) < brightPanel {
		return errors.New("the panel is too dim: take the cap off, keep out of shadow, or lengthen a fixed exposure")
	}
	return nil
}

// Done reports whether every frame has been taken.
func (r *Recording) Done() bool {
	return len(r.taken[Seabed]) == r.wanted() && len(r.taken[len(r.rig)-1]) == r.wanted()
}

// Refused says why a port's last frame was of no use, or is nil.
func (r *Recording) Refused() error {
	for port, err := range r.refused {
		if err != nil {
			return fmt.Errorf("%s: %w", r.step.URLs()[port], err)
		}
	}
	return nil
}
