package survey

import (
	"cmp"
	"errors"
	"fmt"

	"reefnode/site/geo"
)

// Planning is the part of a [Mission] that says how stations are chosen. Every
// field after Step may be zero.
type Planning struct {
	Planner string  `json:"planner"`
	Step    float64 `json:"step_m"` // how far the paper's planners look for the next station

	Speed      float64 `json:"speed_mps,omitzero"` // see Cruise
	TurnRadius float64 `json:"turn_radius_m,omitzero"`
	Current    Current `json:"current,omitzero"`
	// UntilSD ends the survey once the map's standard deviation of cover is this low.
	UntilSD float64 `json:"until_sd,omitzero"`
	// The vehicle is number Member, from 1, of a Fleet that splits the site between them.
	Member int `json:"member,omitzero"`
	Fleet  int `json:"fleet,omitzero"`

	Stations []geo.LatLon `json:"stations,omitempty"` // for the fixed planner
	// Error in these classes and regions counts for more.
	FocusClasses map[string]float64 `json:"focus_classes,omitempty"`
	FocusRegions []Region           `json:"focus_regions,omitempty"`
}

// Current is a steady flow of the water.
type Current struct {
	Speed  float64 `json:"speed_mps"`
	Toward float64 `json:"toward_deg"` // clockwise from true north
}

// Region is an area, and how many times over error in it counts.
type Region struct {
	Polygons []geo.Polygon `json:"polygons"`
	Weight   float64       `json:"weight"`
}

func defaultPlanning() Planning { return Planning{Planner: "default", Step: 150} }

// Cruise returns the vehicle's speed through the water in m/s: ArduSub's
// default, unless Speed is set.
func (p Planning) Cruise() float64 { return cmp.Or(p.Speed, 1) }

func (p Planning) validate() error {
	switch {
	case p.Current.Speed >= p.Cruise():
		return fmt.Errorf("at a --speed of %g m/s the vehicle cannot make way against a --current of %g m/s", p.Cruise(), p.Current.Speed)
	case p.UntilSD > 0.5:
		return fmt.Errorf("--until-sd is %g, and must be a share of at most 0.5, such as 0.12", p.UntilSD)
	case p.Fleet > 8 || p.Member < min(p.Fleet, 1) || p.Member > p.Fleet || p.Fleet < 0:
		return errors.New("--member K and --fleet N go together, with K from 1 to N and N at most 8")
	case p.Planner == "fixed" && p.Stations == nil:
		return errors.New("--planner fixed needs --stations")
	case p.Planner != "fixed" && p.Stations != nil:
		return errors.New("--stations needs --planner fixed")
	case p.Planner != "default" && (p.FocusClasses != nil || p.FocusRegions != nil):
		return errors.New("--focus-class and --focus-region need the default planner")
	}
	return nil
}
