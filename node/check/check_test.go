package check

import (
	"bytes"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"reefnode/drivers/autopilot"
	"reefnode/drivers/mavlink"
	"reefnode/node"
	"reefnode/node/survey"
	"reefnode/sim/ardusub"
	"reefnode/sim/demo"
	"reefnode/site"
	"reefnode/site/geo"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// sound returns a dive on which everything is as advised.
func sound(s *site.Site, at geo.LatLon) *dive {
	d := &dive{site: s, mission: survey.DefaultMission(), heard: &heard{
		heartbeat: &autopilot.Heartbeat{Kind: autopilot.Sub},
		position:  &autopilot.Position{At: at, Valid: true},
		battery:   &autopilot.Battery{Volts: 16, Remaining: 0.9},
		params: map[string]float64{
			myGCS: 1, onGCSLoss: 4, "FS_PILOT_INPUT": 0, "FS_EKF_ACTION": 0, "FS_LEAK_ENABLE": 1, "BATT_FS_LOW_ACT": 0, "BATT_FS_CRT_ACT": 0,
			"FS_ACTION": 2, "FS_THR_ENABLE": 1,
		},
	}}
	d.mission.Distance = 1000
	return d
}

func TestEachFaultFailsItsItemWithARemedy(t *testing.T) {
	scene := must(demo.Generate(t.Context(), t.TempDir(), 4, 12))
	s, _, err := site.Open(scene.Site)
	must(0, err)
	set := func(name string, value float64) func(*dive) { return func(d *dive) { d.heard.params[name] = value } }
	unheard := func(c mavlink.Counts, others ...autopilot.Neighbour) func(*dive) {
		return func(d *dive) { d.heard = &heard{counts: autopilot.Counts{Counts: c}, neighbours: others} }
	}
	router := []autopilot.Neighbour{{System: 1, Component: 191}}
	type check = func(*dive) (string, error)
	link, battery, position, failsafes, dead := (*dive).autopilot, (*dive).battery, (*dive).position, (*dive).failsafes, (*dive).deadNode
	for i, c := range []struct {
		item   check
		spoil  func(*dive)
		remedy string // empty if it must still pass
	}{
		{link, unheard(mavlink.Counts{}), "check its power"},
		{link, unheard(mavlink.Counts{Garbage: 99}), "baud rate"},
		{link, unheard(mavlink.Counts{WrongKey: 1}), "check --signing-key"},
		{link, unheard(mavlink.Counts{Unsigned: 1}), "leave out --signing-key"},
		{link, unheard(mavlink.Counts{}, autopilot.Neighbour{System: 7, Component: 1}), "--system 7"},
		{link, func(d *dive) { d.heard.neighbours = []autopilot.Neighbour{{System: 1, Component: 192}} }, "--component"},
		{link, func(d *dive) { d.heard.params = nil }, "does not answer"},
		{link, func(d *dive) { d.heard.leak = true }, "leak"},
		{link, func(d *dive) { d.heard.heartbeat.Kind = autopilot.Other }, "--passive"},
		{link, func(d *dive) { d.heard.heartbeat.Kind, d.Passive = autopilot.Other, true }, ""},
		{battery, func(d *dive) { d.heard.battery = nil }, "BATT_MONITOR"},
		{battery, func(d *dive) { d.heard.battery.Remaining = 0.2 }, "change the battery"},
		{battery, func(d *dive) { d.mission.MinVoltage = 16.5 }, "change the battery"},
		{battery, func(d *dive) { d.heard.battery.Remaining, d.mission.Battery = -1, 50 }, "BATT_CAPACITY"},
		{position, func(d *dive) { d.heard.position.Valid = false }, "GPS fix"},
		{position, func(d *dive) { d.heard.position.Valid, d.mission.Origin = false, scene.Start }, ""},
		{position, func(d *dive) { d.heard.position.At.Lat += 0.1 }, "nearest navigable water"},
		{position, func(d *dive) { d.heard.position.At.Lat, d.Passive = 0, true }, "outside the site"},
		{position, func(d *dive) { d.mission.Tide = survey.Tide{{Height: -19}} }, "navigable water"},
		{failsafes, set("FS_PILOT_INPUT", 2), "set FS_PILOT_INPUT=0"},
		{failsafes, set("FS_LEAK_ENABLE", 0), "set FS_LEAK_ENABLE=1"},
		{failsafes, set("BATT_FS_CRT_ACT", 2), "set BATT_FS_CRT_ACT=3"},
		{failsafes, set(myGCS, 255), "set SYSID_MYGCS=1"},
		{failsafes, func(d *dive) { d.heard.params[myGCS], d.heard.params["FS_PILOT_INPUT"], d.Tethered = 255, 2, true }, ""},
		{failsafes, func(d *dive) { delete(d.heard.params, "FS_PILOT_INPUT") }, "did not give FS_PILOT_INPUT"},
		{failsafes, func(d *dive) { d.heard.heartbeat.Kind, d.heard.params["FS_ACTION"] = autopilot.Boat, 1 }, "set FS_ACTION=2"},
		{dead, set(onGCSLoss, 2), "FS_GCS_ENABLE=4"},
		{dead, set(myGCS, 255), "SYSID_MYGCS=1"},
		{dead, func(d *dive) { d.heard.neighbours = router }, "--own-system 250, and set SYSID_MYGCS=250 and FS_GCS_ENABLE=4"},
		{dead, func(d *dive) { d.heard.neighbours, d.IDs.OwnSystem, d.heard.params[myGCS] = router, 250, 250 }, ""},
		{dead, func(d *dive) { d.Tethered = true }, "joystick"},
		{(*dive).disk, func(d *dive) { d.Survey = filepath.Join(scene.Site, "dive.db") }, "a folder that can be written"},
	} {
		d := sound(s, scene.Start)
		d.Survey = filepath.Join(t.TempDir(), "dive.db")
		if _, err := c.item(d); err != nil {
			t.Errorf("case %d fails unspoilt: %v", i, err)
		}
		c.spoil(d)
		if _, err := c.item(d); (err == nil) != (c.remedy == "") || err != nil && !strings.Contains(err.Error(), c.remedy) {
			t.Errorf("case %d: got %v, want %q", i, err, c.remedy)
		}
	}
}

func TestASlowComputerFails(t *testing.T) {
	for timing, passes := range map[timing]bool{
		{sample: time.Millisecond, think: time.Second}: true, {sample: time.Second}: false, {think: time.Minute}: false, {stall: 2 * time.Second}: false,
	} {
		if _, err := timing.judge(); (err == nil) != passes {
			t.Errorf("%+v: %v", timing, err)
		}
	}
}

// serve answers each datagram with a second of the vehicle's time.
func serve(t *testing.T, v *ardusub.Vehicle) (url string) {
	conn := must(net.ListenPacket("udp", "127.0.0.1:0"))
	t.Cleanup(func() { conn.Close() })
	go func() {
		for buffer := make([]byte, 4096); ; {
			n, from, err := conn.ReadFrom(buffer)
			if err != nil {
				return
			}
			v.Receive(buffer[:n])
			v.Step(time.Second)
			_, _ = conn.WriteTo(v.Outgoing(), from) // it will be asked again
		}
	}()
	return "udp:" + conn.LocalAddr().String()
}

func TestASurveyInProgressIsLeftAsItWas(t *testing.T) {
	dir := t.TempDir()
	scene := must(demo.Generate(t.Context(), dir, 4, 12))
	key, mission := &mavlink.Key{7}, survey.DefaultMission()
	mission.Distance = 300
	o := node.Options{Site: scene.Site, Survey: filepath.Join(dir, "dive.db"), Mission: survey.DefaultMission(), IDs: autopilot.Options{Key: key}}
	must(0, must(survey.Create(o.Survey, survey.Header{Mission: mission}, must(os.ReadFile(scene.Site)))).Close())
	o.Autopilot = serve(t, ardusub.New(ardusub.Options{Start: scene.Start, Key: key}))
	before, files := must(os.ReadFile(o.Survey)), len(must(os.ReadDir(dir)))

	// The budget is only in the file, and it makes the failsafe matter.
	report := must(Run(t.Context(), Options{Options: o}))
	for _, item := range report.Items {
		if item.Pass == (item.Name == "dead node") && item.Name != "computer" {
			t.Errorf("%+v", item)
		}
	}
	if report.Pass || len(report.Items) != 12 || !bytes.Equal(before, must(os.ReadFile(o.Survey))) || len(must(os.ReadDir(dir))) != files {
		t.Errorf("it changed the folder, or passed:\n%v", report)
	}
}
