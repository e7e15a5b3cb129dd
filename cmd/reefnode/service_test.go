//go:build unix

package main

import (
	"context"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
)

// The packaged config, with every example switched on, must be one that run accepts.
func TestThePackagedConfigIsValid(t *testing.T) {
	config := filepath.Join(t.TempDir(), "reefnode.toml")
	examples := regexp.MustCompile(`(?m)^#([a-z])`).ReplaceAll(must(os.ReadFile("../../packaging/reefnode.toml")), []byte("$1"))
	must(0, os.WriteFile(config, examples, 0o600))
	c, _, _ := root().Find([]string{"run"})
	must(0, c.ParseFlags([]string{"--config", config, "--survey", "dive.db"}))
	must(0, applyConfig(c))
	if err := c.PreRunE(c, []string{"reef.site"}); err != nil || !c.Flags().Changed("distance") {
		t.Errorf("it gives error %v", err)
	}
}

func TestRunFeedsSystemdsWatchdog(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	dir := t.TempDir()
	systemd := must(net.ListenPacket("unixgram", filepath.Join(dir, "n")))
	defer systemd.Close()
	must(0, systemd.SetDeadline(time.Now().Add(time.Minute)))
	mute := must(net.ListenPacket("udp", "127.0.0.1:0"))
	defer mute.Close()
	run := exec.CommandContext(ctx, "reefnode", "run", "../../testdata/format-2.site", "--survey-dir", dir, "--autopilot", "udp:"+mute.LocalAddr().String())
	run.Env, run.Stderr = append(os.Environ(), "NOTIFY_SOCKET="+systemd.LocalAddr().String()), t.Output()
	must(0, run.Start())
	defer run.Wait() //nolint:errcheck // it is killed
	defer cancel()
	for range 2 {
		message := make([]byte, 100)
		if n, _, err := systemd.ReadFrom(message); err != nil || !strings.Contains(string(message[:n]), "READY=1\nWATCHDOG=1") {
			t.Fatalf("systemd hears %q (error %v)", message[:n], err)
		}
	}
	if surveys := must(filepath.Glob(filepath.Join(dir, "survey-0001-*.db"))); len(surveys) != 1 {
		t.Errorf("the folder holds %v", surveys)
	}
}
