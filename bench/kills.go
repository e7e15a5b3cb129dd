package main

import (
	"cmp"
	"flag"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"reefnode/drivers/spectrometer"
	"reefnode/node/survey"
)

var killCount = flag.Int("kills", 500, "how many times to kill run")

// The moments at which a node is killed.
var moments = []string{"at random, up to 4 s in", "in its first 150 ms", "as the survey is created", "as a commit begins", "as a photo is written", "as a snapshot falls due"}

// snapshotEvery is the loop's, in samples.
const snapshotEvery = 2000

// death is what one kill cost.
type death struct {
	moment string
	lost   time.Duration // since the first spectrum that the file lacks was sent
	litter int           // scratch files
}

// kills sends SIGKILL to run, in real time, on ten vehicles at once. This program
// is the spectrometer, so that it can count what was sent against what is in the file.
func kills() {
	const lanes = 10
	s, deaths := generated(*firstSeed, 30), make([][]death, lanes)
	var all sync.WaitGroup
	failures := make([]any, lanes)
	for lane := range lanes {
		d, camera := s.dive(), "http://"+freePort()
		d.launch("--camera", camera, "--photo-every", "500ms")
		defer d.land()
		all.Go(func() {
			defer func() { failures[lane] = recover() }()
			v := victim{dive: d, camera: camera, rng: rand.New(rand.NewPCG(uint64(lane), 0))}
			for life := lane; life < *killCount; life += lanes {
				deaths[lane] = append(deaths[lane], v.live(len(deaths[lane])))
			}
		})
	}
	if all.Wait(); cmp.Or(failures...) != nil {
		panic(cmp.Or(failures...))
	}
	header("killed", "times", "spectra lost: mean, s", "most, s", "most scratch files left")
	for _, moment := range moments {
		var times, litter int
		var lost, most time.Duration
		for _, d := range slices.Concat(deaths...) {
			if d.moment == moment {
				times, lost, most, litter = times+1, lost+d.lost, max(most, d.lost), max(litter, d.litter)
			}
		}
		row(moment, times, fmt.Sprintf("%.2f", lost.Seconds()/float64(max(1, times))), fmt.Sprintf("%.2f", most.Seconds()), litter)
	}
}

// victim is a vehicle whose node is killed again and again.
type victim struct {
	*dive
	camera string
	rng    *rand.Rand

	path          string
	exists        bool
	held, samples int // spectra in the file, rejected or not; and its samples
	digest        time.Duration
}

// live starts the node and kills it. Each survey has 25 lives.
func (v *victim) live(life int) death {
	if life%25 == 0 {
		*v = victim{dive: v.dive, camera: v.camera, rng: v.rng, path: filepath.Join(must(os.MkdirTemp(v.dir, "survey")), "dive.db")}
		check(os.Mkdir(survey.AlbumDir(v.path), 0o777))
	}
	d := death{moment: moments[[]int{0, 0, 0, 0, 1, 3, 3, 4}[v.rng.IntN(8)]]}
	wait, folder, burst := time.Duration(v.rng.Int64N(int64(4*time.Second))), "", 0
	switch {
	case !v.exists && v.rng.IntN(4) > 0:
		d.moment, wait, folder = moments[2], 0, filepath.Dir(v.path)
	case v.exists && life%25 > 22:
		burst = snapshotEvery - v.samples%snapshotEvery // which are sent at a thousand a second
		d.moment, wait, folder = moments[5], time.Duration(700+burst)*time.Millisecond, filepath.Dir(v.path)
	case d.moment == moments[1]:
		wait = wait * 150 / 4000
	case d.moment == moments[3]:
		wait, folder = wait/2, filepath.Dir(v.path)
	case d.moment == moments[4]:
		wait, folder = wait/2, survey.AlbumDir(v.path)
	}

	sensor := must(net.Listen("tcp", "127.0.0.1:0"))
	sent := make(chan []time.Time)
	go func() { sent <- v.speak(sensor, burst) }()
	run := v.node("--survey", v.path, "--spectrometer", "tcp:"+sensor.Addr().String(), "--camera", v.camera, "--photo-every", "500ms", "--distance", "5000")
	var log strings.Builder
	run.Stderr = &log
	check(run.Start())
	if time.Sleep(wait); folder != "" {
		awaitWrite(folder)
		time.Sleep(time.Duration(v.rng.IntN(2) * v.rng.IntN(int(8*time.Millisecond))))
	}
	killed := time.Now()
	check(run.Process.Kill())
	check(sensor.Close())
	if end(run); run.ProcessState.Exited() {
		panic("run ended by itself: " + log.String())
	}
	before, times := v.held, <-sent
	v.read()
	if kept := v.held - before; kept > len(times) {
		panic("the file has more spectra than were sent")
	} else if kept < len(times) {
		d.lost = max(0, killed.Sub(times[kept]))
	}
	d.litter = len(must(filepath.Glob(filepath.Dir(v.path)+"/.*.part-*"))) + len(must(filepath.Glob(survey.AlbumDir(v.path)+"/.*.part-*")))
	return d
}

// speak sends spectra at 10 Hz until the node is dead, and says when.
func (v *victim) speak(sensor net.Listener, burst int) (sent []time.Time) {
	conn, err := sensor.Accept()
	if err != nil {
		return nil
	}
	defer conn.Close()
	dead, line := make(chan struct{}), spectrometer.AppendLine(nil, v.World.Site.Spectral.Endmembers[0])
	go func() { _, _ = conn.Read(make([]byte, 1)); close(dead) }()
	// The node cannot know that its first line is a whole one.
	_, _ = conn.Write([]byte("\n"))
	for tick := time.Tick(100 * time.Millisecond); ; {
		select {
		case <-dead:
			return sent
		case <-tick:
			lines := 1
			if len(sent) >= 5 {
				lines += min(burst, 100)
				burst -= lines - 1
			}
			_, _ = conn.Write(slices.Repeat(line, lines))
			sent = append(sent, slices.Repeat([]time.Time{time.Now()}, lines)...)
		}
	}
}

// read checks that the survey is sound and has all that it had, and counts its spectra.
func (v *victim) read() {
	f, err := survey.Open(v.path)
	if _, missing := os.Stat(v.path); missing != nil && !v.exists {
		return
	}
	check(err)
	defer f.Close()
	held, samples, digest := 0, 0, time.Duration(0)
	check(f.Replay(0, func(r survey.Record) error {
		spectrum := false
		switch b := r.Body.(type) {
		case *survey.Sample:
			samples, spectrum = samples+1, b.Photo == nil
		case *survey.Rejection:
			spectrum = !strings.Contains(b.Reason, "photo")
		}
		if spectrum {
			if held, digest = held+1, 31*digest+r.Time; held == v.held && digest != v.digest {
				panic("committed spectra have changed")
			}
		}
		return nil
	}))
	if held < v.held {
		panic("committed spectra are gone")
	}
	v.exists, v.held, v.samples, v.digest = true, held, samples, digest
}

// awaitWrite returns as a file in a folder is next written, or after 3 s. It needs Linux.
func awaitWrite(folder string) {
	fd := must(syscall.InotifyInit1(syscall.IN_NONBLOCK | syscall.IN_CLOEXEC))
	events := os.NewFile(uintptr(fd), "inotify")
	defer events.Close()
	_, err := syscall.InotifyAddWatch(fd, folder, syscall.IN_MODIFY)
	check(cmp.Or(err, events.SetReadDeadline(time.Now().Add(3*time.Second))))
	_, _ = events.Read(make([]byte, 4096))
}
