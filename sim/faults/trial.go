package faults

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"reefnode/node/loop"
	"reefnode/node/survey"
	"reefnode/report"
	"reefnode/sim"
)

const (
	// idleLimit is how long a node without authority is watched, once nothing
	// more is going to happen to it.
	idleLimit = 15 * time.Second
	// A flight may take ten times its horizon, and this besides: a hold order
	// lasts half an hour.
	overtime = 90 * time.Minute
)

// trial is one flight through one schedule. It is a [sim.Ordeal].
type trial struct {
	Result
	rng     *rand.Rand
	flight  *sim.Flight
	world   *sim.World
	mission survey.Mission

	cues   map[string]time.Duration // when the node was first in each state
	active map[Kind]*Fault
	busyAt time.Duration // when it last had authority, or a fault to see out
	limit  time.Duration
	over   bool

	process process
	disk    *disk
	wire    wire
	pilot   pilot
	tablet  *tablet // nil unless the schedule needs a thin link
	sensors sensors
	water   water

	witness   witness
	authority authority
	legs      legs
	recovery  recovery
	archive   archive
}

func newTrial(seed uint64) *trial {
	return &trial{Result: Result{Seed: seed}, rng: rand.New(rand.NewPCG(seed, 0x747269616c)), cues: map[string]time.Duration{Launch: 0}, active: map[Kind]*Fault{}}
}

// Prepare draws the schedule, and gives the survey an origin of its own.
func (t *trial) Prepare(fleet *sim.Fleet) {
	f := fleet.Flights[0]
	t.flight, t.world, t.mission = f, f.World, f.Worker.Mission()
	t.Schedule = Draw(t.Seed, f.World.Scene(), t.mission)
	t.limit = 10*seconds(horizon(f.World.Scene(), t.mission)) + overtime
	fleet.Origins[0] ^= t.rng.Uint64()
}

// Tell adds the schedule and the checks to a summary.
func (t *trial) Tell(s *report.Summary) { s.Faults = &t.Result }

// Fly runs to the flight's end, or to its first violation.
func (t *trial) Fly(ctx context.Context, path string, stepped func()) error {
	if err := t.begin(path); err != nil {
		return err
	}
	defer func() { t.disk.Close() }()
	for !t.over && t.Violation == nil && t.process.err == nil && ctx.Err() == nil {
		t.step()
		stepped()
	}
	if ctx.Err() == nil {
		t.end()
	}
	if t.process.err != nil {
		return t.process.err
	}
	return ctx.Err()
}

func (t *trial) begin(path string) error {
	f := t.flight
	f.Send = t.fromNode
	// Where the truth is missing a sensor is silent too, so it is watched only if it is to fail.
	f.Options.Spectrometer = f.Options.Spectrometer || t.has(SpectrometerHang, SpectrometerLie)
	f.Options.Camera.Watched = f.Options.Camera.Watched || t.has(CameraHang, CameraLie)
	t.connect()
	t.pilot.present = t.has(Takeover, HandBack, Order)
	t.legs.chart, t.recovery.overdue = t.world.Site.Chart, map[string]int{}
	if t.has(ModemLoss, ModemNoise, Label) || slices.ContainsFunc(t.Schedule, needsTablet) {
		t.tablet = newTablet(t)
	}
	file, err := survey.Resume(path)
	if err != nil {
		return err
	}
	t.disk = &disk{File: file, trial: t}
	// What it inherits is written before it begins, as on a vehicle.
	if err := file.Append(f.Records); err != nil {
		return err
	}
	f.Records, f.Worker.Origin, t.archive.records = nil, file.Origin, file.Len()
	t.start(f.Worker, *f.Core.Loop.Memory())
	return nil
}

func (t *trial) has(kinds ...Kind) bool {
	return slices.ContainsFunc(t.Schedule, func(f Fault) bool { return slices.Contains(kinds, f.Kind) })
}

