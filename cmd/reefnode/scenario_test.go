//go:build linux

package main

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"

	"reefnode/drivers/autopilot"
	"reefnode/report/inspect"
	"reefnode/sim/ardusub"
)

// TestScenarios flies the real program. With -v it prints the figures in the docs.
func TestScenarios(t *testing.T) {
	t.Parallel()
	site := deepSite(t)
	for name, scenario := range map[string]func(*station){
		"survey": wholeSurvey, "takeover": takeover, "position": positionCut, "drain": smallBattery, "battery": lowBattery,
		"killed": killedAndResumed, "dead": staysDead, "check": checked,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			onEach(t, site, ardusub.GPSSub, func(s *station) { s.arm(); scenario(s) })
		})
	}
	t.Run("dvl", func(t *testing.T) { t.Parallel(); onEach(t, site, ardusub.DVLSub, originThenDVLCut) })
}

// wholeSurvey flies the survey's legs again afterwards, sending each target once.
func wholeSurvey(s *station) {
	s.start("run", "--distance", "1700", "--auto-start")
	end := s.finish()
	legs, offHome, whole := slices.Clone(s.legs), metres(s.truth, home), s.now()-s.legs[0].sent
	if end.EndReason != "distance budget spent" || end.Distance > 1700*1.02 || end.Samples < 1000 || offHome > 5 {
		s.Errorf("it ended %.1f m from home: %+v", offHome, end)
	}
	s.enter(autopilot.Guided)
	var reached int
	var ours, once time.Duration
	var worst float64
	for _, l := range legs {
		sent := s.now()
		s.driver.Goto(l.to, l.depth)
		s.until("there", 300, func() bool { return s.near(l) })
		// On a short leg, the link's delay and the vehicle's coasting are most of the time.
		if took := s.now() - sent; l.took > 0 && metres(l.from, l.to) > 20 {
			reached, ours, once, worst = reached+1, ours+l.took, once+took, max(worst, l.took.Seconds()/took.Seconds())
		}
	}
	s.Logf("%d waypoints, %.0f m, %d samples in %v, ending %.1f m from home; %d legs over 20 m took %v against %v, and at worst %.2f times as long",
		len(legs), end.Distance, end.Samples, whole, offHome, reached, ours, once, worst)
	if reached < 20 || worst > 1.15 {
		s.Error("too few legs, or too slow")
	}
}

// steering counts what the node has sent that could move the vehicle.
func (s *station) steering() int {
	n := len(sent[*common.MessageMissionItemInt](s)) + len(sent[*common.MessageSetPositionTargetGlobalInt](s))
	for _, m := range sent[*common.MessageCommandLong](s) {
		if m.Command != common.MAV_CMD_SET_MESSAGE_INTERVAL && m.Command != common.MAV_CMD_REQUEST_MESSAGE {
			n++
		}
	}
	return n
}

func takeover(s *station) {
	s.start("run", "--distance", "1000", "--auto-start")
	s.midLeg()
	s.enter(autopilot.AltHold)
	s.wait(5)
	s.fromNode = nil
	s.wait(30)
	if s.order(1) == common.MAV_RESULT_ACCEPTED {
		s.Error("it took a start order outside GUIDED")
	}
	s.enter(autopilot.Guided)
	if s.wait(60); s.steering() > 0 || s.position.Depth < 7 {
		s.Fatalf("it sent %d commands after the takeover, and is %.1f m down", s.steering(), s.position.Depth)
	}
	if result := s.order(1); result != common.MAV_RESULT_ACCEPTED {
		s.Fatalf("the start order got %v", result)
	}
	legs := len(s.legs)
	s.until("steering again", 600, func() bool { return len(s.legs) > legs+1 })
	if result := s.order(0); result != common.MAV_RESULT_ACCEPTED {
		s.Fatalf("the stop order got %v", result)
	}
	if end := s.finish(); end.Distance > 700 {
		s.Errorf("it did not stop: %+v", end)
	}
}

func positionCut(s *station) {
	s.start("run", "--distance", "1000", "--auto-start")
	cutPosition(s, "SIM_GPS_DISABLE")
}

