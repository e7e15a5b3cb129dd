package main

import (
	"fmt"
	"strconv"
	"time"

	"github.com/spf13/pflag"

	"reefnode/drivers/autopilot"
	"reefnode/drivers/mavlink"
)

// autopilotFlags say who the node is on the MAVLink network.
func autopilotFlags(f *pflag.FlagSet, o *autopilot.Options) {
	vehicleFlags(f, o)
	o.Component = o.WithDefaults().Component
	f.Var(mavlinkID(&o.Component, autopilot.Component+1), "component", "the node's MAVLink component")
	f.Var(mavlinkID(&o.OwnSystem, 1), "own-system", "the MAVLink system that the node sends as (default: the vehicle's)")
}

// vehicleFlags are the settings that both ends of a link must share.
func vehicleFlags(f *pflag.FlagSet, o *autopilot.Options) {
	o.System, o.Clock = o.WithDefaults().System, time.Now
	f.Var(mavlinkID(&o.System, 1), "system", "the vehicle's MAVLink system")
	f.Var(&value{kind: "file", set: func(path string) (err error) {
		if o.Key, err = mavlink.ReadKey(path); err != nil {
			return failure{err}
		}
		return nil
	}}, "signing-key", "sign MAVLink, and refuse what is not signed, with the passphrase or 64 hex digits in this file")
}

func mavlinkID(id *byte, least byte) *value {
	v := &value{kind: "id", set: func(s string) error {
		n, err := strconv.ParseUint(s, 0, 8)
		if *id = byte(n); err != nil || *id < least {
			return fmt.Errorf("it must be from %d to 255", least)
		}
		return nil
	}}
	if *id != 0 {
		v.text = strconv.Itoa(int(*id))
	}
	return v
}
