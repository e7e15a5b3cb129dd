package main

import (
	"bufio"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// dive is hil and run, as separate processes with a folder of their own.
type dive struct {
	*scene
	dir       string
	hil       *exec.Cmd
	autopilot string // the address that hil listens on
}

func freePort() string {
	l := must(net.Listen("tcp", "127.0.0.1:0"))
	defer l.Close()
	return l.Addr().String()
}

func (s *scene) dive() *dive {
	return &dive{scene: s, dir: must(os.MkdirTemp(scratch, "dive")), autopilot: freePort()}
}

func (d *dive) in(name string) string { return filepath.Join(d.dir, name) }

// launch starts hil, and waits until its vehicle is ready.
func (d *dive) launch(flags ...string) {
	if d.TruthSpectra != "" {
		flags = append(flags, "--truth-spectra", d.TruthSpectra)
	}
	d.hil = exec.Command(*binary, append([]string{"hil", d.Scene.Site, "--truth-cover", d.TruthCover, "--start", d.Start.String(), "--autopilot", "tcp-listen:" + d.autopilot}, flags...)...)
	log := bufio.NewScanner(must(d.hil.StderrPipe()))
	check(d.hil.Start())
	for last := ""; !strings.Contains(last, "GUIDED"); last = log.Text() {
		if !log.Scan() {
			panic("hil: " + last)
		}
	}
	go func() {
		for log.Scan() {
			continue
		}
	}()
}

// sensing launches hil with a spectrometer at 10 Hz, and returns run's flags for that.
func (d *dive) sensing(flags ...string) []string {
	d.launch(append(flags, "--spectrometer", "pty:"+d.in("spectrometer"), "--rate", "10")...)
	return []string{"--spectrometer", "serial:" + d.in("spectrometer") + ":115200"}
}

func (d *dive) land() { end(d.hil) }

// end kills a process, unless it has ended.
func end(c *exec.Cmd) {
	_ = c.Process.Kill()
	_ = c.Wait() // "signal: killed"
}

// node is run, not yet started. It has a console, as it does by default.
func (d *dive) node(flags ...string) *exec.Cmd {
	return exec.Command(*binary, append([]string{"run", d.Scene.Site, "--autopilot", "tcp:" + d.autopilot, "--auto-start", "--console", freePort()}, flags...)...)
}

// figure returns the number after a name in a log line or a file of /proc, or -1.
func figure(text, name string) float64 {
	for _, sign := range []string{"=", ":"} {
		if _, rest, found := strings.Cut("\n"+strings.ReplaceAll(text, " ", "\n"), "\n"+name+sign); found {
			return must(strconv.ParseFloat(strings.Fields(rest)[0], 64))
		}
	}
	return -1
}

// proc reads one of Linux's files on a process, which is empty once that has gone.
func proc(pid int, file string) string {
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/%s", pid, file))
	return string(text)
}

func megabytes(pid int, name string) float64 { return figure(proc(pid, "status"), name) * 1024 / 1e6 }

// highWater follows a process to its end, and returns its peak in MB. The
// figure from wait would count this process too, from which it was forked.
func highWater(pid int) (mb float64) {
	for now := 0.0; now >= 0; now = megabytes(pid, "VmHWM") {
		mb = now
		time.Sleep(5 * time.Millisecond)
	}
	return mb
}
