//go:build unix

package main

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"reefnode/report"
	"reefnode/report/inspect"
	"reefnode/sim/demo"
)

// start runs reefnode until it logs a line with the given text.
func start(ctx context.Context, t *testing.T, until string, args ...string) *exec.Cmd {
	t.Helper()
	c := exec.CommandContext(ctx, "reefnode", args...)
	stderr := must(c.StderrPipe())
	must(0, c.Start())
	var log strings.Builder
	for lines := bufio.NewScanner(stderr); !strings.Contains(log.String(), until); log.WriteString(lines.Text() + "\n") {
		if !lines.Scan() {
			t.Fatalf("reefnode %s never logged %q:\n%s", args[0], until, &log)
		}
	}
	go io.Copy(io.Discard, stderr) //nolint:errcheck // it ends with the process
	return c
}

func TestRunIsKilledMidwayAndFinishesItsSurvey(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	dir := t.TempDir()
	in := func(name string) string { return filepath.Join(dir, name) }
	scene := must(demo.Generate(ctx, dir, 4, 24))
	probe := must(net.ListenPacket("udp", "127.0.0.1:0"))
	address := probe.LocalAddr().String()
	must(0, probe.Close())

	hil := start(ctx, t, "armed in GUIDED", "hil", scene.Site, "--truth-cover", scene.TruthCover, "--truth-spectra", scene.TruthSpectra,
		"--start", scene.Start.String(), "--autopilot", "udp-listen:"+address, "--spectrometer", "pty:"+in("tty"), "--speedup", "50")
	defer hil.Wait() //nolint:errcheck // it is killed
	defer cancel()
	run := []string{"run", scene.Site, "--survey", in("dive.db"), "--autopilot", "udp:" + address,
		"--spectrometer", "serial:" + in("tty") + ":115200", "--distance", "500", "--auto-start"}

	// Each life ends by SIGKILL, until one has committed a good part of the survey.
	var midway inspect.Survey
	for until := "steering"; midway.Samples < 50; until = "resuming" {
		first := start(ctx, t, until, run...)
		busy, _ := exec.Command("reefnode", "inspect", in("dive.db")).CombinedOutput()
		if !bytes.Contains(busy, []byte("in use")) {
			t.Errorf("inspecting a live survey gives %s", busy)
		}
		time.Sleep(1500 * time.Millisecond)
		must(0, first.Process.Kill())
		_ = first.Wait() // "signal: killed"
		midway = reefnode[inspect.Survey](t, "inspect", in("dive.db"))
	}
	if midway.Phase != "steering" {
		t.Fatalf("it was not killed midway: %+v", midway)
	}
	reefnode[report.Summary](t, "export", in("dive.db"), "--out", in("midway"))

	end := reefnode[inspect.Progress](t, run...)
	if end.EndReason != "distance budget spent" || end.Distance > 505 || end.Distance < 400 || end.Samples < midway.Samples+100 {
		t.Errorf("from %+v it ended at %+v", midway.Progress, end)
	}
	if final := reefnode[report.Summary](t, "export", in("dive.db"), "--out", in("final")); final.Samples != end.Samples {
		t.Errorf("the file has %d of %d samples", final.Samples, end.Samples)
	}
	if !bytes.HasPrefix(must(os.ReadFile(in("final/samples.csv"))), must(os.ReadFile(in("midway/samples.csv")))) {
		t.Error("the samples committed before the kill are not all there, in order")
	}
	stayedNavigable(t, in("final/track.geojson"), in("depth.tif"), in("boundary.geojson"))
}
