//go:build linux

package main

import (
	"encoding/json"
	"errors"
	"io/fs"
	"math"
	"os"
	"strings"

	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"

	"reefnode/node/check"
)

// checked follows the remedies that check gives for the firmware's defaults.
func checked(s *station) {
	s.command(1, common.MAV_CMD_COMPONENT_ARM_DISARM, 0, 0)
	failures := func() map[string]string {
		s.fromNode = nil
		s.start("check", "--distance", "1000")
		s.until("checked", math.Inf(1), s.node.ended)
		var report check.Report
		must(0, json.Unmarshal(s.node.stdout.Bytes(), &report))
		failed := map[string]string{}
		for _, item := range report.Items {
			// How fast this computer is, is not under test.
			if !item.Pass && item.Name != "computer" {
				failed[item.Name] = item.Detail
			}
		}
		asks := len(sent[*common.MessageParamRequestRead](s)) + len(sent[*common.MessageCommandLong](s))
		if _, err := os.Stat(s.survey); s.steering() > 0 || asks != len(s.fromNode) || !errors.Is(err, fs.ErrNotExist) {
			s.Errorf("it did more than ask: %v", s.fromNode)
		}
		if s.node.ProcessState.Success() != report.Pass {
			s.Errorf("%v after %+v", s.node.ProcessState, report)
		}
		return failed
	}
	s.set("FS_GCS_ENABLE", 2)
	s.set("FS_PILOT_INPUT", 2)
	failed := failures()
	if len(failed) != 2 || !strings.Contains(failed["failsafes"], "set FS_PILOT_INPUT=0") || !strings.Contains(failed["dead node"], "set SYSID_MYGCS=1 and FS_GCS_ENABLE=4") {
		s.Errorf("%q", failed)
	}
	s.set("FS_PILOT_INPUT", 0)
	s.set("SYSID_MYGCS", 1)
	s.set("FS_GCS_ENABLE", 4)
	if failed := failures(); len(failed) > 0 {
		s.Errorf("%q", failed)
	}
}
