package faults

import (
	"time"

	"reefnode/node"
	"reefnode/node/loop"
	"reefnode/node/survey"
	"reefnode/sim"
)

// process is the life of the node.
type process struct {
	alive    bool
	recorder *node.Recorder
	backAt   time.Duration // when it is started again
	owed     time.Duration // to its clock, at its next step
	// It is to be down for so long after its next write, or once it has stopped.
	tear, stop time.Duration
	err        error // of the simulation itself, such as a real disk's
}

func (t *trial) start(worker *node.Worker, memory loop.Memory) {
	f := t.flight
	t.process = process{alive: true, recorder: node.NewRecorder(t.disk), tear: t.process.tear}
	f.Start(worker, t.mission, memory)
	worker.Snapshots = t.process.recorder.KeepSnapshot
	t.listen()
	if t.tablet != nil {
		t.process.err = t.tablet.join(t)
	}
}

// kill ends the process at once, with whatever it has not committed.
func (t *trial) kill(downFor time.Duration) {
	if p := &t.process; p.alive {
		p.alive, p.backAt = false, t.world.Now+downFor
		t.flight.Records = nil
		t.flight.Worker.Close()
		t.disk.Close()
	}
}

// restore opens the survey with the whole check that `run` defers, and holds it against the dead process.
func (t *trial) restore() (*node.Worker, loop.Memory) {
	file, err := survey.Resume(t.disk.Path())
	if err != nil {
		t.violate(Samples, "the survey does not open: %v", err)
		return nil, loop.Memory{}
	}
	t.disk = &disk{File: file, trial: t}
	worker, memory, err := node.Restore(t.world.Site, file)
	if err != nil {
		t.violate(Samples, "the survey cannot be read: %v", err)
		return nil, memory
	}
	t.checkSamples(file)
	t.checkMap(worker, memory)
	return worker, memory
}

func (t *trial) restart() {
	worker, memory := t.restore()
	if worker == nil {
		return
	}
	t.Restarts++
	amends := node.Amends(t.disk.File, &memory)
	t.authority.restart(t, memory)
	t.legs.restart(memory)
	t.recovery.restart()
	t.start(worker, memory)
	for _, r := range amends {
		t.archive.note(r, t.world.Now)
		t.process.recorder.Keep(r)
	}
	// `run` refuses a survey that is finished.
	t.over = memory.Phase == survey.Finished
}

// run gives the node its step.
func (t *trial) run(line, frame []byte) {
	p := &t.process
	if !p.alive && t.world.Now >= p.backAt {
		if t.restart(); t.over {
			return
		}
	}
	switch {
	case !p.alive, t.active[ClockBehind] != nil:
		t.wire.in.deliver(t.world.Now, func([]byte) {})
		return
	case t.active[Stall] != nil:
		p.owed += sim.Step
		return
	}
	core := t.flight.Core
	core.Advance(sim.Step + p.owed)
	p.owed = 0
	t.wire.in.deliver(t.world.Now, func(frame []byte) {
		t.hear(frame)
		core.FromAutopilot(frame)
		t.record()
	})
	t.flight.Sense(line, frame)
	core.Recorded(p.recorder.Failure())
	t.record()
	if _, seen := t.cues[t.state()]; !seen {
		t.cues[t.state()] = t.world.Now
	}
	stopped := p.stop > 0 && core.Loop.Safe()
	// The commit is another goroutine's work, so a kill may come between a step and it.
	switch {
	case t.killDue():
	case stopped || p.recorder.Due(core.Now()):
		t.commit()
	case p.recorder.Failure() == nil:
		t.authority.save() // it had its chance
	}
	if stopped {
		t.kill(p.stop)
	}
}

// running reports that the node is neither dead nor frozen.
func (t *trial) running() bool {
	return t.process.alive && t.active[Stall] == nil && t.active[ClockBehind] == nil
}

// killDue reports that a kill falls before the next step.
func (t *trial) killDue() bool {
	for i := range t.Schedule {
		if t.Schedule[i].Kind == Kill && t.due(i) {
			return true
		}
	}
	return false
}

// record passes the node's new records to the checks, and to its recorder.
func (t *trial) record() {
	for _, r := range t.flight.Records {
		t.archive.note(r, t.world.Now)
		t.legs.note(t, r)
		t.authority.note(t, r)
		t.recovery.note(t, r)
		t.process.recorder.Keep(r)
	}
	t.flight.Records = t.flight.Records[:0]
}

func (t *trial) commit() {
	p := &t.process
	p.recorder.Commit(t.flight.Core.Now())
	if t.disk.torn {
		downFor := p.tear
		p.tear = 0
		t.kill(downFor)
	} else if t.disk.current {
		t.authority.save()
	}
	if p.recorder.Committed() == t.archive.records {
		t.recovery.saved = t.recovery.spent
	}
	t.archive.keepMap(t)
}
