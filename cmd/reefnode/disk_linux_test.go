package main

import (
	"bufio"
	"bytes"
	"context"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"reefnode/node/survey"
	"reefnode/report"
	"reefnode/report/inspect"
	"reefnode/sim/demo"
)

// watchedProcess is reefnode, with its log read as it comes.
type watchedProcess struct {
	*exec.Cmd
	t     *testing.T
	lines *bufio.Scanner
}

func watchProcess(t *testing.T, args ...string) *watchedProcess {
	ctx, cancel := context.WithTimeout(context.Background(), 90*time.Second)
	p := &watchedProcess{Cmd: exec.CommandContext(ctx, "reefnode", args...), t: t}
	p.lines = bufio.NewScanner(must(p.StderrPipe()))
	must(0, p.Start())
	t.Cleanup(func() { p.kill(); cancel() })
	return p
}

// says waits for each text in turn.
func (p *watchedProcess) says(texts ...string) {
	p.t.Helper()
	var log strings.Builder
	for _, text := range texts {
		for found := false; !found; found = strings.Contains(p.lines.Text(), text) {
			if !p.lines.Scan() {
				p.t.Fatalf("%s never logged %q:\n%s", p.Args[1], text, &log)
			}
			log.WriteString(p.lines.Text() + "\n")
		}
	}
}

func (p *watchedProcess) kill() {
	_ = p.Process.Kill()
	_ = p.Wait() // "signal: killed"
}

// limit lets its files be only so long, which is how a full disk looks to them.
func (p *watchedProcess) limit(bytes uint64) {
	must(0, unix.Prlimit(p.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: bytes, Max: unix.RLIM_INFINITY}, nil))
}

// wetRig starts hil, and returns run's arguments and its folder of surveys.
func wetRig(t *testing.T, speedup string, camera bool) (hil *watchedProcess, run []string, dir string) {
	t.Parallel()
	inputs, dir := t.TempDir(), t.TempDir()
	scene, tty := must(demo.Generate(t.Context(), inputs, 4, 24)), filepath.Join(inputs, "tty")
	probe := must(net.ListenPacket("udp", "127.0.0.1:0"))
	address := probe.LocalAddr().String()
	must(0, probe.Close())
	var both []string
	if camera {
		both = []string{"--camera", "dir:" + t.TempDir()}
	}
	hil = watchProcess(t, append([]string{"hil", scene.Site, "--truth-cover", scene.TruthCover, "--truth-spectra", scene.TruthSpectra, "--start", scene.Start.String(),
		"--autopilot", "udp-listen:" + address, "--spectrometer", "pty:" + tty, "--rate", "10", "--speedup", speedup}, both...)...)
	hil.says("armed in GUIDED")
	return hil, append([]string{"run", scene.Site, "--survey-dir", dir, "--autopilot", "udp:" + address, "--spectrometer", "serial:" + tty + ":115200",
		"--distance", "20000", "--auto-start", "--clock", "autopilot", "--console", "off"}, both...), dir
}

func surveysIn(dir string) []string { return must(filepath.Glob(filepath.Join(dir, "*.db"))) }

func TestAFullDiskStopsOnlyTheRecording(t *testing.T) {
	hil, run, dir := wetRig(t, "30", false)
	node := watchProcess(t, run...)
	node.says("steering")
	path := surveysIn(dir)[0]
	fill := func() {
		node.limit(uint64(must(os.Stat(path)).Size()))
		node.says("file too large", "the survey is not being recorded")
	}
	fill()
	node.limit(unix.RLIM_INFINITY)
	node.says("recording again")
	fill()
	node.kill()
	if s := reefnode[inspect.Survey](t, "inspect", path); s.Damage != nil || s.Phase != "steering" || !strings.Contains(s.Loss, "lacks its end") {
		t.Fatalf("it is left as %+v", s)
	}
	// The odometer in the file is stale, so the budget can no longer be kept.
	watchProcess(t, run...).says("the survey file lost part of the dive: surfacing", "finished")
	hil.says("mode changed")
}

func TestADamagedSurveysVehicleIsSentUpAndItsFileLeftAlone(t *testing.T) {
	hil, run, dir := wetRig(t, "30", false)
	node := watchProcess(t, run...)
	node.says("steering")
	path := surveysIn(dir)[0]
	for must(os.Stat(path)).Size() < 3<<19 { // by when it has a snapshot, and a restart will not replay the damage
		time.Sleep(50 * time.Millisecond)
	}
	node.kill()
	whole, file := reefnode[inspect.Survey](t, "inspect", path), must(os.ReadFile(path))
	clear(file[200<<10:][:4096])
	must(0, os.WriteFile(path, file, 0o600))

	watchProcess(t, run...).says("surfacing", "is damaged", "new survey")
	hil.says("mode changed")
	if len(surveysIn(dir)) != 2 || !bytes.Equal(must(os.ReadFile(path)), file) {
		t.Errorf("the folder has %v, or the damaged file was written to", surveysIn(dir))
	}
	out := filepath.Join(t.TempDir(), "map")
	got := reefnode[report.Summary](t, "export", path, "--out", out)
	d := got.Surveys[0].Damage
	if d == nil || d.Lost == 0 || d.Read+d.Lost != whole.Records && !d.EndUnknown || got.Samples < whole.Samples-50 || !strings.Contains(got.Warning, "is damaged") {
		t.Fatalf("of %d samples it exports %d: %s", whole.Samples, got.Samples, got.Warning)
	}
	if page := string(must(os.ReadFile(filepath.Join(out, report.PageFile)))); !strings.Contains(page, "is damaged") || !strings.Contains(page, "records lost") {
		t.Error("the report passes for that of a whole survey")
	}
}

func TestKillsAtAnyMomentLeaveASoundFileAndNoLitter(t *testing.T) {
	_, run, dir := wetRig(t, "10", true)
	rng := rand.New(rand.NewPCG(1, 1))
	var before []time.Duration
	for life := 0; life < 8 || len(before) == 0; life++ {
		node := watchProcess(t, run...)
		if life > 4 {
			node.says("connected")
		}
		time.Sleep(time.Duration(rng.Int64N(int64(20*time.Millisecond) << min(life, 5))))
		node.kill()
		if litter := slices.Concat(must(filepath.Glob(dir+"/.*")), must(filepath.Glob(dir+"/*/.*"))); len(litter) > 1 || len(surveysIn(dir)) > 1 {
			t.Fatalf("life %d leaves %v and %v", life, litter, surveysIn(dir))
		}
		for _, path := range surveysIn(dir) {
			f, times := must(survey.Open(path)), []time.Duration{}
			must(0, f.Replay(0, func(r survey.Record) error { times = append(times, r.Time); return nil }))
			if must(0, f.Close()); len(times) < len(before) || !slices.Equal(times[:len(before)], before) {
				t.Fatalf("life %d has changed what was committed", life)
			}
			before = times
		}
	}
}
