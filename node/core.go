package node

import (
	"time"

	"reefnode/drivers/autopilot"
	"reefnode/drivers/spectrometer"
	"reefnode/node/loop"
	"reefnode/node/survey"
)

// Sink takes what a Core produces. No method may block.
type Sink interface {
	Send(toAutopilot []byte)
	Keep(survey.Record)
	Queue(loop.Job)
	Say(text string)
}

// Core turns the devices' bytes into the loop's events, and its commands back
// into bytes.
type Core struct {
	Loop *loop.Loop
	// FollowAutopilot lets the autopilot's clock hurry the survey's along, to
	// keep up with a simulator that runs faster than real time.
	FollowAutopilot bool

	sink         Sink
	autopilot    *autopilot.Driver
	spectrometer spectrometer.Line

	now time.Duration
	// The autopilot's clock at its last position, and ours then.
	boot, nowAtBoot time.Duration
}

// NewCore wires a loop to a sink.
func NewCore(l *loop.Loop, ids autopilot.Options, sink Sink) *Core {
	return &Core{Loop: l, sink: sink, autopilot: autopilot.New(ids), now: l.Memory().Time}
}

// Advance moves the survey's clock on.
func (c *Core) Advance(elapsed time.Duration) { c.now += elapsed }

// Tick does whatever has fallen due.
func (c *Core) Tick() {
	c.autopilot.Tick(c.now)
	c.Handle(loop.Tick{})
}

var (
	toLoop   = map[autopilot.Mode]loop.Mode{autopilot.Guided: loop.Guided, autopilot.AltHold: loop.AltHold, autopilot.Surface: loop.Surface}
	fromLoop = map[loop.Mode]autopilot.Mode{loop.AltHold: autopilot.AltHold, loop.Surface: autopilot.Surface}
)

// FromAutopilot takes bytes from the autopilot's port.
func (c *Core) FromAutopilot(data []byte) {
	for _, report := range c.autopilot.Receive(data) {
		switch r := report.(type) {
		case autopilot.Heartbeat:
			c.Handle(loop.Heartbeat{Armed: r.Armed, Mode: toLoop[r.Mode]})
		case autopilot.Position:
			if c.FollowAutopilot && c.boot > 0 {
				c.now = max(c.now, c.nowAtBoot+r.Boot-c.boot)
				c.autopilot.Tick(c.now)
			}
			c.boot, c.nowAtBoot = r.Boot, c.now
			c.Handle(loop.Position{At: r.At, Depth: r.Depth, Valid: r.Valid, Boot: r.Boot})
		case autopilot.GotoResult:
			c.Handle(loop.Answer{Accepted: r.Accepted})
		}
	}
}

// FromSpectrometer takes bytes from the spectrometer's port. fresh marks the
// first of a connection.
func (c *Core) FromSpectrometer(data []byte, fresh bool) {
	if fresh {
		c.spectrometer.Reset()
	}
	for _, reading := range c.spectrometer.Receive(data) {
		c.Handle(loop.Reading{Spectrum: reading.Values})
	}
}

// Handle steps the loop with one event, such as a job's result.
func (c *Core) Handle(e loop.Event) {
	for _, command := range c.Loop.Step(c.now, e) {
		switch command := command.(type) {
		case loop.Goto:
			c.autopilot.Goto(command.At, command.Depth)
		case loop.SetMode:
			c.autopilot.SetMode(fromLoop[command.Mode])
		case loop.Ascend:
			c.autopilot.HoldDepth(0)
		case loop.Say:
			c.autopilot.Say("reefnode " + command.Text)
			c.sink.Say(command.Text)
		case loop.Keep:
			c.sink.Keep(command.Record)
		case loop.Job:
			c.sink.Queue(command)
		}
	}
	if data := c.autopilot.Outgoing(); data != nil {
		c.sink.Send(data)
	}
}
