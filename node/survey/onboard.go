package survey

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"reefnode/site/geo"
)

// Onboard is the part of a [Mission] that only a real vehicle needs. A field
// whose default is not zero is always written, as an absent one takes it.
type Onboard struct {
	// Battery is a budget: the percentage of a full charge that may be spent.
	Battery float64 `json:"battery_percent,omitzero"`
	// Reserve is the percentage to be home with, whatever the budget.
	Reserve    float64 `json:"battery_reserve_percent"`
	MinVoltage float64 `json:"min_voltage,omitzero"`

	Tide Tide `json:"tide,omitempty"`

	// Origin is where a vehicle without a satellite fix is launched.
	Origin geo.LatLon `json:"origin,omitzero"`
	// Drift is the error of dead reckoning, as a percentage of distance.
	Drift    float64       `json:"drift_percent"`
	FixEvery time.Duration `json:"fix_every_ns,omitzero"`

	// Latency is how much older a spectrum is than its driver can know.
	Latency time.Duration `json:"latency_ns,omitzero"`
	// LeverArm is the spectrometer's place, in metres forward, right and down
	// from the point whose position the autopilot reports.
	LeverArm [3]float64 `json:"lever_arm_m,omitzero"`
	// SensorTimeout is how long the spectrometer may give nothing; 0 is for ever.
	SensorTimeout time.Duration `json:"sensor_timeout_ns"`
}

func defaultOnboard() Onboard { return Onboard{Reserve: 20, Drift: 2, SensorTimeout: 2 * time.Minute} }

// DeadReckons reports that the vehicle is meant to dive without satellites.
func (o Onboard) DeadReckons() bool { return o.FixEvery > 0 || o.Origin != geo.LatLon{} }

func (o Onboard) validate() error {
	for _, s := range []struct {
		flag               string
		value, least, most float64
		unit               string
	}{
		{"battery", o.Battery, 0, 100, "percent"},
		{"battery-reserve", o.Reserve, 0, 90, "percent"},
		{"min-voltage", o.MinVoltage, 0, 65, "volts"},
		{"drift", o.Drift, 0, 50, "percent"},
		{"latency", o.Latency.Seconds(), 0, 10, "seconds"},
		{"lever-arm", math.Hypot(math.Hypot(o.LeverArm[0], o.LeverArm[1]), o.LeverArm[2]), 0, 50, "metres long"},
		{"sensor-timeout", o.SensorTimeout.Seconds(), 0, 86400, "seconds"},
	} {
		if !(s.value >= s.least && s.value <= s.most) {
			return fmt.Errorf("--%s is %g, and must be from %g to %g %s", s.flag, s.value, s.least, s.most, s.unit)
		}
	}
	if o.FixEvery != 0 && o.FixEvery < time.Minute {
		return errors.New("--fix-every must be at least 1m")
	}
	return nil
}

// Tide is the water's height above the chart's datum, in order of time. It runs
// straight between entries, and is level before and after them.
type Tide []TideHeight

// TideHeight is the height in metres at some time after steering begins.
type TideHeight struct {
	After  time.Duration `json:"after_ns"`
	Height float64       `json:"height_m"`
}

// ParseTide reads a height, or a list such as "0s=1.2,2h=0.4".
func ParseTide(text string) (Tide, error) {
	var tide Tide
	entries := strings.Split(text, ",")
	for i, entry := range entries {
		when, height, timed := strings.Cut(entry, "=")
		if !timed {
			when, height = "0", entry
		}
		after, whenErr := time.ParseDuration(strings.TrimSpace(when))
		metres, heightErr := strconv.ParseFloat(strings.TrimSpace(height), 64)
		switch {
		case whenErr != nil || heightErr != nil || !timed && len(entries) > 1:
			return nil, errors.New("give metres above the chart's datum, such as 1.2, or heights at times after the start, such as 0s=1.2,2h=0.4")
		case !(math.Abs(metres) <= 20):
			return nil, errors.New("a height must be from -20 to 20 metres")
		case after < 0 || i > 0 && after <= tide[i-1].After:
			return nil, errors.New("the times must rise, from 0s or later")
		}
		tide = append(tide, TideHeight{after, metres})
	}
	return tide, nil
}

// At returns the height at a time.
func (t Tide) At(after time.Duration) float64 {
	switch i := slices.IndexFunc(t, func(h TideHeight) bool { return h.After > after }); {
	case len(t) == 0:
		return 0
	case i < 0:
		return t[len(t)-1].Height
	case i == 0:
		return t[0].Height
	default:
		a, b := t[i-1], t[i]
		return a.Height + (b.Height-a.Height)*(float64(after-a.After)/float64(b.After-a.After))
	}
}

// Lowest returns the least height between two times.
func (t Tide) Lowest(from, to time.Duration) float64 {
	least := min(t.At(from), t.At(to))
	for _, h := range t {
		if h.After > from && h.After < to {
			least = min(least, h.Height)
		}
	}
	return least
}