// state is what the node is doing, as one of States.
func (t *trial) state() string {
	switch m := t.flight.Core.Loop.Memory(); {
	case !t.process.alive:
		return down
	case m.Stage != "":
		return string(m.Stage)
	default:
		return m.Phase.String()
	}
}

func (t *trial) step() {
	t.Steps++
	t.inject()
	t.pilot.step(t)
	t.wire.out.deliver(t.world.Now, t.world.Vehicle.Receive)
	telemetry, line := t.world.Step()
	t.toNode(telemetry)
	line, frame := t.sensors.spoil(t, line, t.world.Frame())
	t.run(line, frame)
	if t.tablet != nil {
		t.tablet.step(t)
	}
	t.checkRecovery()
	t.checkCommitted()

	busy := !t.process.alive || t.commanding() || t.active[HandBack] != nil
	if t.state() == survey.Standby.String() {
		busy = busy || t.world.Now < idleLimit // a first fix takes time
		for _, f := range t.active {
			busy = busy || !f.ForGood
		}
	}
	if busy {
		t.busyAt = t.world.Now
	}
	t.over = t.over || t.process.alive && t.flight.Core.Loop.Done() || t.world.Now-t.busyAt > idleLimit && !t.awaited()
	// Nothing can be asked of a node that a --fail has cut off for good.
	if t.over || t.world.Now <= t.limit {
		return
	}
	if t.over = true; t.flight.Core.Now()-t.witness.beatAt < time.Minute {
		t.violate(Recovery, "the flight has not ended, and the node is %s", t.state())
	}
}

// awaited reports that a pilot has yet to hand the vehicle back.
func (t *trial) awaited() bool {
	for i, f := range t.Schedule {
		if f.Kind == HandBack && f.In == "" && t.Schedule[i-1].In != "" {
			return true
		}
	}
	return false
}

func (t *trial) commanding() bool { return t.flight.Core.Loop.Memory().Commanding() }

// due reports that the fault at some place in the schedule is to strike now.
func (t *trial) due(i int) bool {
	f := &t.Schedule[i]
	if f.In != "" {
		return false
	}
	since, cued := t.cues[f.Cue]
	if f.Cue == Previous {
		since, cued = seconds(t.Schedule[i-1].At), t.Schedule[i-1].In != ""
	}
	return cued && t.world.Now >= since+seconds(f.After) && t.active[f.Kind] == nil
}

// inject ends the faults whose time is up, and begins those that are due.
func (t *trial) inject() {
	now := t.world.Now
	for i := range t.Schedule {
		f := &t.Schedule[i]
		if f.In != "" {
			if !f.ForGood && now >= seconds(f.At+f.For) && t.active[f.Kind] == f {
				delete(t.active, f.Kind)
				t.mend(f)
			}
			continue
		}
		if t.due(i) {
			f.In, f.At, f.Overlaps = t.state(), tenths(now.Seconds()), len(t.active) > 0
			if f.For > 0 || f.ForGood {
				t.active[f.Kind] = f
			}
			t.strike(f)
		}
	}
}

// end closes the survey as a node does, on a disk that has been mended.
func (t *trial) end() {
	clear(t.active)
	if t.process.alive {
		for f := t.flight; f.Thinking(); f.Sense(nil, nil) {
			t.world.Now += sim.Step
		}
		if !t.flight.Core.Loop.Done() {
			t.flight.Core.Handle(t.flight.Worker.Do(loop.Refit{}))
		}
		t.record()
		t.commit()
		t.kill(0)
	}
	if t.Violation == nil {
		t.restore()
	}
	t.sumUp()
}

// violate notes the first broken rule.
func (t *trial) violate(rule Rule, format string, args ...any) {
	if t.Violation == nil {
		t.Violation = &Violation{Seed: t.Seed, Rule: rule, At: tenths(t.world.Now.Seconds()), Detail: fmt.Sprintf(format, args...)}
	}
}
