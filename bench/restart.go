package main

import (
	"io"
	"net"
	"os"
	"slices"
	"sync"
	"time"

	"reefnode/node"
	"reefnode/node/loop"
	"reefnode/node/survey"
)

// restart times run from the start of its process to its first waypoint on the wire. It
// is killed in mid-leg on Lizard, with 100,000 samples, and started again as the service is.
func restart() {
	header("from", "to its first heartbeat, ms", "to its first waypoint, ms")
	s := lizard()
	for _, from := range []string{"a full replay", "its snapshot"} {
		d := s.dive()
		path := d.in("survey-0001-000000.db")
		check(os.Rename(s.survey(100_000, survey.Record{Body: &survey.Pose{At: s.Start}}, survey.Record{Body: &survey.PhaseChange{Phase: survey.Steering, At: s.Start}}), path))
		file := must(survey.Resume(path))
		worker, memory, err := node.Restore(s.World.Site, file)
		check(err)
		if from == "its snapshot" {
			worker.Snapshots = func(s survey.Snapshot) { check(file.Keep(s)) }
			worker.Do(loop.Snapshot{Memory: memory})
		}
		check(file.Append([]survey.Record{{Body: &survey.Refit{Tuning: worker.Map.Refit()}}}))
		check(file.Close())

		d.launch("--speed", "0.5")
		defer d.land()
		w := &wire{hil: must(net.Dial("tcp", d.autopilot))}
		go w.relay()
		w.life(d)
		var alive, steers []time.Duration
		for range 5 {
			a, b := w.life(d)
			alive, steers = append(alive, a), append(steers, b)
		}
		d.land()
		slices.Sort(alive)
		slices.Sort(steers)
		row(from, alive[2].Milliseconds(), steers[2].Milliseconds())
	}
}

// wire lies between hil and run. A node that connects is given the latest message of each
// kind at once, so that the wait for the autopilot's next heartbeat, up to 1 s, is left out.
type wire struct {
	hil net.Conn

	mu     sync.Mutex
	node   net.Conn
	latest [256][]byte
}

// readFrame returns an unsigned MAVLink 2 frame, and the low byte of its message's number.
func readFrame(r io.Reader) (frame []byte, message byte, err error) {
	const least = 12
	frame = make([]byte, least+255)
	if _, err = io.ReadFull(r, frame[:least]); err == nil {
		_, err = io.ReadFull(r, frame[least:][:frame[1]])
	}
	return frame[:least+int(frame[1])], frame[7], err
}

func (w *wire) relay() {
	for frame, message, err := readFrame(w.hil); err == nil; frame, message, err = readFrame(w.hil) {
		w.mu.Lock()
		if w.latest[message] = frame; w.node != nil {
			_, _ = w.node.Write(frame) // it may be dead
		}
		w.mu.Unlock()
	}
}

// life runs the node until its first waypoint, and then until the vehicle is under way.
func (w *wire) life(d *dive) (alive, steers time.Duration) {
	tap := must(net.Listen("tcp", "127.0.0.1:0"))
	defer tap.Close()
	d.autopilot = tap.Addr().String()
	run, began := d.node("--survey-dir", d.dir), time.Now()
	check(run.Start())
	defer end(run)
	defer time.AfterFunc(time.Minute, func() { tap.Close(); _ = run.Process.Kill() }).Stop()
	conn := must(tap.Accept())
	defer conn.Close()
	w.mu.Lock()
	w.node = conn
	const position = 33 // which counts only after the messages that vouch for it
	_, err := conn.Write(slices.Concat(slices.Concat(w.latest[:position]...), slices.Concat(w.latest[position+1:]...), w.latest[position]))
	w.mu.Unlock()
	check(err)
	const missionItemInt = 73
	for steers == 0 || time.Since(began) < steers+2*time.Second {
		frame, message, err := readFrame(conn)
		check(err)
		if alive == 0 {
			alive = time.Since(began)
		}
		if steers == 0 && message == missionItemInt {
			steers = time.Since(began)
		}
		must(w.hil.Write(frame))
	}
	return alive, steers
}