func originThenDVLCut(s *station) {
	s.start("run", "--distance", "1000", "--origin", home.String(), "--auto-start")
	s.arm()
	cutPosition(s, "SIM_VICON_FAIL")
}

func cutPosition(s *station, param string) {
	s.midLeg()
	s.set(param, 1)
	at, cut, depth := s.truth, s.now(), s.position.Depth
	s.until("out of GUIDED", 7, func() bool { return s.heartbeat.Mode != autopilot.Guided })
	left := s.now() - cut
	s.until("afloat", 120, func() bool { return s.position.Depth < 0.5 })
	up := s.now() - cut
	end := s.finish()
	s.wait(60)
	s.Logf("left GUIDED after %v, rose %.0f m by %v, and a minute after the end was %.1f m from the cut", left, depth, up, metres(s.truth, at))
	if metres(s.truth, at) > 25 || !strings.Contains(end.EndReason, "position") {
		s.Errorf("%+v", end)
	}
}

// lowBattery puts the autopilot's limit above any charge. Its own action is off.
func lowBattery(s *station) {
	s.start("run", "--distance", "5000", "--auto-start")
	s.midLeg()
	s.set("BATT_LOW_VOLT", 20)
	out := metres(s.truth, home)
	end := s.finish()
	s.Logf("low %.0f m out; %q, %.1f m from home", out, end.EndReason, metres(s.truth, home))
	if !strings.Contains(end.EndReason, "battery") || metres(s.truth, home) > 5 || end.Distance > 1000 {
		s.Errorf("%+v", end)
	}
}

func smallBattery(s *station) {
	s.set("BATT_CAPACITY", 1500) // mAh: about nine minutes
	s.start("run", "--distance", "5000", "--auto-start")
	end := s.finish()
	s.Logf("%q after %.0f m: %.1f m from home with %.0f%% left", end.EndReason, end.Distance, metres(s.truth, home), 100*s.battery.Remaining)
	if !strings.Contains(end.EndReason, "battery") || metres(s.truth, home) > 5 || s.battery.Remaining < 0.1 {
		s.Error("it did not come home in time")
	}
}

func killedAndResumed(s *station) {
	s.start("run", "--distance", "600", "--auto-start")
	s.until("well on its way", 3000, func() bool { return len(s.legs) > 5 })
	s.midLeg()
	s.kill()
	midway := reefnode[inspect.Survey](s.T, "inspect", s.survey)
	s.wait(120)
	if last := s.legs[len(s.legs)-1]; !s.near(last) || s.heartbeat.Mode != autopilot.Guided {
		s.Fatalf("it is not holding at the end of its leg, %+v: %+v", last, s.position)
	}
	s.start("run", "--distance", "600", "--auto-start")
	end := s.finish()
	var flown float64
	for _, l := range s.legs {
		flown += metres(l.from, l.to)
	}
	s.Logf("killed after %.0f m and %d samples; finished with %.0f m and %d, %.1f m from home", midway.Distance, midway.Samples, end.Distance, end.Samples, metres(s.truth, home))
	// Sped up, the moment before the last commit can hold a whole leg.
	if end.EndReason != "distance budget spent" || flown > 600+150 || end.Samples < midway.Samples+100 || metres(s.truth, home) > 5 {
		s.Errorf("its legs came to %.0f m: %+v", flown, end)
	}
}

func staysDead(s *station) {
	s.start("run", "--distance", "1000", "--auto-start")
	s.midLeg()
	// Not sooner: sped up, the 2.5 s that the failsafe allows is an instant.
	s.set("SYSID_MYGCS", 1)
	s.wait(2)
	s.set("FS_GCS_ENABLE", 4)
	s.kill()
	at, killed, depth := s.truth, s.now(), s.position.Depth
	s.until("afloat", 60, func() bool { return s.position.Depth < 0.5 && s.heartbeat.Mode == autopilot.AltHold })
	s.Logf("up from %.0f m in %v, %.1f m from where the node died", depth, s.now()-killed, metres(s.truth, at))
}
