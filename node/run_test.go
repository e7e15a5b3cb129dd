package node_test

import (
	"context"
	"log/slog"
	"net"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"reefnode/drivers/spectrometer"
	"reefnode/node"
	"reefnode/node/loop"
	"reefnode/node/survey"
	"reefnode/sim"
)

func freeAddress() string {
	l := must(net.Listen("tcp", "127.0.0.1:0"))
	defer l.Close()
	return l.Addr().String()
}

func TestRunFliesOverRealPortsAndGuardsItsFile(t *testing.T) {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	var hil sync.WaitGroup
	defer hil.Wait()
	defer cancel()
	s, link, sensor, quiet := scene(t, 4), freeAddress(), freeAddress(), slog.New(slog.DiscardHandler)
	hil.Go(func() {
		must(sim.HIL(ctx, sim.HILOptions{Scene: s, Autopilot: "tcp-listen:" + link, Spectrometer: "tcp-listen:" + sensor, Speedup: 60, Log: quiet}))
	})
	o := node.Options{
		Site: s.Site, Survey: filepath.Join(t.TempDir(), "dive.db"), Autopilot: "tcp:" + link, Spectrometer: spectrometer.Options{URL: "tcp:" + sensor},
		Mission: survey.DefaultMission(), AutoStart: true, Log: quiet,
	}
	o.Mission.Distance = 150
	memory := must(node.Run(ctx, o))
	if memory.EndReason() != loop.DistanceSpent || memory.Samples < 100 {
		t.Fatalf("it ended with %q and %d samples", memory.EndReason(), memory.Samples)
	}
	file := must(survey.Open(o.Survey))
	if file.Len() != memory.Records {
		t.Errorf("%d of %d records were committed", file.Len(), memory.Records)
	}
	must(0, file.Close())

	// A survey that exists is resumed even if a device has gone.
	unplugged := o
	unplugged.Survey, unplugged.Spectrometer.URL = filepath.Join(t.TempDir(), "dive.db"), ""
	stopped, stop := context.WithCancel(ctx)
	stop()
	must(node.Run(stopped, unplugged))
	unplugged.Spectrometer.URL = "serial:" + filepath.Join(t.TempDir(), "absent") + ":115200"
	if _, err := node.Run(stopped, unplugged); err != nil {
		t.Error(err)
	}

	longer, elsewhere := o, o
	longer.Mission.Distance = 500
	elsewhere.Site = scene(t, 5).Site
	for want, o := range map[string]node.Options{"is finished": o, "other settings": longer, "another site": elsewhere} {
		if _, err := node.Run(ctx, o); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
