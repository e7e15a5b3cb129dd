package main

import (
	"errors"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"reefnode/node/survey"
)

// onboardFlags must follow missionFlags, which sets their defaults.
func onboardFlags(f *pflag.FlagSet, o *survey.Onboard) {
	f.Float64Var(&o.Battery, "battery", 0, "budget in `percent` of a full battery")
	f.Float64Var(&o.Reserve, "battery-reserve", o.Reserve, "`percent` to be home with; at half of it the vehicle surfaces where it is")
	f.Float64Var(&o.MinVoltage, "min-voltage", 0, "go home after 10 s below these `volts`")
	f.Var(&value{kind: "METRES|TABLE", set: func(s string) (err error) {
		o.Tide, err = survey.ParseTide(s)
		return err
	}}, "tide", "water above the chart's datum: 1.2, or by time since the start, 0s=1.2,2h=0.4")
	f.Var(realPosition(&o.Origin), "origin", "where a vehicle that dead-reckons was switched on; its autopilot is told")
	f.Float64Var(&o.Drift, "drift", o.Drift, "error of dead reckoning, in `percent` of distance; routes keep that much further from hazards")
	f.Var(duration(&o.FixEvery), "fix-every", "come up this often for a satellite fix, which also corrects earlier samples")
	f.Var(duration(&o.Latency), "latency", "how long a spectrum takes to arrive, beyond its exposure and transfer")
	f.Var(leverArm(&o.LeverArm), "lever-arm", "the spectrometer's place, in metres from the point that the autopilot reports")
	f.Var(duration(&o.SensorTimeout), "sensor-timeout", "go home if the spectrometer or the camera gives nothing for this long; 0 never does")
}

func leverArm(arm *[3]float64) *value {
	return &value{kind: "FORWARD,RIGHT,DOWN", set: func(s string) (err error) {
		parts := strings.Split(s, ",")
		for i := 0; i < len(arm) && err == nil && len(parts) == len(arm); i++ {
			arm[i], err = strconv.ParseFloat(strings.TrimSpace(parts[i]), 64)
		}
		if err != nil || len(parts) != len(arm) {
			return errors.New("give three lengths in metres, such as 0.3,0,0.1")
		}
		return nil
	}}
}
