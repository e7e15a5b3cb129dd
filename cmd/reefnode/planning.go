package main

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"reefnode/node/survey"
	"reefnode/planner"
	"reefnode/site/geo"
	"reefnode/site/table"
)

func planningFlags(f *pflag.FlagSet, p *survey.Planning) {
	f.Var(&value{kind: "NAME", text: p.Planner, set: func(s string) error {
		p.Planner = s
		return checkPlanner(s)
	}}, "planner", "how stations are chosen: "+plannerNames())
	routeFlags(f, p)
}

// routeFlags are the planning flags but for the planner's name.
func routeFlags(f *pflag.FlagSet, p *survey.Planning) {
	f.Float64Var(&p.Step, "step", p.Step, "how far the paper's planners look for the next station, in `metres`")
	f.Var(&value{kind: "file", set: func(path string) (err error) {
		p.Stations, err = table.ReadPositions(path)
		return err
	}}, "stations", "table of lat and lon for the fixed planner to visit, in order")
	f.Float64Var(&p.Speed, "speed", 0, "the vehicle's speed through the water, in `m/s` (default 1)")
	f.Float64Var(&p.TurnRadius, "turn-radius", 0, "the vehicle's tightest turn, in `metres` (default: on the spot)")
	f.Var(current(&p.Current), "current", "a steady current: m/s, and the true bearing that it flows toward")
	f.Float64Var(&p.UntilSD, "until-sd", 0, "go home once the map's standard deviation of cover is down to this `share`, after 10 cells at least")
	f.Var(weighted("CLASS", func(class string, weight float64) error {
		if p.FocusClasses == nil {
			p.FocusClasses = map[string]float64{}
		}
		p.FocusClasses[strings.ToLower(class)] = weight
		return nil
	}), "focus-class", "seek out this class, counting error in it WEIGHT times (default 10); repeats")
	f.Var(weighted("FILE", func(path string, weight float64) error {
		area, err := geo.ReadArea(path)
		if err == nil {
			p.FocusRegions = append(p.FocusRegions, survey.Region{Polygons: area.Polygons, Weight: weight})
		}
		return err
	}), "focus-region", "count error inside this GeoJSON area WEIGHT times (default 10); repeats")
}

func plannerNames() string {
	return strings.Replace(strings.Join(planner.Names(), ", "), "exec", "exec:COMMAND", 1)
}

func checkPlanner(s string) error {
	name, command, _ := strings.Cut(s, ":")
	if !slices.Contains(planner.Names(), name) || (name == "exec") != (strings.TrimSpace(command) != "") {
		return fmt.Errorf("choose from %s", plannerNames())
	}
	return nil
}

func current(c *survey.Current) *value {
	return &value{kind: "SPEED,TOWARD", set: func(s string) error {
		speed, toward, _ := strings.Cut(s, ",")
		var speedErr, towardErr error
		c.Speed, speedErr = strconv.ParseFloat(strings.TrimSpace(speed), 64)
		c.Toward, towardErr = strconv.ParseFloat(strings.TrimSpace(toward), 64)
		if speedErr != nil || towardErr != nil || !(c.Speed >= 0 && c.Speed < 100 && c.Toward >= 0 && c.Toward <= 360) {
			return errors.New("give m/s and a bearing from 0 to 360, such as 0.3,90 for a current that flows east")
		}
		return nil
	}}
}

// weighted is a flag of the form NAME or NAME=WEIGHT.
func weighted(kind string, set func(name string, weight float64) error) *value {
	return &value{kind: kind + "[=WEIGHT]...", set: func(s string) error {
		weight := 10.0
		if i := strings.LastIndex(s, "="); i >= 0 {
			var err error
			if weight, err = strconv.ParseFloat(s[i+1:], 64); err != nil || math.IsNaN(weight) || weight < 0 || weight > 1000 {
				return errors.New("the weight must be a number from 0 to 1000")
			}
			s = s[:i]
		}
		return set(s, weight)
	}}
}
