//go:build linux

package main

import (
	"bytes"
	"fmt"
	"math"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"reefnode/internal/sitl"
	"reefnode/prepare"
	"reefnode/sim/ardusub"
	"reefnode/sim/reef"
	"reefnode/site/geo"
)

var (
	home       = geo.LatLon{Lat: sitl.Lat, Lon: sitl.Lon}
	homeUTM, _ = geo.ByEPSG(geo.UTMZone(home))
)

func metres(a, b geo.LatLon) float64 { return homeUTM.Forward(a).Distance(homeUTM.Forward(b)) }

// deepSite moves a generated reef to the firmware's home, and levels its seabed
// to match. It returns the folder.
func deepSite(t *testing.T) string {
	const side = 16
	dir, r, middle := t.TempDir(), reef.Generate(4, side), homeUTM.Forward(home)
	for _, g := range []*geo.Grid{&r.Coarse, &r.Fine} {
		half := float64(g.Width) * g.Cell / 2
		g.EPSG, g.West, g.North = geo.UTMZone(home), math.Round(middle.X-half), math.Round(middle.Y+half)
	}
	r.Depth = slices.Repeat([]float32{sitl.Seabed}, len(r.Depth))
	must(0, r.Write(dir))
	in := func(name string) string { return filepath.Join(dir, name) }
	o := prepare.Defaults()
	o.Priors, o.Depth, o.Boundary, o.Library = []string{in(reef.PriorFile)}, in(reef.DepthFile), in(reef.BoundaryFile), in(reef.LibraryFile)
	o.Out, o.Synthetic = in("deep.site"), true
	_, _, err := prepare.Run(t.Context(), o)
	return must(dir, err)
}

// onEach runs a scenario against hil's simulated autopilot, and against the real
// firmware with hil attached as its spectrometer.
func onEach(t *testing.T, siteDir string, model ardusub.Model, scenario func(*station)) {
	begin := func(t *testing.T, autopilot string, hilFlags ...string) {
		dir, site := t.TempDir(), filepath.Join(siteDir, "deep.site")
		tty := filepath.Join(dir, "tty")
		s := newStation(t, autopilot)
		s.survey = filepath.Join(dir, "dive.db")
		s.flags = []string{site, "--survey", s.survey, "--autopilot", "udp:" + s.address, "--spectrometer", "serial:" + tty + ":115200",
			"--clock", "autopilot", "--depth-limit", "8", "--json"}
		spawn(t, append([]string{"hil", site, "--truth-cover", filepath.Join(siteDir, reef.CoverFile), "--spectrometer", "pty:" + tty}, hilFlags...)...)
		s.until("given a spectrometer", math.Inf(1), func() bool { _, err := os.Stat(tty); return err == nil })
		scenario(s)
	}
	t.Run("hil", func(t *testing.T) {
		t.Parallel()
		address := freeAddress()
		begin(t, "udp:"+address, "--start", home.String(), "--autopilot", "udp-listen:"+address, "--speedup", "300", "--lockstep",
			"--vehicle", string(model), fmt.Sprint("--no-origin=", model == ardusub.DVLSub))
	})
	t.Run("SITL", func(t *testing.T) {
		sitl.Run(t, sitl.Options{Speedup: 20, DVL: model == ardusub.DVLSub}, func(t *testing.T) {
			begin(t, "tcp:"+sitl.Address, "--attach", "--autopilot", "tcp:"+sitl.SecondAddress)
		})
	})
}

func freeAddress() string {
	probe := must(net.ListenPacket("udp", "127.0.0.1:0"))
	defer probe.Close()
	return probe.LocalAddr().String()
}

// process is a reefnode in the background. Its output may be read once it has ended.
type process struct {
	*exec.Cmd
	stdout, stderr bytes.Buffer
	done           chan struct{}
}

func spawn(t *testing.T, args ...string) *process {
	p := &process{Cmd: exec.CommandContext(t.Context(), "reefnode", args...), done: make(chan struct{})}
	p.Stdout, p.Stderr = &p.stdout, &p.stderr
	must(0, p.Start())
	go func() {
		_ = p.Wait() // its state is kept
		close(p.done)
	}()
	t.Cleanup(func() {
		if <-p.done; t.Failed() {
			t.Log(p)
		}
	})
	return p
}

func (p *process) String() string {
	return fmt.Sprintf("reefnode %s: %v\n%s%s", p.Args[1], p.ProcessState, &p.stderr, &p.stdout)
}

func (p *process) ended() bool {
	select {
	case <-p.done:
		return true
	default:
		return false
	}
}
