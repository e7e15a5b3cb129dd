//go:build linux

package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"net"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	parser "github.com/adrianmo/go-nmea"

	"reefnode/drivers/nmea"
	"reefnode/drivers/spectrometer"
	"reefnode/internal/need"
	"reefnode/node/console"
	"reefnode/node/survey"
	"reefnode/prepare"
	"reefnode/report"
	"reefnode/sim"
	"reefnode/sim/demo"
	"reefnode/sim/reef"
	"reefnode/site/geo"
)

// every calls f several times a second until the test ends.
func every(t *testing.T, f func()) {
	go func() {
		for ; t.Context().Err() == nil; time.Sleep(100 * time.Millisecond) {
			f()
		}
	}()
}

func diveOf(s *screen, what string, wanted func(*console.Dive) bool) *console.Dive {
	s.Helper()
	return s.until(what, func(state shown) bool { return state.Dive != nil && wanted(state.Dive) }).Dive
}

// A diver with a GPS float and a spectrometer, who is carried to wherever the
// screen points. A navigation app listens on the float's connection.
func TestASwimByGPSThroughTheConsole(t *testing.T) {
	t.Parallel()
	python, dir, s := need.Python(t, "pynmea2"), t.TempDir(), newScreen(t)
	scene := must(demo.Generate(t.Context(), dir, 4, 24))
	world, file := must(sim.NewWorld(scene, 1)), filepath.Join(dir, "swim.db")
	grid, entry := world.Site.Grid, world.Site.Grid.Project(scene.Start)
	float, sensor := must(net.Listen("tcp", "127.0.0.1:0")), must(net.Listen("tcp", "127.0.0.1:0"))
	defer float.Close()
	defer sensor.Close()
	nmeaURL := "tcp:" + float.Addr().String()
	tablet := spawn(t, "tablet", scene.Site, "--survey", file, "--time", "50m", "--samples", "3", "--console", s.address,
		"--position", nmeaURL, "--guidance", nmeaURL, "--spectrometer", "tcp:"+sensor.Addr().String())
	gps, spectra := must(float.Accept()), must(sensor.Accept())
	var at atomic.Pointer[geo.XY] // nil while the float is under
	every(t, func() {
		if p := at.Load(); p != nil {
			place := grid.Unproject(*p)
			body := fmt.Sprintf("GPGGA,%s,%s,%s,%s,%s,1,09,0.9,0.5,M,,M,,", time.Now().Format("150405.00"),
				parser.FormatGPS(place.Lat), parser.LatDir(place.Lat), parser.FormatGPS(place.Lon), map[bool]string{true: "E", false: "W"}[place.Lon > 0])
			fmt.Fprintf(gps, "\xff$GPGGA,12\r\n$%s*%s\r\n", body, parser.Checksum(body))
			_, _ = spectra.Write(spectrometer.AppendLine(nil, world.Truth.SpectrumAt(*p)))
		}
	})
	// told has an independent parser read what the app is told next of a waypoint.
	must(0, gps.SetDeadline(time.Now().Add(3*time.Minute)))
	app := bufio.NewScanner(gps)
	told := func(name string) (rmb nmea.Course) {
		for app.Scan() && !strings.HasPrefix(app.Text(), "$GPRMB,A") || !strings.Contains(app.Text(), ","+name) {
			must(0, app.Err())
		}
		peer := exec.Command(python, "../../drivers/nmea/testdata/peer.py")
		peer.Stdin = bytes.NewReader(app.Bytes())
		must(0, json.Unmarshal(must(peer.Output()), &rmb))
		return rmb
	}
	coral := console.Action{Kind: console.Log, Cover: []float32{3, 1}}

	diveOf(s, "waiting for a position", func(d *console.Dive) bool { return d.Position.Level == console.Critical })
	s.want(console.Refused, console.Action{Kind: console.Here})
	at.Store(&entry)
	diveOf(s, "placed", func(d *console.Dive) bool { return d.Position.Level == console.Fine })
	s.want(console.Acknowledged, console.Action{Kind: console.Here})
	var stations []geo.XY
	for done := -1; ; {
		state := s.until("led on", func(s shown) bool {
			return s.Dive.Leg != done && (s.Dive.Guided || s.Dive.Arrived) || s.Dive.Target == "Dive over"
		})
		d := state.Dive
		if d.Target == "Dive over" {
			break
		} else if d.Guided {
			to := state.Members[0].Plan[0]
			if done < 0 {
				rmb := told("ST001")
				bearing := math.Atan2(to.X-entry.X, to.Y-entry.Y) * 180 / math.Pi // the grid's, which is within 3°
				if grid.Project(rmb.To).Distance(to) > 0.3 || math.Abs(rmb.Range-d.Range) > 0.3 || math.Abs(rmb.Bearing-d.Bearing) > 0.2 || math.Abs(math.Remainder(bearing-d.Bearing, 360)) > 3 {
					t.Errorf("the screen says %+v, and the app is told %+v", d, rmb)
				}
				done = 0
			}
			if d.Target == "Exit" && *at.Load() != to && grid.Project(told("EXIT,").To).Distance(entry) > 0.5 {
				t.Error("the app's exit is not the entry")
			}
			at.Store(&to)
			continue
		}
		stations = append(stations, *at.Load())
		s.until("taking spectra", func(now shown) bool { return now.Samples > state.Samples+1 })
		if coral.Leg, done = d.Leg, d.Leg; len(stations) == 2 {
			at.Store(nil)
			diveOf(s, "stale", func(d *console.Dive) bool { return strings.HasPrefix(d.Position.Detail, "stale") })
			s.want(console.Refused, coral)
			at.Store(new(stations[1]))
			diveOf(s, "placed again", func(d *console.Dive) bool { return d.Position.Level == console.Fine })
		}
		s.want(console.Acknowledged, coral)
	}
	tablet.interrupt(t)

	labels := recordsOf[*survey.Label](file)
	for i, label := range labels {
		if grid.Project(label.At).Distance(stations[i]) > 0.5 || label.Shares[world.Site.Classes[0]] != 0.75 {
			t.Errorf("label %d is %+v", i+1, label)
		}
	}
	sum := reefnode[report.Summary](t, "export", file, "--out", filepath.Join(dir, "map"))
	if len(labels) != 3 || at.Load().Distance(entry) > 1 || sum.Samples < 6 || sum.EndReason != "all samples taken" || sum.Alerts["position stale"] == 0 {
		t.Errorf("it ended %.0f m from the exit with %d labels: %+v", at.Load().Distance(entry), len(labels), sum)
	}
	if skipped := tablet.stdout.String(); !strings.Contains(skipped, "position: damaged sentences") || !strings.Contains(skipped, "position: garbage bytes") {
		t.Errorf("the garbage was not counted: %s", skipped)
	}
}

