package ardusub

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"
)

// The parameters that the simulation acts on.
const (
	myGCS      = "SYSID_MYGCS"
	onGCSLoss  = "FS_GCS_ENABLE"
	onNoPilot  = "FS_PILOT_INPUT"
	onLeak     = "FS_LEAK_ENABLE"
	boatAction = "FS_ACTION"
	monitor    = "BATT_MONITOR"
	capacity   = "BATT_CAPACITY"
	lowVolts   = "BATT_LOW_VOLT"
	onLow      = "BATT_FS_LOW_ACT"
	gpsOff     = "SIM_GPS_DISABLE"
	dvlOff     = "SIM_VICON_FAIL"
)

// params starts from the firmware's defaults, but for the two failsafes that
// disarm a sub with no ground station, which are off.
func (o Options) params() map[string]float64 {
	p := map[string]float64{
		myGCS: 255, onGCSLoss: 0, o.Model.cutParam(): 0, "FS_CRASH_CHECK": 0,
		monitor: 4, capacity: amps * 1000 * cmp.Or(o.Endurance, DefaultEndurance).Hours(), lowVolts: 0, onLow: 0, "BATT_FS_CRT_ACT": 0,
	}
	if o.Model == Boat {
		maps.Copy(p, map[string]float64{boatAction: 2, "FS_THR_ENABLE": 1, "FS_EKF_ACTION": 1})
	} else {
		maps.Copy(p, map[string]float64{onNoPilot: 0, onLeak: 1, "FS_EKF_ACTION": 0})
	}
	maps.Copy(p, o.Params)
	return p
}

// cutParam is the parameter that cuts the position off, as in the firmware's own
// simulator.
func (m Model) cutParam() string {
	if m == DVLSub {
		return dvlOff
	}
	return gpsOff
}

// CheckParam refuses the name of a parameter that the model lacks.
func (m Model) CheckParam(name string) error {
	p := Options{Model: m}.params()
	if _, ok := p[name]; !ok {
		return fmt.Errorf("the simulated vehicle has no parameter %q, only %s", name, strings.Join(slices.Sorted(maps.Keys(p)), ", "))
	}
	return nil
}

// sendParam is silent about a name that it does not know.
func (v *Vehicle) sendParam(name string) {
	if value, ok := v.params[name]; ok {
		v.out.Encode(&common.MessageParamValue{
			ParamId: name, ParamValue: float32(value), ParamType: common.MAV_PARAM_TYPE_REAL32,
			ParamCount: uint16(len(v.params)), ParamIndex: 0xFFFF,
		})
	}
}

func (v *Vehicle) setParam(name string, value float64) {
	if _, ok := v.params[name]; !ok || !finite(vector{X: value}) {
		return
	}
	v.params[name] = value
	v.sendParam(name)
	switch {
	case name != v.options.Model.cutParam():
	case value != 0:
		v.Fail(Position)
	default:
		v.Mend(Position)
	}
}
