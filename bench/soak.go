package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/csv"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"reefnode/node"
	"reefnode/node/loop"
	"reefnode/node/survey"
	"reefnode/prepare"
)

var (
	soakFor     = flag.Duration("soak", 24*time.Hour, "length of the soak's mission")
	soakSpeedup = flag.Int("soak-speedup", 250, "how many times real time the soak runs at, if the computer can")
)

// withBands returns Lizard, as a spectrometer with every nth of its bands sees it.
func withBands(s *scene, nth int) *scene {
	in := func(file string) string { return filepath.Join(*dataDir, "lizard-replay", file) }
	rows, classes := must(csv.NewReader(bytes.NewReader(must(os.ReadFile(s.library)))).ReadAll()), len(s.World.Site.Classes)
	var text bytes.Buffer
	for _, row := range rows {
		kept := row[:classes:classes]
		for i := classes + nth/2; i < len(row); i += nth {
			kept = append(kept, row[i])
		}
		fmt.Fprintln(&text, strings.Join(kept, ","))
	}
	o := prepare.Defaults()
	o.Priors, o.Depth, o.MaxDepth = []string{in("prior.tif")}, in("depth.tif"), 12
	o.Library, o.Out = filepath.Join(scratch, "few-bands.csv"), filepath.Join(scratch, "few-bands.site")
	check(os.WriteFile(o.Library, text.Bytes(), 0o666))
	_, _, err := prepare.Run(context.Background(), o)
	check(err)
	few := s.Scene
	few.Site, few.TruthSpectra = o.Out, ""
	return load(s.name, o.Library, few)
}

// pulse is a node's state at one of its progress lines.
type pulse struct{ hours, megabytes, goroutines, meanStep, longestStep, commits, written float64 }

// soak flies a day's mission through the binary, with spectra at 10 Hz and a photo
// every 2 s. The scratch folder must be on a real disk, for its writes to be counted.
func soak() {
	long := lizard()
	dives := []*dive{withBands(long, 5).dive(), long.dive()}
	pulses := make([][]pulse, len(dives))
	var flying sync.WaitGroup
	for i, d := range dives {
		camera := "http://" + freePort()
		flags := d.sensing("--camera", camera, "--speedup", fmt.Sprint(*soakSpeedup), "--lockstep")
		defer d.land()
		run := d.node(append(flags, "--survey", d.in("dive.db"), "--camera", camera, "--clock", "autopilot", "--time", soakFor.String(),
			"--sensor-timeout", "0")...) // its two minutes would be half a second here
		log := bufio.NewScanner(must(run.StderrPipe()))
		check(run.Start())
		defer end(run)
		flying.Go(func() {
			var p pulse
			for log.Scan() {
				if line := log.Text(); strings.Contains(line, "msg=progress") {
					p.hours = figure(line, "time_s") / 3600
				} else if strings.Contains(line, "msg=load") {
					p.megabytes, p.goroutines, p.written = megabytes(run.Process.Pid, "VmRSS"), figure(line, "goroutines"), figure(proc(run.Process.Pid, "io"), "write_bytes")
					p.meanStep, p.longestStep, p.commits = figure(line, "steps.mean_us"), figure(line, "steps.longest_us"), p.commits+figure(line, "commits.count")
					pulses[i] = append(pulses[i], p)
					_, load, _ := strings.Cut(line, "msg=load ")
					fmt.Fprintf(os.Stderr, "%.1f h: %.0f MB; %s\n", p.hours, p.megabytes, load)
				}
			}
		})
	}
	flying.Wait()

	header("bands", "hours", "resident, MB", "goroutines", "loop step: mean, µs", "longest, ms")
	for i, d := range dives {
		const parts = 4
		for part := range parts {
			var sum pulse
			some := pulses[i][part*len(pulses[i])/parts : (part+1)*len(pulses[i])/parts]
			for _, p := range some {
				sum = pulse{hours: p.hours, megabytes: max(sum.megabytes, p.megabytes), goroutines: max(sum.goroutines, p.goroutines),
					meanStep: sum.meanStep + p.meanStep/float64(len(some)), longestStep: max(sum.longestStep, p.longestStep)}
			}
			row(len(d.World.Site.Spectral.Wavelengths), fmt.Sprintf("to %.1f", sum.hours), int(sum.megabytes), sum.goroutines, int(sum.meanStep), int(sum.longestStep/1000))
		}
	}
	header("bands", "spectra", "photos", "share of commits made", "records, MB", "photos, MB", "written, MB", "times the data", "with every commit", "all but the photos, over the records")
	for i, d := range dives {
		d.account(pulses[i][len(pulses[i])-1])
	}
}

// account holds the bytes written up to a pulse against the data kept by then.
func (d *dive) account(p pulse) {
	f := must(survey.Open(d.in("dive.db")))
	defer f.Close()
	album := must(survey.OpenAlbum(survey.AlbumDir(f.Path()), f.Origin))
	var spectra, photos int
	var records, pictures, blocks float64
	var m loop.Memory
	check(f.Replay(0, func(r survey.Record) error {
		if m.Apply(r); r.Time.Hours() > p.hours {
			return nil
		}
		records += float64(r.Size())
		if s, ok := r.Body.(*survey.Sample); ok && s.Photo == nil {
			spectra++
		} else if ok && album.Name(s.Photo.Number) != "" {
			size := must(os.Stat(filepath.Join(album.Dir, album.Name(s.Photo.Number)))).Size()
			photos, pictures, blocks = photos+1, pictures+float64(size), blocks+float64((size+4095)/4096*4096)
		}
		return nil
	}))
	if m.Time < *soakFor*9/10 || p.written < records {
		panic(fmt.Sprintf("the mission ended after %v (%s), with %.0f bytes counted as written", m.Time, m.EndReason(), p.written))
	}
	// A hurried clock merges some commits. Each that is missing is charged as much as the others.
	rate := p.commits * node.CommitEvery.Hours() / p.hours
	alone := (p.written - blocks) / min(1, rate)
	row(len(d.World.Site.Spectral.Wavelengths), spectra, photos, fmt.Sprintf("%.2f", rate), int(records/1e6), int(pictures/1e6), int(p.written/1e6),
		fmt.Sprintf("%.1f", p.written/(records+pictures)), fmt.Sprintf("%.1f", (alone+blocks)/(records+pictures)), fmt.Sprintf("%.1f", alone/records))
}