// Two divers with nothing but their tablets and a link, on a site with no depth
// and no library.
func TestTwoDiversShareWhatTheySee(t *testing.T) {
	t.Parallel()
	dir, r := t.TempDir(), reef.Generate(4, 24)
	in := func(name string) string { return filepath.Join(dir, name) }
	must(0, r.Write(dir))
	o := prepare.Defaults()
	o.Priors, o.Boundary, o.Classes, o.Out = []string{in(reef.PriorFile)}, in(reef.BoundaryFile), []string{"coral", "sand"}, in("bare.site")
	_, _, err := prepare.Run(t.Context(), o)
	must(0, err)
	noisyCable(t, in("a"), in("b"))
	a, b := newScreen(t), newScreen(t)
	join := func(name string, s *screen, flags ...string) *process {
		return spawn(t, append([]string{"tablet", o.Out, "--survey", in(name + ".db"), "--link", "serial:" + in(name) + ":115200", "--link-name", name, "--console", s.address}, flags...)...)
	}
	swim := []string{"--time", "50m", "--start", r.Start.String(), "--variation", "7"}
	first, second := join("a", a, swim...), join("b", b, swim...)
	press := func(s *screen, kind console.Kind, cover ...float32) {
		t.Helper()
		d := diveOf(s, "ready", func(d *console.Dive) bool { return d.Target != "Planning" })
		s.want(console.Acknowledged, console.Action{Kind: kind, Leg: d.Leg, Cover: cover, Class: "sponge"})
	}
	guided := func(s shown) bool { return s.Dive.Guided }

	press(a, console.Here)
	mine := a.until("guided", guided)
	if d := mine.Dive; !strings.Contains(d.Warning, "No depths") || math.Abs(math.Remainder(d.Bearing-*d.Magnetic-7, 360)) > 1e-6 {
		t.Errorf("it shows %+v", d)
	}
	b.until("shown the other's route", func(s shown) bool { return len(s.Members) == 1 && s.Members[0].Diver && len(s.Members[0].Plan) > 0 })
	press(b, console.Here)
	if theirs := b.until("guided", guided); *theirs.Members[0].Station == *mine.Members[0].Station {
		t.Error("both were sent to one station")
	}
	for !diveOf(a, "ready", func(d *console.Dive) bool { return d.Target != "Planning" }).Arrived {
		press(a, console.Here)
	}
	press(a, console.Log, 1, 0)
	press(a, console.Undo)
	press(a, console.AddClass)
	press(a, console.Log, 0, 0, 1)
	diveOf(b, "offered the new class", func(d *console.Dive) bool { return len(d.Classes) == 3 })
	next := *a.until("guided", guided).Members[0].Station

	// Killed, and resumed with no settings, it has lost neither the label nor its way.
	time.Sleep(time.Second)
	must(0, first.Process.Kill())
	<-first.done
	first = join("a", a)
	if s := a.until("guided again", func(s shown) bool { return s.Dive != nil && s.Dive.Guided }); s.Samples != 1 || s.Members[0].Station.Distance(next) > 0.1 {
		t.Errorf("it resumed as %+v", s)
	}
	press(a, console.Home)
	b.until("told of the turn", func(s shown) bool { return s.Members[1].Reason == "turned back by the diver" })
	first.interrupt(t)
	second.interrupt(t)
	if d := apart(coverOf(t, in("a.db")), coverOf(t, in("b.db"))); !(d < 0.01) {
		t.Errorf("their maps are %.3f apart", d)
	}
}
