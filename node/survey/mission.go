package survey

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"reefnode/site/geo"
)

// Mission holds the settings that a survey keeps for life. Lengths are metres.
type Mission struct {
	Planning
	Model string `json:"model"`
	Seed  uint64 `json:"seed"`

	// The budget. Zero leaves a limit out. With Samples set, spectra are
	// taken only at that many stops; otherwise all along the way.
	Distance float64       `json:"distance_m"`
	Time     time.Duration `json:"time_ns"`
	Samples  int           `json:"samples"`

	Altitude   float64 `json:"altitude_m"` // above the shallowest point of each leg
	DepthLimit float64 `json:"depth_limit_m"`
	PositionSD float64 `json:"position_sd_m"` // error of the vehicle's navigation

	// The survey ends at Recovery, or where it began if that is the zero
	// position, or wherever the budget runs out if OpenEnded.
	Recovery  geo.LatLon `json:"recovery"`
	OpenEnded bool       `json:"open_ended"`

	Onboard
	Swimmer
}

// DefaultMission has no budget, so it maps without steering.
func DefaultMission() Mission {
	return Mission{Planning: defaultPlanning(), Model: "default", Seed: 1, Altitude: 2, DepthLimit: 30, Onboard: defaultOnboard()}
}

// Budgeted reports whether anything limits the survey. Without a limit the
// node does not steer.
func (m Mission) Budgeted() bool {
	return m.Distance > 0 || m.Time > 0 || m.Samples > 0 || m.Battery > 0
}

// Validate names the first setting that is out of range, by its flag.
func (m Mission) Validate() error {
	for _, s := range []struct {
		flag         string
		value, least float64
	}{
		{"step", m.Step, 1},
		{"speed", m.Cruise(), 0.05},
		{"turn-radius", m.TurnRadius, 0},
		{"until-sd", m.UntilSD, 0},
		{"distance", m.Distance, 0},
		{"samples", float64(m.Samples), 0},
		{"altitude", m.Altitude, 0.5},
		{"depth-limit", m.DepthLimit, 0.5},
		{"position-sd", m.PositionSD, 0},
	} {
		if !(s.value >= s.least) || math.IsInf(s.value, 0) {
			return fmt.Errorf("--%s is %g, and must be a number of at least %g", s.flag, s.value, s.least)
		}
	}
	if m.Time < 0 {
		return errors.New("--time is negative")
	}
	return cmp.Or(m.Onboard.validate(), m.Planning.validate())
}

// Differs names the first setting, in JSON's terms, that another mission has
// otherwise, and gives its value there. The name is empty if there is none.
func (m Mission) Differs(other Mission) (setting, theirs string) {
	a, b := m.settings(), other.settings()
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(a)), slices.Sorted(maps.Keys(b))) {
		if !bytes.Equal(a[name], b[name]) {
			return name, cmp.Or(string(b[name]), "not set")
		}
	}
	return "", ""
}

func (m Mission) settings() (byName map[string]json.RawMessage) {
	// Neither can fail on a valid mission.
	text, _ := json.Marshal(m)
	_ = json.Unmarshal(text, &byName)
	return byName
}
