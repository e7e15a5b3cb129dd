package check

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"reefnode/drivers/autopilot"
)

const (
	myGCS     = "SYSID_MYGCS"
	onGCSLoss = "FS_GCS_ENABLE"

	// A sub's actions on losing its ground station.
	gcsDisarm, gcsSurface = 2, 4
	// A boat's FS_ACTION values that go home in a straight line.
	boatRTL, boatSmartOrRTL = 1, 3

	// spareSystem is the id that we suggest for a node that needs its own.
	spareSystem = 250
)

// A hazard is a value of a sub's parameter that spoils a survey.
type hazard struct {
	param        string
	value, use   float64
	effect       string
	onlyUnmanned bool
}

var hazards = []hazard{
	{"FS_PILOT_INPUT", 2, 0, "disarms without a joystick", true},
	{"FS_EKF_ACTION", 2, 1, "disarms at depth when the EKF doubts itself", false},
	{"BATT_FS_LOW_ACT", 2, 3, "disarms at depth on a low battery", false},
	{"BATT_FS_CRT_ACT", 2, 3, "disarms at depth on a critical battery", false},
	{"FS_LEAK_ENABLE", 0, 1, "hides a leak", false},
}

// needed lists the parameters to read.
var needed = map[autopilot.Kind][]string{
	autopilot.Sub:  {myGCS, onGCSLoss, "FS_PILOT_INPUT", "FS_EKF_ACTION", "FS_LEAK_ENABLE", "BATT_FS_LOW_ACT", "BATT_FS_CRT_ACT"},
	autopilot.Boat: {myGCS, onGCSLoss, "FS_ACTION", "FS_THR_ENABLE"},
}

// moot returns why the failsafes do not matter, or why they cannot be judged.
func (d *dive) moot() (string, error) {
	if !d.steers() {
		return "the node will not steer, so they are the pilot's choice", nil
	}
	if missing := d.heard.unread(); missing != nil {
		return "", fmt.Errorf("the autopilot did not give %s: try again, or look them up in a ground station", strings.Join(missing, ", "))
	}
	return "", nil
}

// failsafes looks for the autopilot's own guards that would end a sound survey.
func (d *dive) failsafes() (string, error) {
	if why, err := d.moot(); why != "" || err != nil {
		return why, err
	}
	p, own := d.heard.params, d.IDs.WithDefaults().OwnSystem
	watchesStation := p[myGCS] != float64(own) && !d.Tethered
	var faults []string
	fault := func(param, effect, remedy string) {
		faults = append(faults, fmt.Sprintf("%s=%g %s: set %s", param, p[param], effect, remedy))
	}
	if d.heard.heartbeat.Kind == autopilot.Boat {
		if action := p["FS_ACTION"]; (action == boatRTL || action == boatSmartOrRTL) && p[onGCSLoss]+p["FS_THR_ENABLE"] > 0 {
			fault("FS_ACTION", "can drive straight home over the shallows", "FS_ACTION=2")
		}
		if p[onGCSLoss] != 0 && watchesStation {
			fault(onGCSLoss, "stops the survey when the ground station is lost", fmt.Sprintf("%s=%d", myGCS, own))
		}
	} else {
		if p[onGCSLoss] >= gcsDisarm && watchesStation {
			fault(onGCSLoss, "ends the dive when the ground station is lost", fmt.Sprintf("%s=%d and %s=%d", myGCS, own, onGCSLoss, gcsSurface))
		}
		for _, h := range hazards {
			if p[h.param] == h.value && (!h.onlyUnmanned || !d.Tethered) {
				fault(h.param, h.effect, fmt.Sprintf("%s=%g", h.param, h.use))
			}
		}
	}
	if faults != nil {
		return "", errors.New(strings.Join(faults, "; "))
	}
	return "none would end a sound survey", nil
}

// deadNode asks what becomes of the vehicle if the node dies and stays dead.
func (d *dive) deadNode() (string, error) {
	if why, err := d.moot(); why != "" || err != nil {
		return why, err
	}
	h, own := d.heard, d.IDs.WithDefaults().OwnSystem
	mask := slices.IndexFunc(h.neighbours, func(n autopilot.Neighbour) bool { return n.System == own })
	switch watched := h.params[myGCS] == float64(own); {
	case h.heartbeat.Kind == autopilot.Boat:
		return "a boat stops afloat, no further than the end of its leg", nil
	case d.Tethered && watched:
		return "", fmt.Errorf("%s=%d locks the pilot's joystick out: set it to the ground station's system, usually 255", myGCS, own)
	case d.Tethered:
		return "the vehicle would hold at the end of its leg, for the pilot to bring up", nil
	case mask >= 0:
		return "", fmt.Errorf("component %d's heartbeats would hide its death, and strand the vehicle at depth: give --own-system %d, and set %s=%[2]d and %[4]s=%d",
			h.neighbours[mask].Component, spareSystem, myGCS, onGCSLoss, gcsSurface)
	case !watched || h.params[onGCSLoss] != gcsSurface:
		return "", fmt.Errorf("the vehicle would be stranded at depth: set %s=%d and %s=%d, or give --tethered if a pilot stays in touch", myGCS, own, onGCSLoss, gcsSurface)
	}
	return "the autopilot would surface the vehicle 2.5 s after the node's last heartbeat", nil
}
