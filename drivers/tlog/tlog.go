// Package tlog reads a piloted dive from the telemetry log that QGroundControl,
// Mission Planner or BlueOS keeps: where the vehicle was, and how deep the
// seabed lay under it.
//
// It judges positions as the node does in the water, with drivers/autopilot.
// Those that the EKF does not vouch for, or that it coasts to with no GPS or
// DVL, are left out. Times are those of the computer that kept the log.
package tlog

import (
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"time"

	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"

	"reefnode/drivers/autopilot"
	"reefnode/drivers/mavlink"
	"reefnode/internal/whole"
	"reefnode/site/table"
	"reefnode/site/track"
)

const (
	maxBytes = 4 << 30
	// maxCoast rides out an acoustic fix or two being missed.
	maxCoast = 2 * time.Second
	// A range counts if it is this fresh, and the beam this near to straight down.
	maxAge  = time.Second
	maxTilt = 20 * math.Pi / 180
)

// Read returns the track of the one vehicle in a log.
func Read(path string) (*track.Track, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, whole.Blame(path, err)
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Size() > maxBytes {
		return nil, fmt.Errorf("%s: beyond the limit of %d GB for a log", path, maxBytes>>30)
	}
	d := dive{Track: track.Track{Name: path}}
	if err := d.read(file); err != nil {
		return nil, whole.Blame(path, err)
	}
	return &d.Track, nil
}

// Soundings returns the vehicle's depth plus its height above the seabed,
// wherever both and its position are known. They hold at that day's tide.
func Soundings(path string) (*table.Soundings, error) {
	t, err := Read(path)
	if err != nil {
		return nil, err
	}
	s := &table.Soundings{Positive: "down", Metres: 1}
	for _, f := range t.Fixes {
		if !math.IsNaN(f.Seabed) {
			s.Positions, s.Depths, s.Lines = append(s.Positions, f.At), append(s.Depths, f.Seabed), append(s.Lines, 0)
		}
	}
	if s.Depths == nil {
		return nil, fmt.Errorf("%s: it has no reading in range from a downward rangefinder, so it gives no depth of the seabed", path)
	}
	return s, nil
}

// dive is what a log has said so far.
type dive struct {
	track.Track
	system    byte
	driver    *autopilot.Driver // nil until a vehicle is heard
	positions int               // trusted or not
	level     float64           // cosine of the tilt; 0 until it is known
	height    autopilot.Range
	ranged    time.Time
}

func (d *dive) read(r io.Reader) error {
	decoder := mavlink.NewDecoder()
	err := entries(r, func(when time.Time, raw []byte) error {
		for _, p := range decoder.Decode(raw) {
			if _, ok := p.Message.(*common.MessageGlobalPositionInt); !ok || p.Component != autopilot.Component {
				continue
			} else if d.driver != nil && p.System != d.system {
				return fmt.Errorf("it holds two vehicles, systems %d and %d", d.system, p.System)
			} else if d.driver == nil {
				d.system, d.driver = p.System, autopilot.New(autopilot.Options{System: p.System, Observer: true})
			}
		}
		if d.driver == nil {
			return nil
		}
		for _, report := range d.driver.Receive(raw) {
			if err := d.hear(when, report); err != nil {
				return err
			}
		}
		return nil
	})
	switch {
	case err != nil || d.Fixes != nil:
		return err
	case d.positions == 0:
		return errors.New("it holds no vehicle's position (GLOBAL_POSITION_INT), or is not a MAVLink telemetry log")
	}
	return fmt.Errorf("the autopilot vouches for none of its %d positions: it had no GPS, acoustic fix or DVL with an origin", d.positions)
}

func (d *dive) hear(when time.Time, report autopilot.Report) error {
	switch r := report.(type) {
	case autopilot.Attitude:
		d.level = math.Cos(r.Roll) * math.Cos(r.Pitch)
	case autopilot.Range:
		d.height, d.ranged = r, when
	case autopilot.Position:
		if d.positions++; !r.Valid || r.Coasting > maxCoast {
			break
		}
		f := track.Fix{Time: when, At: r.At, Seabed: math.NaN()}
		if d.height.Valid && when.Sub(d.ranged).Abs() <= maxAge && d.level > math.Cos(maxTilt) {
			f.Seabed, d.height.Valid = r.Depth+d.height.Metres*d.level, false // each range counts once
		}
		return d.Add(f)
	}
	return nil
}
