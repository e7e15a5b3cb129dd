package main

import (
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"reefnode/node/survey"
	"reefnode/sim"
	"reefnode/sim/ardusub"
	"reefnode/site/geo"
)

// conditionFlags set the truth about a simulated vehicle and its water.
func conditionFlags(f *pflag.FlagSet, c *sim.Conditions) {
	c.Vehicle = ardusub.GPSSub
	f.Var(choice((*string)(&c.Vehicle), ardusub.Models...), "vehicle", "ArduSub with a GPS, ArduSub with a DVL, or an ArduRover boat")
	f.Var(current(&c.Current), "true-current", "the current that really flows: m/s, and the true bearing that it flows toward")
	f.Var(&value{kind: "METRES|TABLE", set: func(s string) (err error) {
		c.Tide, err = survey.ParseTide(s)
		return err
	}}, "true-tide", "the water that really stands above the chart's datum: 1.2, or by time, 0s=1.2,2h=0.4")
	f.Var(&value{kind: "percent", set: func(s string) error {
		percent, err := strconv.ParseFloat(s, 64)
		if c.Drift = percent / 100; err != nil || !(percent >= 0 && percent <= 50) {
			return errors.New("give a percentage from 0 to 50")
		}
		return nil
	}}, "true-drift", "a DVL's real error, by the distance travelled")
	f.BoolVar(&c.NoOrigin, "no-origin", false, "a DVL vehicle reports 0,0 until it is given an origin")
	f.DurationVar(&c.Endurance, "endurance", 0, "how long the battery lasts (default 100h)")
	f.Var(&value{kind: "LAT,LON,RADIUS,HEIGHT...", set: func(s string) error {
		o, err := parseObstacle(s)
		c.Obstacles = append(c.Obstacles, o)
		return err
	}}, "obstacle", "a cone of rock that the chart does not show, in metres; repeats")
	f.Var(&value{kind: "NAME=VALUE...", set: func(s string) error {
		name, text, _ := strings.Cut(s, "=")
		x, err := strconv.ParseFloat(text, 32)
		if err != nil || math.IsNaN(x) || math.IsInf(x, 0) {
			return errors.New("give a name and a number, such as FS_GCS_ENABLE=4")
		}
		if c.Params == nil {
			c.Params = map[string]float64{}
		}
		c.Params[strings.ToUpper(name)] = x
		return nil
	}}, "param", "set one of the simulated autopilot's parameters; repeats")
	f.Var(&value{kind: "NAME@TIME[+FOR]...", set: func(s string) error {
		fault, err := sim.ParseFault(s)
		c.Faults = append(c.Faults, fault)
		return err
	}}, "fail", "a failure, such as leak@120s or silence@2m+20s: "+strings.Join(sim.FaultNames(), ", ")+"; repeats")
}

// believe makes true what a mission states, unless a flag gives another truth.
func believe(f *pflag.FlagSet, c *sim.Conditions, m survey.Mission) {
	c.Speed = m.Speed
	if !f.Changed("true-current") {
		c.Current = m.Current
	}
	if !f.Changed("true-tide") {
		c.Tide = m.Tide
	}
	if !f.Changed("vehicle") && m.DeadReckons() {
		c.Vehicle = ardusub.DVLSub
	}
	if !f.Changed("true-drift") && c.Vehicle == ardusub.DVLSub {
		c.Drift = m.Drift / 100
	}
}

func parseObstacle(s string) (o sim.Obstacle, err error) {
	shape := errors.New("give a position, then a radius and a height of up to 1000 m")
	parts := strings.Split(s, ",")
	if len(parts) != 4 {
		return o, shape
	}
	for i, size := range []*float64{&o.Radius, &o.Height} {
		if *size, err = strconv.ParseFloat(strings.TrimSpace(parts[2+i]), 64); err != nil || !(*size > 0 && *size <= 1000) {
			return o, shape
		}
	}
	o.At, err = geo.ParseLatLon(parts[0] + "," + parts[1])
	return o, err
}
