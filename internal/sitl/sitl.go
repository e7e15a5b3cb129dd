package sitl

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// The firmware's MAVLink ports, for one client each. The second opens once the
// first has a client.
const (
	Address       = "127.0.0.1:5760"
	SecondAddress = "127.0.0.1:5762"
)

// Where it starts, over a flat seabed.
const (
	Lat    = 21.43
	Lon    = -157.79
	Seabed = 50.0 // m
)

const insideVariable = "REEFNODE_SITL_INSIDE"

// params fit the simulated hull with calibrated sensors, a battery that lasts, a
// rangefinder and gains that suit it, and let it run with no ground station.
const params = `
FS_GCS_ENABLE 0
FS_PILOT_INPUT 0
BATT_MONITOR 4
BATT_CAPACITY 1000000
BARO_EXT_BUS 1
INS_ACCOFFS_X 0.001
INS_ACCSCAL_X 1.001
INS_ACC2OFFS_X 0.001
INS_ACC2SCAL_X 1.001
COMPASS_OFS_X 5
COMPASS_OFS_Y 13
COMPASS_OFS_Z -18
COMPASS_OFS2_X 5
COMPASS_OFS2_Y 13
COMPASS_OFS2_Z -18
COMPASS_OFS3_X 5
COMPASS_OFS3_Y 13
COMPASS_OFS3_Z -18
RNGFND1_TYPE 1
RNGFND1_PIN 0
RNGFND1_SCALING 12.12
RNGFND1_MAX_CM 3000
PSC_POSXY_P 2.5
PSC_VELXY_P 5
PSC_VELXY_I 0.5
PSC_VELXY_D 0.8
PSC_POSZ_P 3
PSC_VELZ_P 8
PSC_ACCZ_P 2
PSC_ACCZ_I 4
PSC_ACCZ_FF 0.75
PSC_JERK_Z 8
PILOT_ACCEL_Z 200
PILOT_SPEED_UP 200
LOG_BACKEND_TYPE 0
`

// dvlParams navigate by velocities from the firmware's simulated motion capture,
// which sends them in the message that a DVL's driver does.
const dvlParams = `
VISO_TYPE 1
SERIAL5_PROTOCOL 2
SIM_VICON_TMASK 8
EK3_SRC1_POSXY 0
EK3_SRC1_VELXY 6
EK3_SRC1_VELZ 0
GPS_TYPE 0
`

// Options describe the firmware's vehicle.
type Options struct {
	Speedup int
	DVL     bool // and no GPS
}

// Run calls test with the firmware running, freshly booted.
func Run(t *testing.T, o Options, test func(*testing.T)) {
	t.Helper()
	if os.Getenv("ARDUSUB_SITL") == "" {
		t.Skip("needs ArduSub built for SITL (set ARDUSUB_SITL)")
	}
	binary, err := filepath.Abs(os.Getenv("ARDUSUB_SITL"))
	check(t, err)
	if os.Getenv(insideVariable) == "" {
		again(t)
		return
	}
	interfaces, err := net.Interfaces()
	check(t, err)
	for _, i := range interfaces {
		if i.Flags&net.FlagUp != 0 && i.Flags&net.FlagLoopback == 0 {
			t.Fatalf("refusing to start the firmware where %s is up", i.Name)
		}
	}
	check(t, raiseLoopback())

	c := exec.CommandContext(t.Context(), binary, "-w", "--model", "vectored", "--speedup", fmt.Sprint(o.Speedup),
		"--home", fmt.Sprintf("%v,%v,0,0", Lat, Lon), "--defaults", "test.parm")
	text := params
	if o.DVL {
		text, c.Args = text+dvlParams, append(c.Args, "--serial5=sim:vicon")
	}
	c.Dir = t.TempDir()
	check(t, os.WriteFile(filepath.Join(c.Dir, "test.parm"), []byte(text), 0o600))
	check(t, c.Start())
	t.Cleanup(func() { _ = c.Wait() }) // the end of the test kills it
	test(t)
}

// again runs this one test in a new process, cut off from the network.
func again(t *testing.T) {
	levels := strings.Split(t.Name(), "/")
	for i, name := range levels {
		levels[i] = "^" + regexp.QuoteMeta(name) + "$"
	}
	self, err := os.Executable()
	check(t, err)
	c := exec.CommandContext(t.Context(), self, "-test.v", "-test.timeout=10m", "-test.run="+strings.Join(levels, "/"))
	c.Env = append(os.Environ(), insideVariable+"=1")
	check(t, isolate(c))
	out, err := c.CombinedOutput()
	t.Logf("%s", out)
	check(t, err)
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
