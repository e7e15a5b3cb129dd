package survey

import (
	"errors"
	"fmt"
	"time"

	"reefnode/site/geo"
)

const kindSwim kind = 40

// Swimmer is the part of a [Mission] that only a diver needs. The mission's
// Recovery is then the exit, and its DepthLimit is for the stations.
type Swimmer struct {
	// Dwell is the time planned for each station. It is zero for a vehicle.
	Dwell time.Duration `json:"dwell_ns,omitzero"`
	// Entry is where the swim begins, unless a receiver says otherwise.
	Entry geo.LatLon `json:"entry,omitzero"`
}

// DefaultSwim lacks only a time. Its speed is an unhurried scuba diver's, and its
// depth limit that of the first open-water certificates.
func DefaultSwim() Mission {
	m := DefaultMission()
	m.Speed, m.Dwell, m.DepthLimit, m.Altitude = 0.25, time.Minute, 18, 1
	return m
}

// Swims reports that the survey guides a diver.
func (s Swimmer) Swims() bool { return s.Dwell > 0 }

// ValidateSwim is [Mission.Validate] for the settings of a diver.
func (m Mission) ValidateSwim() error {
	switch {
	case m.Time <= 0 || m.Time > 24*time.Hour:
		return errors.New("--time must be from 1s to 24h")
	case m.Dwell < time.Second || m.Dwell >= m.Time:
		return fmt.Errorf("--dwell must be at least 1s, and less than --time, which is %v", m.Time)
	}
	return m.Validate()
}

// Swim is where a diver's guidance stands. Each replaces the last.
type Swim struct {
	// The swim began there, then by the tablet's clock, and at BeganAt by the survey's.
	Start   geo.LatLon    `json:"start"`
	Began   time.Time     `json:"began"`
	BeganAt time.Duration `json:"began_ns"`
	// Goal is the station chosen, if there is one, and There says that it is reached.
	Goal  geo.LatLon `json:"goal,omitzero"`
	There bool       `json:"there,omitzero"`
	// Passed lists the stations left behind, in order, and Skipped those of them
	// that were never reached. They are cells of the site's grid.
	Passed  []int `json:"passed,omitempty"`
	Skipped []int `json:"skipped,omitempty"`
}

func (*Swim) kind() kind { return kindSwim }
